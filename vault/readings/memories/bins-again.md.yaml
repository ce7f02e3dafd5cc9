# Written by a language model, for an invented vault.
source: memories/bins-again.md
by: a language model
facts:
  - quote: Thursday evenings
    line: 11
    matter: my bin day
    says: Thursday evening
