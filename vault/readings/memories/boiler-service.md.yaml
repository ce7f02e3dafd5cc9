# Written by a language model, for an invented vault.
source: memories/boiler-service.md
by: a language model
facts:
  - quote: 1.4 bar
    line: 11
    matter: my heating's water pressure
    says: 1.4 bar
  - quote: the blue one under the sink
    line: 13
    matter: my boiler's filling valve
    says: the blue one under the sink
