"""Plain text: its bytes, languages, dates, names and secrets."""
