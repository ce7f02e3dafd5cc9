# Written by a language model, for an invented vault.
source: memories/new-chain.md
by: a language model
facts:
  - quote: 38.50 EUR
    line: 11
    kind: paid
    amount: 38.50 EUR
    says: a chain for the bike
