"""From a REF, which is an id or a path, to its file."""

import os
import re
import unicodedata
from pathlib import Path

from memtool.errors import MemtoolError, some
from memtool.history import log
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.links import key_of_name
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS, SERVED_KINDS
from memtool.store.reader import Reader
from memtool.text.encoding import readable
from memtool.text.language import fold

_FOR_AGENTS = (*SERVED_KINDS, "charter")


def resolve(catalog: Catalog, reader: Reader, ref: str) -> Entry:
    """The file with exactly this id or path. What a reader may not see does not exist for them."""
    ref = os.fspath(ref)
    path = as_path(catalog.store.root, ref)
    spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
    matches = [catalog.entries[spelling] for spelling in spellings if spelling in catalog.entries][:1]
    if matches and matches[0].skipped and reader.agent is None:
        raise MemtoolError("refused", f"{path} is skipped: {matches[0].skipped}.", "`memtool check` names the repair.")
    matches = matches or [entry for entry in catalog.entries.values() if ref and entry.id == ref]
    matches = [entry for entry in matches if entry.kind == "charter" or catalog.sees(reader, entry)]
    matches = [entry for entry in matches if not reader.agent or entry.kind in _FOR_AGENTS]
    if len(matches) > 1:
        paths = ", ".join(sorted(entry.path for entry in matches))
        raise MemtoolError("refused", f"Several files have the id {ref}: {paths}.", "Name one by its path.")
    if not matches:
        raise _not_found(catalog, reader, ref)
    return matches[0]


def resolve_to_read(catalog: Catalog, reader: Reader, ref: str) -> Entry:
    """Like `resolve`, but a name will do if one note has it: its file's, its title or an alias, or a part."""
    try:
        return resolve(catalog, reader, ref)
    except MemtoolError as error:
        name = os.fspath(ref).strip().removeprefix("[[").removesuffix("]]")
        if error.code != "not-found" or re.search(r"[/\\]", name) or not plain(name).strip():
            raise
        notes, key, words = catalog.visible(reader, MEMORY_KINDS), key_of_name(name), plain(fold(name))
        matches = [note for note in notes if key in note.names.split("\n")]
        matches = matches or [note for note in notes if words in plain(fold(note.subject))]
        paths = sorted(note.path for note in matches)
        if len(paths) > 1:
            message = f"Several notes go by {name!r}: {some(paths, 5)}."
            raise MemtoolError("not-found", message, "Name one by its path.", suggestions=paths[:5]) from None
        if not matches:
            raise
        return matches[0]


def resolve_memory(
    catalog: Catalog, ref: str, kinds: tuple[str, ...] = MEMORY_KINDS, reader: Reader | None = None
) -> Entry:
    entry = resolve(catalog, reader or Reader(), ref)
    if entry.kind not in kinds:
        raise MemtoolError("refused", f"{entry.path} is a {entry.kind} file, not a memory.", "Name a memory.")
    return entry


def without_place(ref: str) -> str:
    """The file of a hit, which is shown as `path:line`, or of a turn, which is shown as `path#number`."""
    return re.sub(r"(?<=\.md)[:#]\d+$", "", ref)


def names_a_turn(ref: str) -> bool:
    return bool(re.fullmatch(r"(?:\S*[/\\])?sessions[/\\]\S+\.md#\d{1,9}(?:-\d+)?", os.fspath(ref).strip()))


def resolve_turn(catalog: Catalog, reader: Reader, ref: str) -> tuple[Entry, logs.Turn]:
    """The log and the turn that `path#number` names."""
    path, _, number = ref.strip().rpartition("#")
    if not number.isdecimal():
        raise MemtoolError("usage", f"{ref} names several turns.", "Name one.")
    log = resolve(catalog, reader, path)
    for turn in logs.turns(catalog.store.read(log.path)):
        if turn.number == int(number):
            return log, turn
    raise MemtoolError("not-found", f"{log.path} has no turn {number}.", f"`memtool show {log.path}` numbers them.")


def path_in_history(catalog: Catalog, ref: str) -> str:
    """Like `resolve`, but a forgotten memory counts too."""
    try:
        return resolve(catalog, Reader(), ref).path
    except MemtoolError as error:
        path = as_path(catalog.store.root, ref)
        is_inside = not os.path.isabs(path) and ".." not in path.split("/") and "\0" not in path
        if error.code == "not-found" and is_inside and (earlier := log.last_path(catalog.store, path)):
            return earlier
        raise


def as_path(root: Path, ref: str) -> str:
    """A path from the vault's top, for one that was given that way or in full."""
    if os.path.isabs(ref) and "\0" not in ref:
        place = Path(ref).parent.resolve() / Path(ref).name
        return place.relative_to(root).as_posix() if place.is_relative_to(root) else ref
    return ref.replace(os.sep, "/").removeprefix("./")


def _not_found(catalog: Catalog, reader: Reader, ref: str) -> MemtoolError:
    from rapidfuzz import fuzz, process

    visible = catalog.visible(reader, MEMORY_KINDS)
    names = {(entry.path, n): name for entry in visible for n, name in enumerate((Path(entry.path).stem, entry.id))}
    close = process.extract(Path(readable(ref)).stem, names, scorer=fuzz.WRatio, processor=str.lower, score_cutoff=70)
    paths = list(dict.fromkeys(path for *_, (path, _) in close))[:3]
    hint = f"Did you mean {' or '.join(paths)}?" if paths else "Recall or list memories to find its id or path."
    if survivor := next((entry for entry in visible if ref in entry.facts_of("merged")), None):
        hint, paths = f"It was merged into {survivor.path}.", [survivor.path]
    if reader.agent is None and catalog.settings.ignores(as_path(catalog.store.root, ref)):
        hint = "A rule in memtool.yaml ignores that folder."
    return MemtoolError("not-found", f"No memory has the id or path {ref!r}.", hint, suggestions=paths)
