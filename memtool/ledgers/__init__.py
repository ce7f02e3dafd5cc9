"""Ledgers: dated values on one topic, added up before the question is asked."""
