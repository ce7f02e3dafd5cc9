# Written by a language model, for an invented vault.
source: sessions/2026/05/27-1400-claude-code-50d858e098.md
by: a language model
facts:
  - quote: Never run `git push --force` here
    line: 28
    matter: force-pushing
    kind: rule
    says: Force-pushing is not allowed.
