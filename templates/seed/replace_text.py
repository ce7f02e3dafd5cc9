import json
import sys

given = json.load(sys.stdin)
json.dump({"text": given["text"].replace(given["old"], given["new"])}, sys.stdout)
