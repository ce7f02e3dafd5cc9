# Written by a language model, for an invented vault.
source: memories/shop-tests.md
by: a language model
facts:
  - quote: make db
    line: 11
    matter: starting the web shop's test database
    says: make db
