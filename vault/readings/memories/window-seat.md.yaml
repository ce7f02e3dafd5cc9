# Written by a language model, for an invented vault.
source: memories/window-seat.md
by: a language model
facts:
  - quote: a window seat
    line: 10
    matter: my seat on trains
    says: by the window
