# Written by a language model, for an invented vault.
source: memories/cycling-this-spring.md
by: a language model
facts:
  - quote: Cycling
    line: 11
    matter: how I get to work
    says: by bike
