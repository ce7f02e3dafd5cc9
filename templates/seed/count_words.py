import json
import sys

given = json.load(sys.stdin)
json.dump({"words": len(given["text"].split()), "lines": len(given["text"].splitlines())}, sys.stdout)
