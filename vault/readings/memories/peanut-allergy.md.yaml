# Written by a language model, for an invented vault.
source: memories/peanut-allergy.md
by: a language model
facts:
  - quote: Allergic to peanuts
    line: 10
    matter: my peanut allergy
    says: allergic
