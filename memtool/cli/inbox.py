"""inbox, accept, reject, promote and verify."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli import completion
from memtool.cli.checks import say_offered
from memtool.cli.context import may_prompt, open_vault
from memtool.cli.options import Json, Reason, Ref, Yes, confirm, memory_argument
from memtool.cli.output import advise, diff_style, report, say, say_indented
from memtool.errors import count, some
from memtool.text.excerpts import one_line

if TYPE_CHECKING:
    from memtool.inbox.decide import Decided
    from memtool.inbox.proposals import Proposal
    from memtool.prune.verify import Verified

commands = typer.Typer()

_Id = Annotated[
    str, typer.Argument(metavar="ID", autocompletion=completion.proposals, help="From `inbox` or `prune --list`.")
]
_BRIEF_DIFF = 14


@commands.command(epilog="Example: memtool inbox")
def inbox(
    proposal_id: Annotated[
        str | None, typer.Argument(metavar="ID", autocompletion=completion.proposals, help="One proposal, whole.")
    ] = None,
    short: Annotated[bool, typer.Option("--short", help="Without the diffs.")] = False,
    as_json: Json = False,
) -> None:
    """Show the changes that wait for your decision."""
    most: int | None = None
    if not proposal_id:
        most = 0 if short else _BRIEF_DIFF
    listing = open_vault().inbox(proposal_id)
    report(listing, as_json, lambda _: list_proposals(listing.proposals, most, "The inbox is empty."))


def list_proposals(proposals: list["Proposal"], most: int | None, if_none: str) -> None:
    """Print proposals, with at `most` that many lines of each diff. `None` is everything."""
    for proposal in proposals:
        _say_proposal(proposal, most)
    hint = " Decide with `memtool accept ID`, `reject ID` or `prune`."
    advise(f"{count(len(proposals), 'proposal')}.{hint}" if proposals else if_none)


def _say_proposal(proposal: "Proposal", most: int | None) -> None:
    from memtool.inbox.answers import WITH_CHECKS

    by = f"  from {proposal.by}" if proposal.by != "memtool" else ""
    say((proposal.id, "yellow"), "  ", (proposal.kind, "bold"), "  ", (some(proposal.refs), "cyan"), (by, "dim"))
    if proposal.quote:
        say_indented(f'"{one_line(proposal.quote)}"')
    say_indented(proposal.why)
    _say_items(proposal)
    # Cards of one file and kind differ only in this.
    if most == 0 and proposal.kind == "promote" and not (proposal.items or proposal.problem):
        say_indented(proposal.effect)
    if most is None:
        for line in proposal.evidence:
            say((f"   {line}", "dim"))
    say_offered(proposal.checks, "   ")
    if proposal.checks:
        advise((f"   To {WITH_CHECKS}: memtool accept {proposal.id} --check", "dim"))
    if proposal.forms and most != 0:
        advise((f"   To choose: memtool accept {proposal.id} --as {'|'.join(proposal.forms)}", "dim"))
    if proposal.problem:
        say(("   Cannot be accepted. ", "red"), proposal.problem)
    elif most != 0:
        say_indented(proposal.effect)
        _say_diff(proposal, most)


def _say_diff(proposal: "Proposal", most: int | None) -> None:
    """A checklist's items stand for its diff, and code is never cut."""
    lines = [] if proposal.items and most else proposal.diff.split("\n")
    shown = lines if proposal.kind == "executor" else lines[:most]
    for line in shown:
        say("   ", (line, diff_style(line)))
    if len(shown) < len(lines):
        advise((f"   … `memtool inbox {proposal.id}` shows all {len(lines)} lines.", "dim"))
    say()


def _say_items(proposal: "Proposal") -> None:
    for n, item in enumerate(proposal.items, 1):
        say((f"   {n:3} [{'x' if item.is_ticked else ' '}] ", "dim"), item.text)
        if item.warning:
            say((f"           {item.warning}", "yellow"))
    if len(proposal.items) > 1:
        advise((f"   To tick only 1 and 2, and accept: memtool accept {proposal.id} --only 1,2", "dim"))


