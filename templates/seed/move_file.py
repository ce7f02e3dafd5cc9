import json
import os
import shutil
import sys

given = json.load(sys.stdin)
if os.path.lexists(given["to"]) or not os.path.isfile(given["path"]):
    sys.exit("`path` must be a file, and `to` must not exist")
json.dump({"path": shutil.move(given["path"], given["to"])}, sys.stdout)
