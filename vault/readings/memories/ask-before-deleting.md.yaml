# Written by a language model, for an invented vault.
source: memories/ask-before-deleting.md
by: a language model
facts:
  - quote: Never delete a file without asking me first
    line: 10
    matter: deleting files
    kind: rule
    says: only after asking
