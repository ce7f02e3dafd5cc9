purpose: Create a folder.
takes: {folder: path}
gives: {folder: path}
writes: true
