purpose: Move or rename a file.
takes: {path: path, to: path}
gives: {path: path}
writes: true
