"""Words and pages for agents what `Vault` returns."""
