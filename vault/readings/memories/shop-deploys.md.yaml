# Written by a language model, for an invented vault.
source: memories/shop-deploys.md
by: a language model
facts:
  - quote: Tuesday mornings
    line: 11
    matter: the web shop's release day
    says: Tuesday morning
