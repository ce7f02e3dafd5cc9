"""The choices that a merge leaves to the person, as proposals."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from memtool.errors import MemtoolError
from memtool.git.run import split_nul
from memtool.inbox.findings import Finding, Kind, fingerprint, guide, outdated
from memtool.inbox.survey import Survey
from memtool.machine.files import is_markdown
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import CHARTER, MEMORY_KINDS, parsed
from memtool.store.settings import SETTINGS, read_settings
from memtool.store.store import Store
from memtool.text.encoding import line_end, version_of
from memtool.text.names import conflict_copy, original_of

BOTH, FORGOTTEN, RENAMED = "both", "forgotten", "renamed"
_ID, _ID_OF_A_COPY = "id", "conflict_of"


class Conflict(NamedTuple):
    case: str
    path: str
    other: str = ""
    """The conflict copy, or the other name."""
    version: str = ""


def _rekeyed(path: str, data: bytes, old: str, new: str) -> bytes:
    """A note with one key of its header renamed."""
    document = parsed(path, data) if is_markdown(path) else None
    field = document.header.find(old) if document else None
    if document is None or field is None:
        return data
    lines = list(document.lines)
    lines[field.start] = re.sub(f"(?i){old}", new, lines[field.start], count=1)
    return document.encoding.encode("".join(lines), path)


def as_copy(path: str, data: bytes, tag: str) -> tuple[str, bytes]:
    """The path and bytes of a conflict copy. A memory's is a memory without the id; memtool reads no other."""
    document = parsed(path, data) if is_markdown(path) else None
    is_read = path.endswith((".yaml", ".py", ".jsonl")) or (document is not None and document.kind not in MEMORY_KINDS)
    return conflict_copy(path, tag, is_read), _rekeyed(path, data, _ID, _ID_OF_A_COPY)


def copies(store: Store) -> Iterator[Conflict]:
    """The conflicts that have left a copy. Found by name, one that drops out of the inbox is not forgotten."""
    listed = store.git.run("ls-files", "-z", "--", "*.conflict-*", env={"GIT_LITERAL_PATHSPECS": "0"})
    for copy in split_nul(listed):
        if path := original_of(copy):
            yield Conflict(BOTH, path, copy)


def finding(store: Store, choice: Conflict) -> Finding:
    why = {
        BOTH: f"Two machines changed the same part of {choice.path}. The other version is {choice.other}.",
        FORGOTTEN: f"One machine removed {choice.path} while another changed it. It was kept.",
        RENAMED: f"One machine renamed {choice.path} while another changed it as {choice.other}. It has both changes.",
    }
    value = 0.8 if choice.case == RENAMED else 0.99
    return Finding(
        kind="conflict",
        refs=(choice.path, choice.other) if choice.other else (choice.path,),
        why=why[choice.case],
        fingerprints=(fingerprint(*choice),),
        value=1 if choice.path == CHARTER else value,
        date=store.today(),
        details=choice._asdict(),
    )


def undecided(survey: Survey) -> Iterator[Finding]:
    return (finding(survey.catalog.store, choice) for choice in copies(survey.catalog.store))


def _plan(index: Index, card: Finding) -> list[Change]:
    store, choice = index.store, Conflict(**card.details)
    data, other = (journal.on_disk(store, path) if path else None for path in (choice.path, choice.other))
    if data is None:
        raise outdated(f"{choice.path} is gone")
    if choice.case == BOTH:
        if other is None or original_of(choice.other) != choice.path:
            raise outdated(f"{choice.other} is gone")
        taken = _rekeyed(choice.path, other, _ID_OF_A_COPY, _ID) if card.refs[0] == choice.path else data
        return [Change(choice.path, data, taken), Change(choice.other, other, None)]
    if card.refs[0] != choice.path:
        raise MemtoolError("usage", "Only its name is in question.", "Accept the other name, or reject it.")
    if version_of(data) != choice.version or other is not None:
        raise outdated(f"{choice.path} has changed since")
    removal = Change(choice.path, data, None)
    return [Change(choice.other, None, data), removal] if choice.case == RENAMED else [removal]


def _both_versions(changes: list[Change]) -> bytes | None:
    """Every line of both, so that saving it as it is loses nothing."""
    copy = next((change for change in changes if change.before and original_of(change.path) == changes[0].path), None)
    if copy is None:
        return None
    path = changes[0].path
    standing = parsed(path, changes[0].before or b"")
    other = parsed(path, _rekeyed(path, copy.before or b"", _ID_OF_A_COPY, _ID))
    if standing is None or other is None:
        raise MemtoolError(
            "refused", f"{path} is not text, so it cannot be combined here.", "Accept one version, or keep both."
        )
    one, two = ([line.rstrip("\r\n") for line in document.lines] for document in (standing, other))
    # The headers are compared on their own, so that the result has one, at its top.
    here, there = standing.header.body, other.header.body
    lines = [
        *_interleaved(one[:here], two[:there], path, copy.path),
        *_interleaved(one[here:], two[there:], path, copy.path),
    ]
    end = line_end(standing.text)
    return standing.encoding.encode(end.join([*lines, ""]), path)


def _interleaved(one: list[str], two: list[str], name: str, other_name: str) -> Iterator[str]:
    for tag, start, stop, other_start, other_stop in SequenceMatcher(None, one, two, autojunk=False).get_opcodes():
        if tag == "equal":
            yield from one[start:stop]
            continue
        for label, lines in ((name, one[start:stop]), (other_name, two[other_start:other_stop])):
            if lines:
                yield from (guide(f"only in {label}"), *lines)
        yield guide("end of the difference")


def _effect(card: Finding) -> str:
    choice = Conflict(**card.details)
    if choice.case != BOTH:
        return f"Names it {choice.other}." if choice.case == RENAMED else "Removes it after all; `undo` brings it back."
    if card.refs[0] != choice.path:
        return f"Keeps {choice.path} as it is, and removes the other version."
    return "Takes the other version. Swap to take this one, edit to combine them, or say no to keep both files."


def _require_usable(_: Index, __: Finding, changes: list[Change]) -> None:
    for change in changes:
        if change.path == SETTINGS:
            read_settings(change.after or b"")


CONFLICT = Kind("settle", _effect, _plan, swaps=True, before=_require_usable, for_editor=_both_versions)
