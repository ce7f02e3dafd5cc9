import json
import sys

import exifread

given = json.load(sys.stdin)
with open(given["path"], "rb") as file:
    tags = {name: str(tag) for name, tag in exifread.process_file(file, details=False, extract_thumbnail=False).items()}
taken = tags.get("EXIF DateTimeOriginal") or tags.get("Image DateTime")
json.dump({"tags": tags, "taken": taken and taken.replace(":", "-", 2)}, sys.stdout)
