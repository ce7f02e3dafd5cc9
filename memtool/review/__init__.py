"""Proposals, the inbox that holds them, and the tidying that finds them."""
