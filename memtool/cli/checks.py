"""How checks are shown: one that is offered, and the outcome of trying a call."""

from typing import TYPE_CHECKING

from memtool.cli.output import advise, say
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.inbox.offered_checks import OfferedCheck
    from memtool.sessions.trying import Tried


def would_have_stopped(offered: "OfferedCheck") -> str:
    return f"would have stopped {count(offered.count, 'logged call') if offered.count else 'no logged call'}"


def say_offered(checks: list["OfferedCheck"], margin: str = "", error: bool = False) -> None:
    for offered in checks:
        effect = f". It {would_have_stopped(offered)}."
        say(margin, "A check could enforce it: ", (offered.check, "bold"), effect, error=error)
        for call in offered.calls:
            say((f"{margin}   {call.time:%Y-%m-%d}  {call.text.splitlines()[0]}", "dim"), error=error)


def say_tried(tried: "Tried") -> None:
    if tried.verdict is None:
        where = f"in the project {tried.project}" if tried.project else "here"
        say(f"Nothing stops that. The charter has {count(tried.checks, 'check')} for work {where}.")
        return
    say(("Refused", "red") if tried.verdict == "deny" else ("You would be asked", "yellow"), f": {tried.rule}")
    say((f"    {tried.check}", "dim"))
    if tried.held:
        advise("That check was removed outside memtool. It holds until you run `memtool verify charter.md`.")
