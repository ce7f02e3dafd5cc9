"""Tidying: finding what is doubled, outdated or stale, and going through it card by card."""
