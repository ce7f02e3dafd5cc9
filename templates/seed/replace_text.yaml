purpose: Replace one string by another in a text.
takes: {text: text, old: text, new: text}
gives: {text: text}
examples:
  - '{"text": "a-b", "old": "-", "new": "+"} => {"text": "a+b"}'
