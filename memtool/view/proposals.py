"""The inbox as the page shows it: each proposal with the commands that decide it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from memtool.errors import MemtoolError
from memtool.inbox import answers
from memtool.inbox.findings import Finding
from memtool.inbox.inbox import Inbox, Pending, pending
from memtool.inbox.proposals import Proposal
from memtool.prune.session import enforced, formed, narrowed
from memtool.text.data import to_data


class _Decision(NamedTuple):
    command: str
    label: str
    effect: str = ""


def proposals(inbox: Inbox) -> list[dict[str, Any]]:
    by_id, shown = {waiting.id: waiting for waiting in pending(inbox.index.catalog())}, []
    for proposal in inbox.listing().proposals:
        if proposal.problem:
            # Nothing in it can be trusted, not even that its kind exists.
            refs, decisions = proposal.refs, [_Decision(f"memtool reject {proposal.id}", "take it out of the inbox")]
        else:
            waiting = by_id[proposal.id]
            refs, decisions = _refs_with_turns(waiting.finding), list(_decisions(inbox, waiting, proposal))
        shown.append({**to_data(proposal), "refs": refs, "decisions": [choice._asdict() for choice in decisions]})
    return shown


def _refs_with_turns(finding: Finding) -> list[str]:
    """For what was said in a session, each `log#turn`; otherwise the files."""
    turns = [f"{path}#{turn}" for path, turn, _ in finding.details.get("said", ())]
    return list(dict.fromkeys(turns or finding.refs))


def _decisions(inbox: Inbox, waiting: Pending, proposal: Proposal) -> Iterator[_Decision]:
    """The commands that would work. Each effect is that of the finding as its command reworks it."""
    finding, accept = waiting.finding, f"memtool accept {proposal.id}"
    kind = inbox.kinds[finding.kind]
    yes = answers.label_of_yes(kind, finding)
    if not proposal.items or any(item.is_ticked for item in proposal.items):
        yield _Decision(accept, yes, proposal.effect)
    if len(proposal.items) > 1:
        with suppress(MemtoolError):
            first_two = narrowed(inbox, waiting, [1, 2]).finding
            label = f"tick only 1 and 2, and {answers.label_of_yes(kind, first_two)}"
            yield _Decision(f"{accept} --only 1,2", label, kind.effect(first_two))
    if proposal.checks:
        with suppress(MemtoolError):
            label = f"{answers.WITH_CHECKS} {'; '.join(offered.check for offered in proposal.checks)}"
            yield _Decision(f"{accept} --check", label, kind.effect(enforced(inbox, waiting).finding))
    for form in (form for form in kind.forms(finding) if form.label != yes):
        with suppress(MemtoolError):
            effect = kind.effect(formed(inbox, waiting, form.name).finding)
            yield _Decision(f"{accept} --as {form.name}", form.label, effect)
    yield _Decision(f"memtool reject {proposal.id}", answers.label_of_no(kind, finding))
