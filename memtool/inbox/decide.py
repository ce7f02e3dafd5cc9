"""The person's yes and no. Each is one commit, and leaves a record."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError, count, did_you_mean, some
from memtool.inbox import proposals
from memtool.inbox.findings import GUIDE, Finding, Kind, Kinds
from memtool.inbox.inbox import Inbox, Pending, pending
from memtool.inbox.proposals import Proposal
from memtool.search.catalog import Catalog
from memtool.store import guards, journal
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.drafts import Editor, edit_copy
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, setting_change, transaction
from memtool.store.uncommitted import as_text
from memtool.text.excerpts import one_line


@dataclass(frozen=True, kw_only=True)
class Decided(Receipt):
    decision: str
    """`accepted` or `rejected`."""
    proposals: list[Proposal]
    paths: list[str]
    """The files that it changed, the inbox's own aside."""


def named(waiting: Sequence[Pending], name: str) -> Pending | None:
    """The proposal with this id or path."""
    return next((proposal for proposal in waiting if name in (proposal.id, proposal.path)), None)


def not_found(catalog: Catalog, name: str) -> MemtoolError:
    record = catalog.entries.get(proposals.record_path(name))
    if record and (decision := record.facts_of("decision")):
        hint = "`memtool log` names the operation, and `memtool undo` takes it back."
        return MemtoolError("not-found", f"The proposal {name} was {decision[0]} on {record.date}.", hint)
    return MemtoolError("not-found", f"No proposal has the id {name!r}.", "`memtool inbox` lists them.")


def closing(store: Store, waiting: Pending, decision: str, reason: str = "") -> list[Change]:
    """The changes that move a proposal into the record. A forged one leaves none, lest it silence the real thing."""
    changes = [Change(waiting.path, journal.on_disk(store, waiting.path), None)]
    if waiting.is_genuine:
        guards.require_no_secret(None, reason)
        record = proposals.record_path(waiting.finding.id)
        data = proposals.render_record(waiting.finding, decision, store.today(), reason)
        changes.append(Change(record, journal.on_disk(store, record), data))
    return changes


def _editable(kind: Kind, changes: list[Change]) -> bytes:
    """The file that the person may word differently: as it would be, or as it is if it would go."""
    return (kind.for_editor and kind.for_editor(changes)) or changes[0].after or changes[0].before or b""


def _without_guides(path: str, data: bytes) -> bytes:
    document = guards.require_readable(path, data)
    return document.encoding.encode("".join(line for line in document.lines if not line.startswith(GUIDE)), path)


def _rechecked(inbox: Inbox, waiting: Pending) -> list[Change]:
    try:
        return inbox.rechecked(waiting)
    except MemtoolError as error:
        message = f"The proposal {waiting.id} cannot be accepted. {error.message} Nothing was changed."
        raise MemtoolError(error.code, message, error.hint) from None


def _to_edit(inbox: Inbox, waiting: Pending) -> list[Change]:
    """The plan for the editor. Versions are combined in its first file, even where a yes would leave that alone."""
    changes, kind = _rechecked(inbox, waiting), inbox.kinds[waiting.finding.kind]
    return kind.plan(inbox.index, waiting.finding) if kind.for_editor else changes


def accept(inbox: Inbox, waiting: Pending, editor: Editor | None, reason: str) -> Decided:
    if editor is None:
        return _accept(inbox, waiting, None, reason)
    changes = _to_edit(inbox, waiting)
    original = _editable(inbox.kinds[waiting.finding.kind], changes)
    store, path = inbox.index.store, changes[0].path
    return edit_copy(store, path, original, editor, lambda left: _accept(inbox, waiting, (original, left), reason))


def accept_at_once(inbox: Inbox, finding: Finding, reason: str = "") -> Decided:
    """Accept a finding that never waited in the inbox, since the person has just asked for it."""
    return accept(inbox, inbox.as_pending(finding), None, reason)


def _as_edited(kind: Kind, changes: list[Change], original: bytes, edited: bytes) -> list[Change]:
    """A plan with the person's own version of its first file."""
    first, left = changes[0], _without_guides(changes[0].path, edited)
    if _editable(kind, changes) != original:
        message = f"{first.path} changed while you were editing it. Nothing was written."
        raise MemtoolError("changed", message, "Try again.")
    is_as_it_was = left == first.before and GUIDE not in as_text(original)
    if not guards.require_readable(first.path, left).body.strip() or is_as_it_was:
        raise MemtoolError("refused", "You left it empty or as it was, so nothing was done.", "Decide anew.")
    # A memory that was to go is corrected instead, and nothing goes with it.
    return [replace(first, after=left), *(changes[1:] if first.after else [])]


