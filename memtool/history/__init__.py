"""The vault's commits: reading them, and taking an operation back."""
