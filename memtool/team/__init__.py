"""The memory that a team keeps in its project's own repository."""
