"""What memtool writes into a log beside what was said. Hooks import this, so it loads nothing."""

INTERRUPTED = "The person interrupted the agent."
REFUSED = "refused by the person"
"""The second line of a call that never ran."""
BACKGROUND = "in the background"
"""A line of a call whose end the log does not have."""
SCRIPT = "script "
"""Begins the line of a call that holds the beginning of a throwaway script."""
ERROR = "error "
"""Before the fingerprint of an error, in the second line of the call that failed with it."""

PERSON, PROGRAM = "person", "program"
"""Who prompts an agent: the person, or a program that started the host."""
TOOL, MEMTOOL, BRANCH, END = "tool", "memtool", "branch", "end"
TAKEN_BACK = "taken-back"
"""What a reader of the log gets for the speaker of a turn that the person has rewound."""
NOT_SPEECH = (TOOL, MEMTOOL, BRANCH, END, TAKEN_BACK)
