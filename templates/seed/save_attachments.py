import email.policy
import itertools
import json
import os
import re
import sys

given = json.load(sys.stdin)
with open(given["path"], "rb") as file:
    mail = email.message_from_binary_file(file, policy=email.policy.default)
os.makedirs(given["folder"], exist_ok=True)
paths = []
for part in mail.iter_attachments():
    # The sender chose this name, so it is kept from leaving the folder or replacing a file.
    name = (
        re.sub(r"[^\w. -]", "_", re.split(r"[/\\]", part.get_filename() or "")[-1]).strip(". ")[-100:] or "attachment"
    )
    places = (os.path.join(given["folder"], f"{n}-{name}" if n else name) for n in itertools.count())
    paths.append(next(place for place in places if not os.path.lexists(place)))
    with open(paths[-1], "xb") as file:
        file.write(part.get_payload(decode=True) or part.as_bytes())
json.dump({"paths": paths}, sys.stdout)
