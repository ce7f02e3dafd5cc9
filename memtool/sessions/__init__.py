"""What is recorded of an agent's sessions, and what the person has allowed."""
