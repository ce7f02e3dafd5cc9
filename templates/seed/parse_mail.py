import email.policy
import json
import sys

given = json.load(sys.stdin)
with open(given["path"], "rb") as file:
    mail = email.message_from_binary_file(file, policy=email.policy.default)
body = mail.get_body(("plain", "html"))
headers = {"sender": "From", "recipient": "To", "subject": "Subject", "date": "Date"}
found = {name: str(mail.get(header, "")) for name, header in headers.items()}
names = [part.get_filename() for part in mail.iter_attachments()]
json.dump({**found, "text": body.get_content() if body else "", "attachments": names}, sys.stdout)
