purpose: Count the words and lines of a text.
takes: {text: text}
gives: {words: number, lines: number}
examples:
  - '{"text": "one two\nthree"} => {"words": 3, "lines": 2}'
