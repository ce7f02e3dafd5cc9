# Written by a language model, for an invented vault.
source: memories/helmet.md
by: a language model
facts:
  - quote: 64 EUR
    line: 10
    kind: paid
    amount: 64 EUR
    says: a cycling helmet
  - quote: size M
    line: 10
    matter: my helmet size
    says: M
