import json
import re
import sys

given = json.load(sys.stdin)
lines = [line for line in given["text"].splitlines() if re.search(given["pattern"], line)]
json.dump({"text": "\n".join(lines), "matches": len(lines)}, sys.stdout)
