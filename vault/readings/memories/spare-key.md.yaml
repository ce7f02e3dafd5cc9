# Written by a language model, for an invented vault.
source: memories/spare-key.md
by: a language model
facts:
  - quote: the blue tin in the shed
    line: 10
    matter: where my spare key is
    says: the blue tin in the shed
