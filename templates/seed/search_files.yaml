purpose: Search the files below a folder for a string.
takes: {folder: path, query: text}
gives: {paths: list}
