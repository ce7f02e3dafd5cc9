purpose: Save a mail file's attachments into a folder.
takes: {path: path, folder: path}
gives: {paths: list}
writes: true
