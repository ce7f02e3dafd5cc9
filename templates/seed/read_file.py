import json
import sys
from pathlib import Path

given = json.load(sys.stdin)
json.dump(
    {"text": Path(given["path"]).read_text(encoding="utf-8-sig", errors="replace")}, sys.stdout, ensure_ascii=False
)