@commands.command(epilog="Example: memtool accept k3x9q2mf")
def accept(
    proposal_id: _Id,
    edit: Annotated[bool, typer.Option("--edit", help="Change the result in $EDITOR first.")] = False,
    swap: Annotated[bool, typer.Option("--swap", help="Let the other memory survive.")] = False,
    draft: Annotated[bool, typer.Option("--draft", help="Edit, starting from the drafter's wording.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Enforce a rule with the checks that it offers.")] = False,
    form: Annotated[
        str | None, typer.Option("--as", help="A lesson as a memory, rule or correction; a promise as done.")
    ] = None,
    everywhere: Annotated[bool, typer.Option("--everywhere", help="A lesson as a rule for every project.")] = False,
    only: Annotated[str | None, typer.Option(metavar="NUMBERS", help="Of a checklist, just these: 1,3-5.")] = None,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Recheck a proposal and make its change."""
    from memtool.cli.editor import editor
    from memtool.inbox.checklists import numbers_in

    done = open_vault().accept(
        proposal_id,
        swap=swap,
        draft=draft,
        check=check,
        form="everywhere" if everywhere else form,
        only=None if only is None else numbers_in(only),
        editor=editor() if edit or draft else None,
        reason=reason,
    )
    report(done, as_json, lambda _: _decided(f"Accepted {proposal_id}.", done))


def _decided(headline: str, done: "Decided") -> None:
    say(headline, f" Changed {some(done.paths, 5)}." if done.paths else "")
    if done.operation:
        advise((f"To take this back: memtool undo {done.operation}", "dim"))


@commands.command(epilog="Example: memtool reject --kind unasked --never")
def reject(
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", autocompletion=completion.proposals)] = None,
    kind: Annotated[str | None, typer.Option(help="Every proposal of this kind.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every proposal in the inbox.")] = False,
    never: Annotated[
        bool, typer.Option("--never", help="Never propose this kind in its folder; with --kind, anywhere.")
    ] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Say no. It does not return unless its evidence changes."""
    done = open_vault().reject(ids or (), kind=kind, everything=everything, never=never, reason=reason)
    report(done, as_json, lambda _: _decided(f"Rejected {count(len(done.proposals), 'proposal')}.", done))


@commands.command(epilog="Example: memtool promote memories/always-run-the-linter.md")
def promote(
    ref: Ref,
    rule: Annotated[str | None, typer.Option(help="The rule's wording, if not the memory's.")] = None,
    section: Annotated[str | None, typer.Option(help="The charter's heading to put it under.")] = None,
    check: Annotated[
        bool | None, typer.Option("--check/--no-check", help="Enforce it with the checks that its words suggest.")
    ] = None,
    reason: Reason = "",
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Move a rule into the charter, from a memory or a turn (LOG#12). If it forbids something, a check is offered."""
    vault = open_vault()
    asks = check is None and may_prompt(yes) and not as_json
    if asks and (offered := vault.offered_checks(ref, rule=rule)):
        say_offered(offered, error=True)
        check = confirm("Enforce it?", default=False)
    done = vault.promote(ref, rule=rule, section=section, check=bool(check), reason=reason)
    report(done, as_json, lambda _: _promoted(done, check))


def _promoted(done: "Decided", check: bool | None) -> None:
    (proposal,) = done.proposals
    _decided(f"Promoted {proposal.refs[0]}.", done)
    if check:
        say("It is enforced by: ", ("; ".join(offered.check for offered in proposal.checks), "bold"))
    elif check is None and proposal.checks:
        say_offered(proposal.checks)
        say(("To add it, write it as an item under the rule; or undo, and promote again with --check.", "dim"))


@commands.command(epilog="Example: memtool verify memories/new-chain.md")
def verify(
    ref: Annotated[str, memory_argument("A memory; or charter.md or register, after a hand edit.")],
    anyway: Annotated[bool, typer.Option("--anyway", help="Record the date even if a check fails.")] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Check what can be checked, and record that it is still true."""
    done = open_vault().verify(ref, anyway=anyway, reason=reason)
    report(done, as_json, _verified)
    raise typer.Exit(done.verified is None)


def _verified(done: "Verified") -> None:
    colours = {"ok": "green", "failed": "red", "unchecked": "yellow"}
    for check in done.checks:
        say((f"{check.result:10}", colours[check.result]), check.what)
    if done.verified:
        on_word = "" if any(check.result == "ok" for check in done.checks) and done.ok else ", on your word"
        say("Verified ", (done.path, "cyan"), f" on {done.verified}{on_word}.")
