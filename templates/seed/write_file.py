import json
import sys

given = json.load(sys.stdin)
with open(given["to"], "w" if given.get("replace") else "x", encoding="utf-8", newline="") as file:
    file.write(given["text"])
json.dump({"path": given["to"]}, sys.stdout)
