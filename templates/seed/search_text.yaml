purpose: Keep the lines of a text that match a pattern.
takes: {text: text, pattern: text}
gives: {text: text, matches: number}
examples:
  - '{"text": "ab\nc", "pattern": "b"} => {"text": "ab", "matches": 1}'
