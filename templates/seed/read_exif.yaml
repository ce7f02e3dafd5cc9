purpose: Read a photo's EXIF data, such as when it was taken.
takes: {path: path}
gives: {tags: object, taken: "text?"}
