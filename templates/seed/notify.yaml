purpose: Show a notification on this desktop.
takes: {text: text}
gives: {shown: flag}
writes: true
