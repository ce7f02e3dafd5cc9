import json
import shutil
import sys

given = json.load(sys.stdin)
with open(given["path"], "rb") as source, open(given["to"], "xb") as copy:
    shutil.copyfileobj(source, copy)
json.dump({"path": given["to"]}, sys.stdout)
