import json
import sys
from decimal import Decimal, InvalidOperation

given = json.load(sys.stdin)
try:
    total = sum(Decimal(str(row[given["column"]]).strip() or 0) for row in given["rows"])
except (InvalidOperation, KeyError):
    sys.exit(f"not every row has a plain number under {given['column']!r}")
json.dump({"sum": str(total)}, sys.stdout)
