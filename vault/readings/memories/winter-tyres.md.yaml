# Written by a language model, for an invented vault.
source: memories/winter-tyres.md
by: a language model
facts:
  - quote: 24 EUR
    line: 10
    kind: paid
    amount: 2 x 24 EUR
    says: two winter tyres for the bike
