"""The optional resident process, and how to reach it."""
