"""Mnestshots: reading history, and taking an operation back."""
