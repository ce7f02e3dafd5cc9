purpose: Draft a mail, without sending it.
takes: {recipient: text, subject: text, text: text}
gives: {text: text}
