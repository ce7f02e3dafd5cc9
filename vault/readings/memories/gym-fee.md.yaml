# Written by a language model, for an invented vault.
source: memories/gym-fee.md
by: a language model
facts:
  - quote: 29 EUR
    line: 10
    matter: my gym fee
    says: 29 EUR a month
  - quote: 29 EUR
    line: 10
    kind: mentioned
    amount: 29 EUR
