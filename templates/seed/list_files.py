import fnmatch
import json
import os
import sys

given = json.load(sys.stdin)
names = sorted(fnmatch.filter(os.listdir(given["folder"]), given.get("pattern", "*")))
json.dump({"paths": [os.path.join(given["folder"], name) for name in names]}, sys.stdout)
