# Written by a language model, for an invented vault.
source: memories/insurance-renewal.md
by: a language model
facts:
  - quote: 1 July
    line: 11
    matter: when my home insurance renews
    says: 1 July
