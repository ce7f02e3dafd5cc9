"""What an agent is told unasked: at a session's start, and on a prompt."""
