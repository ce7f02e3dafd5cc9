"""Proposals: what waits for the person, and their yes or no."""
