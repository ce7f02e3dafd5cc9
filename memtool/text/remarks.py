"""What memtool writes into a log beside what was said. Hooks import this, so it loads nothing."""

INTERRUPTED = "The person interrupted the agent."
REFUSED = "refused by the person"
"""The second line of a call that never ran."""
ERROR = "error "
"""Before the fingerprint of an error, in the second line of the call that failed with it."""
