purpose: Write text to a new file.
takes: {text: text, to: path, replace: "flag?"}
gives: {path: path}
writes: true
