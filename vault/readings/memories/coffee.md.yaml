# Written by a language model, for an invented vault.
source: memories/coffee.md
by: a language model
facts:
  - quote: 15 g of coffee to 250 g of water
    line: 10
    matter: my pour-over recipe
    says: 15 g of coffee to 250 g of water
