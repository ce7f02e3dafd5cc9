purpose: Extract the text of a PDF file.
takes: {path: path}
gives: {text: text, pages: number}
