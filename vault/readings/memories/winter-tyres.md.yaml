# Written by a language model, for an invented vault.
source: memories/winter-tyres.md
by: a language model
facts:
  - quote: 24 EUR
    line: 10
    kind: paid
    amount: 24 EUR
    says: each of two winter tyres for the bike
