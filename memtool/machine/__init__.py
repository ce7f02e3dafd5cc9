"""This machine: its files, its processes, and the state that is never synced."""
