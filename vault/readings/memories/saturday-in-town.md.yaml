# Written by a language model, for an invented vault.
source: memories/saturday-in-town.md
by: a language model
facts:
  - quote: 17.50 EUR
    line: 10
    kind: paid
    amount: 17.50 EUR
    says: adjusting the bike's brakes
  - quote: 240 EUR
    line: 12
    kind: paid
    amount: 240 EUR
    says: the car's service
