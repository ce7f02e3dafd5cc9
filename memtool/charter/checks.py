"""A check: a line under a rule that a hook enforces. Hooks import this, so it loads next to nothing."""

from typing import Any, NamedTuple

DENY, ASK = "deny", "ask"
SUBJECTS = ("command", "edit", "change", "read", "tool")
SEEN = "checks.json"
"""What this machine's hooks last enforced. History cannot show a check that was never committed."""


class Check(NamedTuple):
    verdict: str
    subject: str
    glob: str
    rule: str = ""
    projects: tuple[str, ...] | None = None
    """`None` where it holds for all."""
    is_lingering: bool = False
    """It has left the charter outside memtool, and the person has not confirmed that."""
    is_teams: bool = False
    """It comes from a project's repository, and the person has accepted it."""

    def __str__(self) -> str:
        quoted = f"`` {self.glob} ``" if "`" in self.glob else f"`{self.glob}`"
        return f"{self.verdict} {self.subject}: {quoted}"

    @classmethod
    def from_data(cls, data: list[Any]) -> "Check":
        check = cls(*data)
        return check._replace(projects=None if check.projects is None else tuple(check.projects))

    def holds_in(self, project: str | None) -> bool:
        return self.projects is None or (project or "").casefold() in self.projects

    def covers(self, other: "Check") -> bool:
        """Whether it is as strict, about the same thing, in as many projects."""
        is_as_wide = self.projects is None or (other.projects is not None and set(other.projects) <= set(self.projects))
        is_as_strict = self.verdict in (DENY, other.verdict)
        return (self.subject, self.glob) == (other.subject, other.glob) and is_as_wide and is_as_strict
