# Written by a language model, for an invented vault.
source: memories/tyre-pressure.md
by: a language model
facts:
  - quote: 4.5 bar
    line: 11
    matter: my bike's rear tyre pressure
    says: 4.5 bar
  - quote: 4 in the front
    line: 11
    matter: my bike's front tyre pressure
    says: 4 bar
