import json
import os
import sys
from contextlib import suppress

given = json.load(sys.stdin)
found, query = [], given["query"].casefold()
os.listdir(given["folder"])
for folder, below, names in os.walk(given["folder"]):
    below[:] = sorted(name for name in below if not name.startswith("."))
    for path in (os.path.join(folder, name) for name in sorted(names)):
        if os.path.isfile(path):
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                found += [path] if query in file.read(1 << 24).casefold() else []
json.dump({"paths": found}, sys.stdout)
