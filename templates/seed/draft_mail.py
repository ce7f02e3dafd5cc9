import json
import sys
from email.message import EmailMessage

given = json.load(sys.stdin)
mail = EmailMessage()
mail["To"], mail["Subject"], mail["X-Unsent"] = given["recipient"], given["subject"], "1"
mail.set_content(given["text"])
json.dump({"text": mail.as_string()}, sys.stdout)
