# Written by a language model, for an invented vault.
source: memories/bins.md
by: a language model
facts:
  - quote: Thursday evening
    line: 10
    matter: my bin day
    says: Thursday evening
