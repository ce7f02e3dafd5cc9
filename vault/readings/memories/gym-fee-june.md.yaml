# Written by a language model, for an invented vault.
source: memories/gym-fee-june.md
by: a language model
facts:
  - quote: 34 EUR
    line: 10
    matter: my gym fee
    says: 34 EUR a month
  - quote: 34 EUR
    line: 10
    kind: mentioned
    amount: 34 EUR
