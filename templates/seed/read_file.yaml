purpose: Read a text file.
takes: {path: path}
gives: {text: text}
