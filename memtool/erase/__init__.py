"""`forget --erase`: the one act that rewrites history, and has no undo."""
