purpose: Parse CSV text into rows.
takes: {text: text, delimiter: "text?"}
gives: {rows: list}
examples:
  - '{"text": "a,b\n1,2"} => {"rows": [{"a": "1", "b": "2"}]}'
