"""The terminal: parses arguments, calls the vault, prints."""
