purpose: Add up one column of rows.
takes: {rows: list, column: text}
gives: {sum: text}
examples:
  - '{"rows": [{"a": "0.1"}, {"a": 0.2}], "column": "a"} => {"sum": "0.3"}'
