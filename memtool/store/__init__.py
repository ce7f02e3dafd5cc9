"""A vault's documents and settings, and the one way to write them."""
