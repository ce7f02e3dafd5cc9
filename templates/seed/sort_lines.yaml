purpose: Sort the lines of a text.
takes: {text: text, unique: "flag?"}
gives: {text: text}
examples:
  - '{"text": "b\na\nb", "unique": true} => {"text": "a\nb"}'
