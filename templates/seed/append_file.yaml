purpose: Append text to the end of a file.
takes: {text: text, to: path}
gives: {path: path}
writes: true
