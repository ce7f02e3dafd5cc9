purpose: Show the differences between two texts.
takes: {text: text, other: text}
gives: {diff: text}
examples:
  - '{"text": "a", "other": "a"} => {"diff": ""}'
