"""drafter, and the questions whose yes lets it read unasked."""

import math
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import may_prompt, open_index, open_vault
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import Json
from memtool.cli.output import advise, say, say_beside, say_indented, say_json, say_notes, say_rows
from memtool.errors import MemtoolError, count
from memtool.hosts.known import is_in_agents_shell

if TYPE_CHECKING:
    from memtool.readings.consent import Terms
    from memtool.readings.results import Unread
    from memtool.readings.standing import DrafterStanding
    from memtool.store.store import Store

commands = typer.Typer()

_COMMAND = "claude-code, codex, or a shell line that reads a prompt on stdin."
_UNKNOWN_PAYER = "whoever that command charges; memtool cannot tell"


@commands.command(epilog="Example: memtool drafter claude-code --background")
def drafter(
    command: Annotated[str | None, typer.Argument(metavar="COMMAND", help=_COMMAND)] = None,
    off: Annotated[bool, typer.Option("--off", help="Use none.")] = False,
    background: Annotated[
        bool | None,
        typer.Option("--background/--no-background", help="Let it read new text unasked. Asks on a terminal."),
    ] = None,
    backlog: Annotated[
        bool | None,
        typer.Option("--backlog/--no-backlog", help="And older or imported text. Asks, with an estimate."),
    ] = None,
    cap: Annotated[int | None, typer.Option(metavar="TOKENS", help="The most that it uses unasked in a day.")] = None,
    model: Annotated[str | None, typer.Option(help="A host's model; a cheap one by default.")] = None,
    seconds: Annotated[int | None, typer.Option(help="Its time limit.")] = None,
    lessons: Annotated[
        bool | None, typer.Option("--lessons/--no-lessons", help="Let it read session logs too, as is the default.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show or set the language model that reads and drafts for memtool on this machine."""
    from memtool.readings import consent
    from memtool.readings.drafter import drafter_of, require_drafter

    if off and (command or background or backlog):
        raise MemtoolError("usage", "--off leaves no drafter to name or to allow.", "Give one or the other.")
    if (background or backlog) and (as_json or not can_ask()):
        message = "Only your own answer on a terminal lets the drafter read unasked. Nothing was changed."
        raise MemtoolError("refused", message, "Run this in a terminal of your own, without --yes or --json.")
    store = open_index().store
    if cap is not None and cap > drafter_of(store).cap and is_in_agents_shell():
        raise MemtoolError("refused", "An agent cannot raise the cap.", "Run this in a terminal of your own.")
    changes = ("" if off else command, seconds, lessons, cap, model)
    if any(change is not None for change in changes):
        consent.set_drafter(store, *changes)
    if background is False:
        consent.refuse_background(store)
    if backlog is False:
        consent.end_backlog(store)
    if background and not _ask_about_background(store, consent.terms_for(store, require_drafter(store)[1])):
        backlog = None
    if backlog:
        _ask_about_backlog(store)
    _show(store, as_json)
    if command and command.strip() and not as_json and not background:
        _show_account(store)


def can_ask() -> bool:
    """Whether the person would see the terms and answer. Some hosts give their agent a terminal too."""
    return may_prompt() and sys.stdout.isatty() and not is_in_agents_shell()


def offer_background(store: "Store", hosts: list[str]) -> None:
    """Ask, unless the person has answered before: about their drafter, or the first of these hosts that can be one."""
    from memtool.hosts.drafters import DRAFTERS
    from memtool.readings import consent
    from memtool.readings.drafter import drafter_of

    if not can_ask() or consent.has_answered(store):
        return
    named = drafter_of(store).command
    candidates = [named] if named else [host for host in hosts if host in DRAFTERS]
    for command in candidates:
        try:
            terms = consent.terms_for(store, command)
        except MemtoolError:
            # Without a login there is nothing to agree to. `status` names the command for later.
            continue
        say(error=True)
        if _ask_about_background(store, terms):
            advise("It reads in the background. `memtool status` shows what it uses.")
        else:
            advise("It reads nothing unasked, and you are not asked again. `memtool drafter --help` shows the choices.")
        return


def _say_terms(rows: dict[str, str]) -> None:
    for label, text in rows.items():
        say_beside([(f"  {label:10}", "bold")], f"{text}.")


def _ask_about_background(store: "Store", terms: "Terms") -> bool:
    from memtool.readings import consent, running
    from memtool.readings.drafter import drafter_of

    host = running.host_in(terms.command) if terms.account else None
    who = host.title if host else f"`{terms.command}`"
    sent = "your notes, and your messages in logged sessions with the agent's replies to them"
    if terms.share == "own":
        sent = "only what that host has written itself"
    say("A language model can read each new note and session once, so that recall knows what is true now.")
    rows = {
        "Reader": who + (", started with no tools, hooks or history" if host else ""),
        "Is sent": f"{sent}. Never anything private; likely secrets are redacted",
        "Who pays": terms.account or _UNKNOWN_PAYER,
        "Cap": f"{drafter_of(store).cap:,} tokens a day; `memtool drafter --cap` changes it",
        "Not yet": "what is in the vault already, and imports; `memtool drafter --backlog` asks about those",
    }
    _say_terms(rows)
    if is_agreed := typer.confirm(f"Let {who} read in the background?", default=False, err=True):
        consent.allow_background(store, terms)
    else:
        consent.refuse_background(store)
    return is_agreed


def _ask_about_backlog(store: "Store") -> None:
    from memtool.readings import consent
    from memtool.readings.drafter import require_drafter

    chosen, command = require_drafter(store)
    if not chosen.background:
        message = "The backlog is read in the background, which you have not allowed."
        raise MemtoolError("refused", message, "Add --background, or read it now with `memtool consolidate`.")
    terms = consent.terms_for(store, command)
    with open_vault() as vault:
        unread = vault.unread()
    if not unread.sources:
        say("Nothing is unread, so there is nothing to agree to.")
        return
    days = count(math.ceil(unread.tokens / chosen.cap), "day") if chosen.cap else "for ever"
    _say_terms(
        {
            "Unread": unread_in_words(unread),
            "Takes": f"{days} at the cap of {chosen.cap:,} tokens a day, newest first, while you are away",
            "Who pays": terms.account or _UNKNOWN_PAYER,
            "Where": "agree on one machine only; the others get the readings by sync",
        }
    )
    if typer.confirm("Let it read the backlog in the background?", default=False, err=True):
        consent.allow_backlog(store)
    else:
        consent.end_backlog(store)


def _show_account(store: "Store") -> None:
    """Say who pays for the host that was just named, or that it is missing, disconnected or without a login."""
    from memtool.readings import consent
    from memtool.readings.drafter import require_drafter

    try:
        say_rows([("Who pays", consent.terms_for(store, require_drafter(store)[1]).account)])
    except MemtoolError as error:
        say_notes([error])


def _show(store: "Store", as_json: bool) -> None:
    from memtool.readings.drafter import drafter_of
    from memtool.readings.standing import standing_of
    from memtool.status import drafter_trouble
    from memtool.text.data import to_data

    chosen, standing = drafter_of(store), standing_of(store)
    if as_json:
        say_json(to_data(chosen) | (to_data(standing) if standing else {}))
    elif not standing:
        say("No drafter is set.")
    else:
        model = f" and the model {chosen.model}" if chosen.model else ""
        say_indented(f"The drafter is `{chosen.command}`, with {chosen.seconds} seconds for a reply{model}.", "")
        lessons = "" if chosen.lessons else "It is given no session logs; `memtool drafter --lessons` allows that."
        rows = [*drafter_rows(standing, "Reading"), ("Lessons", lessons), *drafter_trouble(standing)]
        say_rows((label, with_vault_named(text)) for label, text in rows)


def unread_in_words(unread: "Unread") -> str:
    return f"{count(unread.sources, 'note or log', 'notes and logs')}, about {unread.tokens:,} tokens to read"


def drafter_rows(standing: "DrafterStanding", label: str = "Drafter") -> list[tuple[str, str]]:
    """When it reads, and what it has used today."""
    if standing.background:
        when = "reads new text in the background" + (", and the backlog too" if standing.backlog else "")
    elif standing.reads:
        when = "reads only when you run `memtool consolidate`; see `memtool drafter --background`"
    else:
        when = "reads no notes: name it again if an older memtool set it, or connect its host again"
    asked = f", and {standing.tokens_asked:,} at your request" if standing.tokens_asked else ""
    return [
        (label, f"{standing.name} {when}"),
        ("Tokens", f"{standing.tokens_unasked:,} of today's {standing.cap:,} used unasked{asked}"),
    ]
