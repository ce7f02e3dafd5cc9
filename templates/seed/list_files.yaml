purpose: List the files in a folder.
takes: {folder: path, pattern: "text?"}
gives: {paths: list}
