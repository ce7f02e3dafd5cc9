"""share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import may_prompt, open_vault
from memtool.cli.options import Json
from memtool.cli.output import advise, report, say, say_indented
from memtool.errors import count

if TYPE_CHECKING:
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
    shared = act(add=ids or (), drop=drop or (), read=read, enforce=enforce)
    is_told = bool(ids or drop or enforce or everything) or read is not None
    if may_prompt() and not (is_told or as_json):
        report(_ask(shared, act), False, _done)
    else:
        report(shared, as_json, _done if is_told else _listed)
        if enforce and not as_json:
            say("Its checks now bind in this project, as they were shown.")


def _text(point: "Point") -> str:
    checks = "".join(f"\n      {check}" for check in point.checks)
    signature = f"{point.author}, {point.day}" if point.author else "unsigned"
    return f"{point.kind.capitalize()}: {point.text} ({signature}){checks}"


def _show_others(shared: "Shared") -> None:
    say((shared.path, "cyan"), f" has {count(len(shared.others), 'point')} from others:")
    for point in shared.others:
        say_indented(_text(point))


def _show_checks(shared: "Shared") -> None:
    say("Its checks can only stop a call, or have you asked. Accepting them would change what binds here:")
    if shared.checks:
        _show_changes(shared.checks.added, shared.checks.removed)


def _show_changes(added: Iterable[str], removed: Iterable[str]) -> None:
    for text in added:
        say_indented(f"+ {text}")
    for text in removed:
        say_indented(f"- {text}")


def _ask(shared: "Shared", act: "Callable[..., Shared]") -> "Shared":
    from rich.console import Console

    from memtool.cli.checklist import ticked_by_keys
    from memtool.cli.keys import terminal
    from memtool.inbox.checklists import Tickable

    if shared.others and shared.read is None:
        _show_others(shared)
        shared = act(read=typer.confirm("Give your agents this file as advice, also as it changes?", err=True))
    if shared.checks and shared.read:
        _show_checks(shared)
        if typer.confirm("Accept that?", err=True):
            shared = act(enforce=shared.checks.id)
    if not shared.points:
        return shared
    items = [
        Tickable(_text(point), point.state in ("shared", "changed"), _STATES.get(point.state, ""))
        for point in shared.points
    ]
    console = Console()
    with terminal(single_keys=True), console.screen():
        ticked = [shared.points[number - 1] for number in ticked_by_keys(console, items, "go on")]
    add = [point for point in ticked if point.state in ("new", "changed", "removed")]
    drop = [point for point in shared.points if point not in ticked and point.state not in ("new", "removed")]
    _show_changes(map(_text, add), map(_text, drop))
    if (add or drop) and typer.confirm(f"Write that to {shared.path}?", default=True, err=True):
        return act(add=[point.id for point in add], drop=[point.id for point in drop])
    return shared


def _listed(shared: "Shared") -> None:
    for point in shared.points:
        say((point.id, "cyan"), (f"  {point.state}", "dim"))
        say_indented(_text(point))
    if shared.points:
        advise("Share points with `memtool share ID...` or `--all`, and take one out with `--drop ID`.")
    if shared.others and shared.read is None:
        _show_others(shared)
    _done(shared)


def _done(shared: "Shared") -> None:
    if shared.written or shared.removed:
        changes = f"Wrote {count(shared.written, 'point')} and removed {shared.removed} in "
        say(changes, (shared.path, "cyan"), ". Review it and commit it as you would code.")
        say(("A line in AGENTS.md or CLAUDE.md that points to it serves those who have no memtool.", "dim"))
    elif not shared.points:
        say(f"{shared.project} has no rules, decisions or routines of yours to share yet.")
    else:
        say("Nothing was written.")
    if shared.others:
        points = f"{count(len(shared.others), 'point')} from others"
        advise(f"Your agents are given its {points}." if shared.read else f"`memtool share --read` uses its {points}.")
    if shared.checks:
        _show_checks(shared)
        advise(f"`memtool share --enforce {shared.checks.id}` accepts that.")
