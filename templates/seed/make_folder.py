import json
import os
import sys

given = json.load(sys.stdin)
os.makedirs(given["folder"], exist_ok=True)
json.dump({"folder": given["folder"]}, sys.stdout)
