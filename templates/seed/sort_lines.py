import json
import sys

given = json.load(sys.stdin)
lines = given["text"].splitlines()
json.dump({"text": "\n".join(sorted(set(lines) if given.get("unique") else lines))}, sys.stdout)
