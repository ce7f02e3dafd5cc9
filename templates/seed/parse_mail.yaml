purpose: Read a mail file's sender, subject, text and attachment names.
takes: {path: path}
gives: {sender: text, recipient: text, subject: text, date: text, text: text, attachments: list}
