"""What the person allows: capture, project and budget."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from memtool.cli.context import open_index
from memtool.cli.options import Json, Unlisted
from memtool.cli.output import report, say, tell

if TYPE_CHECKING:
    from memtool.sessions.project_choices import Project

commands = typer.Typer()

CAPTURE = {
    "on": "Sessions are logged.",
    "handoffs": "Sessions are not logged; handoffs are kept.",
    "paused": "Paused: neither logs nor agents' handoffs are kept.",
}


@commands.command(epilog="Example: memtool capture pause")
def capture(
    mode: Annotated[Literal["on", "handoffs", "pause"] | None, typer.Argument(metavar="on|handoffs|pause")] = None,
    unlisted: Unlisted = None,
    flush: Annotated[bool, typer.Option("--flush", help="Commit what waits in the spool now.")] = False,
    as_json: Json = False,
) -> None:
    """Show or set what is recorded on this machine."""
    from memtool import capture as logs
    from memtool.sessions import consent

    index = open_index()
    if mode or unlisted:
        with index.store.changing_local("choices") as changed:
            consent.note_change(changed)
            if mode:
                changed["capture"] = "paused" if mode == "pause" else mode
            if unlisted:
                changed["unlisted"] = unlisted == "record"
    flushed = index.run(lambda: logs.flush(index, everything=True)) if flush else None
    chosen = consent.choices(str(index.store.state))
    projects = {choice["folder"]: choice["vault"] or "none" for choice in chosen["projects"]}
    lines = [CAPTURE[chosen["capture"]], f"Unlisted projects are {'recorded' if chosen['unlisted'] else 'skipped'}."]
    lines += [f"  {folder}: {vault}" for folder, vault in projects.items()]
    result = {"capture": chosen["capture"], "unlisted": chosen["unlisted"], "projects": projects}
    if flushed:
        lines += flushed.missing or ["The spool is committed." if flushed.commit else "Nothing was waiting."]
        result |= vars(flushed)
    tell(result, as_json, "\n".join(lines))


@commands.command(epilog="Example: memtool project ~/clients --use none")
def project(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A project, or a folder of projects.")] = Path(),
    use: Annotated[str | None, typer.Option(metavar="this|none|default|VAULT", help="Which vault it uses.")] = None,
    name: Annotated[str | None, typer.Option(help="The project name that its sessions use.")] = None,
    separate: Annotated[
        bool, typer.Option("--separate", help="With --name: leave the old name's memories behind.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a folder's project, or choose its vault."""
    from memtool.sessions import project_choices

    index = open_index()
    report(index.run(lambda: project_choices.project(index.store, folder, name, use, separate)), as_json, _project)


def _project(project: "Project") -> None:
    say((project.folder, "cyan"))
    if project.vault is None:
        say("No memory at all: nothing is read or recorded here or below.")
        return
    name = f"Project {project.name}" if project.name else "No project"
    say(f"{name} on {project.branch}." if project.branch else f"{name}.")
    say(f"Uses {project.vault}; sessions are {'logged' if project.recorded else 'not logged'}.")


@commands.command(epilog='Example: memtool budget host "20000 per 6h"')
def budget(
    agent: Annotated[str | None, typer.Argument(metavar="AGENT")] = None,
    allowance: Annotated[str | None, typer.Argument(metavar="ALLOWANCE", help='"20000 per 6h", or none.')] = None,
    as_json: Json = False,
) -> None:
    """Show or set agents' token budgets."""
    from memtool.sessions import budget as budgets
    from memtool.store.transaction import Receipt

    index = open_index()
    store, receipt = index.store, Receipt()
    if agent and allowance:
        amount = None if allowance == "none" else allowance
        receipt = index.run(lambda: budgets.set_budget(store, agent, amount))
    names = [name for name in store.settings().budgets if agent in (None, name)]
    balances = list(filter(None, (budgets.budget_of(store, name) for name in names)))
    if_none = f"{agent} has no budget." if agent else "No agent has a budget."
    lines = [f"{balance.agent}  {balance}" for balance in balances] or [if_none]
    tell({"budgets": balances, **vars(receipt)}, as_json, "\n".join([*lines, *receipt.missing]))
