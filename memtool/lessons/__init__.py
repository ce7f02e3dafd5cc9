"""Lessons: what the person said in passing, offered for keeping."""
