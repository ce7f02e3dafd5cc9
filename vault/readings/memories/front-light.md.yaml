# Written by a language model, for an invented vault.
source: memories/front-light.md
by: a language model
facts:
  - quote: 29 EUR
    line: 10
    kind: paid
    amount: 29 EUR
    says: a front light for the bike
