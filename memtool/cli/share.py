"""share."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import given, has_terminal, open_vault
from memtool.cli.options import Json
from memtool.cli.output import report, say, say_indented
from memtool.errors import count

if TYPE_CHECKING:
    from collections.abc import Callable

    from memtool.exchange.share import Point, Shared

commands = typer.Typer()

_STATES = {
    "changed": "You have changed this since you shared it.",
    "gone": "Your vault no longer says this.",
    "removed": "You shared this, and it has been taken out of the file.",
}


@commands.command(short_help="Share a project's memory through its repository.", epilog="Example: memtool share")
def share(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="The points to share.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Share all that is new or changed, and drop what is gone.")
    ] = False,
    drop: Annotated[list[str] | None, typer.Option(metavar="ID", help="Take a point of yours out again.")] = None,
    read: Annotated[bool | None, typer.Option("--read/--no-read", help="Give your agents what others wrote.")] = None,
    enforce: Annotated[str | None, typer.Option(metavar="ID", help="Accept the checks that were shown.")] = None,
    as_json: Json = False,
) -> None:
    """Share a project's memory through its repository, or use what your team has shared.

    On a terminal it asks, and shows a checklist. It writes TEAM-MEMORY.md, for you to review and commit.
    """
    act = partial(open_vault().share, ".")
    if everything:
        points = act().points
        ids = [*(ids or ()), *(point.id for point in points if point.state in ("new", "changed"))]
        drop = [*(drop or ()), *(point.id for point in points if point.state == "gone")]
    found = act(add=ids or (), drop=drop or (), read=read, enforce=enforce)
    is_told = bool(ids or drop or enforce or everything) or read is not None
    if has_terminal() and not (is_told or as_json or given.yes):
        report(_ask(found, act), False, _done)
    else:
        report(found, as_json, _done if is_told else _listed)
        if enforce and not as_json:
            say("Its checks now bind in this project, as they were shown.")


def _text(point: "Point") -> str:
    checks = "".join(f"\n      {check}" for check in point.checks)
    signature = f"{point.author}, {point.day}" if point.author else "unsigned"
    return f"{point.kind.capitalize()}: {point.text} ({signature}){checks}"


def _show_others(found: "Shared") -> None:
    say((found.path, "cyan"), f" has {count(len(found.others), 'point')} from others:")
    for point in found.others:
        say_indented(_text(point))


def _show_checks(found: "Shared") -> None:
    say("Its checks can only stop a call, or have you asked. Accepting them would change what binds here:")
    for sign, lines in (("+", found.checks.added), ("-", found.checks.removed)) if found.checks else ():
        for line in lines:
            say_indented(f"{sign} {line}")


def _ask(found: "Shared", act: "Callable[..., Shared]") -> "Shared":
    from rich.console import Console

    from memtool.cli.checklist import ticked_by_keys
    from memtool.inbox.checklists import Tickable

    if found.others and found.read is None:
        _show_others(found)
        found = act(read=typer.confirm("Give your agents this file as advice, also as it changes?", err=True))
    if found.checks and found.read:
        _show_checks(found)
        found = act(enforce=found.checks.id) if typer.confirm("Accept that?", err=True) else found
    if not found.points:
        return found
    items = [
        Tickable(_text(own), own.state in ("shared", "changed"), _STATES.get(own.state, "")) for own in found.points
    ]
    with (console := Console()).screen():
        ticked = [found.points[number - 1] for number in ticked_by_keys(console, items, "go on")]
    add = [point for point in ticked if point.state in ("new", "changed", "removed")]
    drop = [point for point in found.points if point not in ticked and point.state not in ("new", "removed")]
    for sign, points in (("+", add), ("-", drop)):
        for point in points:
            say_indented(f"{sign} {_text(point)}")
    if (add or drop) and typer.confirm(f"Write that to {found.path}?", default=True, err=True):
        return act(add=[point.id for point in add], drop=[point.id for point in drop])
    return found


def _listed(found: "Shared") -> None:
    for point in found.points:
        say((point.id, "cyan"), (f"  {point.state}", "dim"))
        say_indented(_text(point))
    if found.points:
        say("Share points with `memtool share ID...` or `--all`, and take one out with `--drop ID`.")
    if found.others and found.read is None:
        _show_others(found)
    _done(found)


def _done(found: "Shared") -> None:
    if found.written or found.removed:
        changes = f"Wrote {count(found.written, 'point')} and removed {found.removed} in "
        say(changes, (found.path, "cyan"), ". Review it and commit it as you would code.")
        say(("A line in AGENTS.md or CLAUDE.md that points to it serves those who have no memtool.", "dim"))
    elif not found.points:
        say(f"{found.project} has no rules, decisions or routines of yours to share yet.")
    else:
        say("Nothing was written.")
    if found.others:
        points = f"{count(len(found.others), 'point')} from others"
        say(f"Your agents are given its {points}." if found.read else f"`memtool share --read` uses its {points}.")
    if found.checks:
        _show_checks(found)
        say(f"`memtool share --enforce {found.checks.id}` accepts that.")
