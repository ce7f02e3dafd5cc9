"""Sessions: what is recorded, what an agent is told, and what it may do."""
