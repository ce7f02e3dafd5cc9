import hashlib
import json
import os
import sys
from datetime import datetime

given = json.load(sys.stdin)
with open(given["path"], "rb") as file:
    status, digest = os.fstat(file.fileno()), hashlib.file_digest(file, "sha256").hexdigest()
modified = datetime.fromtimestamp(status.st_mtime).astimezone().isoformat(timespec="seconds")
json.dump({"bytes": status.st_size, "modified": modified, "sha256": digest}, sys.stdout)
