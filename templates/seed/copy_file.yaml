purpose: Copy a file to a new place.
takes: {path: path, to: path}
gives: {path: path}
writes: true
