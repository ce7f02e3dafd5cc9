"""ledger and consolidate."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from memtool.cli import completion
from memtool.cli.context import open_vault
from memtool.cli.drafter import can_ask
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import Json, Reason
from memtool.cli.output import advise, report, say, say_json, say_notes, tell, write
from memtool.cli.totals import show_ledger
from memtool.errors import MemtoolError, count, some

if TYPE_CHECKING:
    from memtool.ledgers.passes import Consolidated
    from memtool.search.served_ledgers import Ledger
    from memtool.vault import Vault

commands = typer.Typer()
ledger = typer.Typer(help="Totals on one topic, added up ahead of the question.", no_args_is_help=True)
commands.add_typer(ledger, name="ledger", epilog="Example: memtool ledger new bike")

_ROWS_SHOWN = 20
_Topic = Annotated[
    str, typer.Argument(metavar="TOPIC", help="Its phrase, id or path.", autocompletion=completion.topics)
]
_Flow = Annotated[Literal["spending", "income"] | None, typer.Option(help="Which of the two is totalled.")]


@ledger.command(epilog='Example: memtool ledger new "the bike" --tag bike')
def new(
    topic: Annotated[str, typer.Argument(metavar="TOPIC", help="A phrase, or the question that it should answer.")],
    tag: Annotated[list[str] | None, typer.Option(help="Every amount in a note with this tag belongs.")] = None,
    measure: Annotated[
        str | None, typer.Option(help="money, duration, distance, occasions, or a thing such as pages.")
    ] = None,
    flow: _Flow = None,
    as_json: Json = False,
) -> None:
    """Declare a topic, and fill its ledger. With no drafter, a terminal asks which amounts count."""
    vault = open_vault()
    done: Ledger = vault.ledger_new(topic, tags=tag or (), measure=measure, flow=flow)
    if (done.doubtful or done.unread) and not (as_json or tag) and can_ask() and not _has_drafter(vault):
        done = _checked(vault, done)
    report(done, as_json, _show_latest)


def _has_drafter(vault: "Vault") -> bool:
    from memtool.readings.drafter import drafter_of
    from memtool.store.store import Store

    return drafter_of(Store(vault.path)).reads


def _checked(vault: "Vault", ledger: "Ledger") -> "Ledger":
    from memtool.cli.ledger_checklist import verdicts_by_keys
    from memtool.store.store import Store

    lines = vault.ledger_checklist(ledger.path)
    verdicts = verdicts_by_keys(ledger.topic, lines, Store(vault.path).settings().locale) if lines else None
    return vault.ledger_check(ledger.path, verdicts) if verdicts else ledger


@ledger.command(epilog="Example: memtool ledger check bike --count k3x9q2mf")
def check(
    topic: _Topic,
    counted: Annotated[
        list[str] | None, typer.Option("--count", metavar="KEY", help="This row counts; KEY=VALUE corrects it.")
    ] = None,
    refund: Annotated[list[str] | None, typer.Option(metavar="KEY", help="This row's money came back.")] = None,
    leave: Annotated[list[str] | None, typer.Option(metavar="KEY", help="This row does not count.")] = None,
    as_json: Json = False,
) -> None:
    """Say which amounts count, on one checklist. Without a terminal it lists them with their keys."""
    vault, verdicts = open_vault(), {}
    for verdict, words in (("count", counted), ("refund", refund), ("leave", leave)):
        for word in words or ():
            key, _, value = word.partition("=")
            verdicts[key] = value if value and verdict == "count" else verdict
    if verdicts:
        report(vault.ledger_check(topic, verdicts), as_json, _show_latest)
    elif as_json:
        say_json({"lines": vault.ledger_checklist(topic)})
    elif can_ask():
        report(_checked(vault, vault.ledger(topic)), False, _show_latest)
    else:
        for line in vault.ledger_checklist(topic):
            say(f"{line.key}  {line.verdict or 'unchecked':<9} {line.when:<10} {line.value:>12}  {line.text}")


@ledger.command(epilog='Example: memtool ledger show bike --period "this year"')
def show(
    topic: _Topic,
    period: Annotated[str | None, typer.Option(help='Such as 2026, "in March" or "since May".')] = None,
    flow: _Flow = None,
    everything: Annotated[bool, typer.Option("--all", help="Every other amount too, and why it is left out.")] = False,
    by: Annotated[Literal["day", "week", "month", "year"] | None, typer.Option(help="Add the rows up by this.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    as_json: Json = False,
) -> None:
    """Print a ledger, level with its sources."""
    if as_csv and (as_json or by):
        raise MemtoolError("usage", f"--csv and {'--by' if by else '--json'} do not go together.", "Choose one.")
    shown = open_vault().ledger(topic, period=period, flow=flow, by=by, everything=everything)
    if as_csv:
        from memtool.ledgers import export

        write(export.as_csv(shown, everything), sys.stdout)
        say_notes(shown.missing, error=True)
    else:
        report(shown, as_json, lambda _: show_ledger(shown, None, everything))


@ledger.command(epilog='Example: memtool ledger covers food "coffee and snacks, but not wine"')
def covers(
    topic: _Topic,
    words: Annotated[str, typer.Argument(metavar="WORDS", help="Things, between commas.")],
    as_json: Json = False,
) -> None:
    """Say what a topic takes in, and what not."""
    report(open_vault().ledger_covers(topic, words), as_json, _show_latest)


def _show_latest(ledger: "Ledger") -> None:
    show_ledger(ledger, _ROWS_SHOWN)


def _briefly(ledgers: list["Ledger"]) -> None:
    for ledger in ledgers:
        total = f": {ledger.headline}" if ledger.status != "revoked" else ""
        status = f"  {ledger.status}" if ledger.status != "checked" else ""
        behind = "  behind" if ledger.behind else ""
        say((ledger.topic, "bold"), total, (status + behind, "yellow"))


@ledger.command("list", epilog="Example: memtool ledger list")
def list_(as_json: Json = False) -> None:
    """List the topics with their totals."""
    listing = open_vault().ledgers()
    if listing.ledgers:
        report(listing, as_json, lambda _: _briefly(listing.ledgers))
    else:
        tell(listing, as_json, with_vault_named("None yet: `memtool ledger new TOPIC`."))


@ledger.command(epilog="Example: memtool ledger revoke bike")
def revoke(topic: _Topic, reason: Reason = "", as_json: Json = False) -> None:
    """Withdraw a topic. It is not served, rebuilt or offered again."""
    report(open_vault().ledger_revoke(topic, reason=reason), as_json, show_ledger)


@ledger.command(epilog="Example: memtool ledger restore bike")
def restore(topic: _Topic, reason: Reason = "", as_json: Json = False) -> None:
    """Bring a revoked topic back."""
    report(open_vault().ledger_restore(topic, reason=reason), as_json, _show_latest)


@ledger.command(epilog="Example: memtool ledger draft bike")
def draft(topic: _Topic, as_json: Json = False) -> None:
    """Have the drafter judge every row that nobody has, also those that no reading describes."""
    report(open_vault().ledger_draft(topic), as_json, _show_latest)


@commands.command(epilog="Example: memtool consolidate --if-due")
def consolidate(
    if_due: Annotated[bool, typer.Option("--if-due", help="Only if you are away and a day has passed.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Read all that is unread, beyond the daily cap.")] = False,
    as_json: Json = False,
) -> None:
    """Have the drafter read what is new, and bring the ledgers up to date. Ctrl-C stops it, and loses nothing."""
    done = open_vault().consolidate(if_due=if_due, everything=everything)
    report(done, as_json, _consolidated)
    if done.readings.failed:
        raise typer.Exit(1)


def _consolidated(done: "Consolidated") -> None:
    read = done.readings
    if read.sources:
        say(f"The drafter found {count(read.facts, 'fact')} in {count(read.sources, 'source')}.")
    if read.left and not read.failed:
        advise(f"{count(read.left, 'source')} left unread; `memtool consolidate --all` reads beyond the daily cap.")
    if done.ran:
        changed = f"Updated {some(done.updated)}." if done.updated else "No ledger changed."
        looked = f"Looked for amounts in {count(done.read, 'new memory', 'new memories')}. " if done.read else ""
        say(looked + changed)
        _briefly(done.ledgers)
    if done.proposals:
        advise(f"{count(done.proposals, 'topic')} for a ledger in `memtool inbox`.")
