"""Documents, settings, git, the transaction and history. Knows nothing of search or features."""
