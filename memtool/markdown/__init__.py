"""Reading markdown and its headers, and changing them line by line. It knows nothing of vaults."""
