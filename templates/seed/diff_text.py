import difflib
import json
import sys

given = json.load(sys.stdin)
lines = difflib.unified_diff(given["text"].splitlines(), given["other"].splitlines(), "text", "other", lineterm="")
json.dump({"diff": "\n".join(lines)}, sys.stdout)
