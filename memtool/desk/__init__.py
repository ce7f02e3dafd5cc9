"""Puts what `Vault` returns into words and pages for an agent, within its budget."""
