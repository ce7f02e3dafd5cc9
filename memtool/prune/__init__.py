"""Tidying: finding the memories that need the person's word, and going through them card by card."""