def _accept(inbox: Inbox, waiting: Pending, edited: tuple[bytes, bytes] | None, reason: str) -> Decided:
    """Carry out a proposal. `edited` holds the editable file as the person was given it, and as they left it."""
    store, finding = inbox.index.store, waiting.finding
    with transaction(store) as current:
        changes = _to_edit(inbox, waiting) if edited else _rechecked(inbox, waiting)
        shown, kind = inbox.shown(waiting), inbox.kinds[finding.kind]
        verb = "edit" if edited and not changes[0].after else kind.verb_for(finding)
        if edited:
            changes = _as_edited(kind, changes, *edited)
        for change in changes:
            guards.require_no_secret(None, as_text(change.after), as_text(change.before))
        paths = [change.path for change in changes]
        summary = f"{verb.capitalize()} {some(paths if kind.together else list(finding.refs), 2)}"
        if "rule" in finding.details:
            # The log tells two rules from one file apart.
            summary += f": {one_line(finding.details['rule'], 60)}"
        # A model's wording stays out of commit messages, where an erase would not know it.
        why = f"proposal {waiting.id}" if kind.is_on_a_reading(finding) else f"proposal {waiting.id}: {finding.why}"
        operation = Operation(kind.own_operation or "accept", PERSON, summary, reason or why)
        record = closing(store, waiting, "accepted", reason)
        if kind.before:
            kind.before(inbox.index, finding, changes)
        if kind.own_operation:
            receipt = current.apply(operation, changes)
            current.apply(Operation("close", PERSON, f"Close the proposal {waiting.id}"), record)
        else:
            receipt = current.apply(operation, changes + record)
    receipt.missing.extend(_follow_up(inbox, [waiting]))
    return Decided(decision="accepted", proposals=[shown], paths=paths, **vars(receipt))


def _follow_up(inbox: Inbox, decided: Sequence[Pending]) -> list[str]:
    """Recompute derived files, and give what is missing. The decision stands even if this fails."""
    steps = {inbox.kinds[waiting.finding.kind].after for waiting in decided if waiting.finding.kind in inbox.kinds}
    try:
        return [line for step in steps if step for line in step(inbox.index)]
    except MemtoolError as error:
        return [str(error)]


def here(waiting: Pending) -> str:
    """The proposal's kind in its folder, as `never_propose` lists it."""
    folders = [posixpath.dirname(ref) for ref in waiting.finding.refs]
    folder = posixpath.commonpath(folders) if folders and all(folders) else ""
    return f"{waiting.finding.kind} in {folder}" if folder else waiting.finding.kind


def require_kind(kinds: Kinds, kind: str | None) -> None:
    if kind is not None and kind not in kinds:
        raise MemtoolError("usage", f"{kind!r} is not a kind of proposal.", did_you_mean(kind, tuple(kinds)))


def reject(inbox: Inbox, chosen: Sequence[Pending], never: Sequence[str], reason: str) -> Decided:
    """Reject these proposals, and with them all that `never` covers."""
    store = inbox.index.store
    with transaction(store) as current:
        catalog, changes = inbox.index.catalog(), []
        if never:
            declined = replace(catalog.settings, never_propose=tuple(never))
            covered = (other for other in pending(catalog) if declined.declines(other.finding.kind, other.finding.refs))
            chosen = [*chosen, *covered]
            listed = list(dict.fromkeys([*catalog.settings.never_propose, *never]))
            changes.append(setting_change(store, "never_propose", listed))
        chosen = list({waiting.id: waiting for waiting in chosen}.values())
        results = [inbox.shown(waiting, inbox.problem_with(waiting)) for waiting in chosen]
        # Clearing the inbox wholesale answers no question.
        is_answer = len(chosen) == 1 and not never and not results[0].problem
        if is_answer and (answer := inbox.kinds[chosen[0].finding.kind].rejecting):
            changes += answer(inbox.index, chosen[0].finding)
        paths = [change.path for change in changes if change.before != change.after]
        for waiting in chosen:
            changes += closing(store, waiting, "rejected", reason)
        what = f"{chosen[0].finding.kind} {chosen[0].id}" if len(chosen) == 1 else count(len(chosen), "proposal")
        summary = f"Reject {what}" + (f", and never {some(list(never))}" if never else "")
        receipt = current.apply(Operation("reject", PERSON, summary, reason), changes) if chosen or paths else Receipt()
    receipt.missing.extend(_follow_up(inbox, chosen))
    return Decided(decision="rejected", proposals=results, paths=paths, **vars(receipt))
