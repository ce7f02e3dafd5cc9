# Written by a language model, for an invented vault.
source: sessions/2026/06/12-1630-claude-code-8570989b71.md
by: a language model
facts:
  - quote: make them add up
    line: 59
    matter: two vouchers in one order
    kind: decision
    says: they add up
    by: person
