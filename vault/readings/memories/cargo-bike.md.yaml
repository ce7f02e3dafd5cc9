# Written by a language model, for an invented vault.
source: memories/cargo-bike.md
by: a language model
facts:
  - quote: 2,900 EUR
    line: 10
    kind: mentioned
    amount: 2900 EUR
    says: a quote for a cargo bike
