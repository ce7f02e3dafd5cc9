# Written by a language model, for an invented vault.
source: sessions/2026/06/04-0910-claude-code-fa34dc990c.md
by: a language model
facts:
  - quote: The discount was applied twice
    line: 41
    matter: why the checkout test failed
    kind: finding
    says: the discount was applied twice
    by: person
