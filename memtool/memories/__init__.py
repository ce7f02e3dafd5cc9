"""Saving, reading, changing and forgetting memories."""
