"""Readings: a model reads each new text once, and memtool checks, keeps and serves what it found."""
