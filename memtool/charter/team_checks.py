"""The checks from projects' repositories that the person has accepted. Hooks import this, so it loads next to nothing.

They are kept on this machine as they were shown, so no change to a repository adds, alters or lifts one.
"""

from memtool.charter.checks import Check
from memtool.machine.records import read_record

TEAM = "team"
"""The record of what the person has said about each project's shared file."""


def accepted_checks(state: str) -> list[Check]:
    """The accepted checks, each limited to its own project. Raises Damaged."""
    return [
        Check(data["verdict"], data["subject"], data["glob"], data["rule"], (project.casefold(),), is_teams=True)
        for project, choice in read_record(state, TEAM).items()
        for data in choice.get("checks", ())
    ]
