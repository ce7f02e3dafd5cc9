purpose: Give a file's size, date of change and checksum.
takes: {path: path}
gives: {bytes: number, modified: text, sha256: text}
