import csv
import io
import json
import sys

given = json.load(sys.stdin)
rows = csv.DictReader(io.StringIO(given["text"]), delimiter=given.get("delimiter", ","), restkey="rest")
json.dump({"rows": list(rows)}, sys.stdout)
