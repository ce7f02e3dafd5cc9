"""Finding memories: one by its exact reference, or many by their facts."""

import datetime
import os
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memtool.recall.catalog import Catalog
from memtool.recall.entry import Entry
from memtool.recall.provenance import provenance
from memtool.recall.results import Provenance
from memtool.store import history
from memtool.store.charter import for_project
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS, SOURCES
from memtool.store.errors import MemtoolError, Problem, did_you_mean
from memtool.store.reader import Reader
from memtool.store.secrets import redact
from memtool.store.settings import is_below
from memtool.store.text import readable, with_line_end

_FOR_AGENTS = (*MEMORY_KINDS, *LOG_KINDS, "charter", "text")


@dataclass(frozen=True, kw_only=True)
class Summary(Provenance):
    title: str
    tags: list[str]
    asked: bool | None
    due: datetime.date | None
    private: bool


@dataclass(frozen=True, kw_only=True)
class Memory(Summary):
    text: str
    """The body."""
    content: str
    """The whole file, header included."""
    version: str
    """Give this to `edit`, which then refuses if the file has changed."""
    problems: list[Problem]


@dataclass(frozen=True)
class Listing:
    memories: list[Summary]
    total: int
    missing: list[str]


def resolve(catalog: Catalog, reader: Reader, ref: str) -> Entry:
    """By id or path, exactly. What a reader may not see does not exist for them."""
    ref = os.fspath(ref)
    path = as_path(catalog.store.root, ref)
    spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
    found = [catalog.entries[each] for each in spellings if each in catalog.entries][:1]
    if found and found[0].skipped and reader.agent is None:
        raise MemtoolError("refused", f"{path} is skipped: {found[0].skipped}.", "`memtool check` names the repair.")
    found = found or [entry for entry in catalog.entries.values() if ref and entry.id == ref]
    found = [entry for entry in found if entry.kind == "charter" or catalog.sees(reader, entry)]
    found = [entry for entry in found if not reader.agent or entry.kind in _FOR_AGENTS]
    if len(found) > 1:
        paths = ", ".join(sorted(entry.path for entry in found))
        raise MemtoolError("refused", f"Several files have the id {ref}: {paths}.", "Name one by its path.")
    if not found:
        raise _not_found(catalog, reader, ref)
    return found[0]


def path_in_history(catalog: Catalog, ref: str) -> str:
    """Like `resolve`, but a forgotten memory counts too."""
    try:
        return resolve(catalog, Reader(), ref).path
    except MemtoolError as error:
        path = as_path(catalog.store.root, ref)
        is_inside = not os.path.isabs(path) and ".." not in path.split("/") and "\0" not in path
        if error.code == "not-found" and is_inside and (earlier := history.last_path(catalog.store, path)):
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
    if reader.agent is None and catalog.settings.ignores(as_path(catalog.store.root, ref)):
        hint = "A rule in memtool.yaml ignores that folder."
    return MemtoolError("not-found", f"No memory has the id or path {ref!r}.", hint, suggestions=paths)


def _facts(catalog: Catalog, reader: Reader, entry: Entry) -> dict[str, Any]:
    return {
        **provenance(catalog, reader, entry),
        "title": redact(entry.title) if reader.agent else entry.title,
        "tags": entry.tag_list,
        "asked": None if entry.asked is None else bool(entry.asked),
        "due": entry.due_date,
        "private": entry.scope(catalog.settings).private,
    }


def show(catalog: Catalog, reader: Reader, ref: str) -> Memory:
    entry = resolve(catalog, reader, ref)
    document = catalog.store.read(entry.path)
    if document.version != entry.version:
        catalog.reread([entry.path])
        entry = resolve(catalog, reader, entry.path)
    text, content = document.body.strip("\n"), readable(with_line_end(document.text))
    if reader.agent and entry.kind == "charter":
        text, content = for_project(text, reader.project), for_project(content, reader.project)
    return Memory(
        **_facts(catalog, reader, entry),
        text=redact(text) if reader.agent else text,
        content=redact(content) if reader.agent else content,
        version=document.version,
        problems=[] if reader.agent else list(document.problems()),
    )


def listing(
    catalog: Catalog,
    reader: Reader,
    *,
    tags: Sequence[str],
    source: str | None,
    project: str | None,
    since: datetime.date | None,
    until: datetime.date | None,
    unasked: bool,
    due: bool,
    limit: int | None,
) -> Listing:
    """Newest first; promises by their date, the most urgent first."""
    if source is not None and source not in (*SOURCES, "unknown"):
        raise MemtoolError("usage", f"{source!r} is not a source.", did_you_mean(source, (*SOURCES, "unknown")))

    def wanted(entry: Entry) -> bool:
        return (
            all(any(is_below(have, tag.removeprefix("#")) for have in entry.tag_list) for tag in tags)
            and source in (None, entry.source)
            and (project is None or entry.scope(catalog.settings).project.casefold() == project.casefold())
            and (since is None or entry.day >= since.toordinal())
            and (until is None or 0 < entry.day <= until.toordinal())
            and (not unasked or entry.asked == 0)
            and (not due or entry.due > 0)
        )

    found = sorted(
        filter(wanted, catalog.visible(reader, MEMORY_KINDS)),
        key=lambda entry: (entry.due if due else -entry.day, entry.path),
    )
    summaries = [Summary(**_facts(catalog, reader, entry)) for entry in found[:limit]]
    return Listing(summaries, len(found), catalog.missing(reader))
