"""Agents' sessions: their logs, handoffs and projects, and what the person allows them."""
