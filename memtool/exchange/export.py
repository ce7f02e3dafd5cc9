"""`export`: memories as JSON Lines, or as an Open Knowledge Format folder."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

import frontmatter

from memtool.errors import MemtoolError, count, did_you_mean
from memtool.exchange.folders import RESERVED_BY_OKF
from memtool.markdown.yamltext import Value, Writable
from memtool.memories import lookup
from memtool.search.catalog import Catalog
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.reader import Reader
from memtool.text.data import to_data
from memtool.text.encoding import readable
from memtool.text.secrets import new_secret

FORMATS = ("jsonl", "okf")
_FACTS = ("id", "title", "kind", "source", "from", "by", "date", "project", "tags", "private")


@dataclass(frozen=True)
class Exported:
    path: str | None
    format: str
    memories: int
    records: list[dict[str, Any]] | None
    """The lines themselves, when no place was named."""
    missing: list[str]


def _records(catalog: Catalog, reader: Reader, private: bool, missing: list[str]) -> Iterator[dict[str, Any]]:
    """A record for each memory. Its facts are for other programs, and `header` is what an import restores."""
    visible = catalog.visible(reader, MEMORY_KINDS)
    entries = [entry for entry in visible if not catalog.store.is_read_only(entry.path)]
    exported = [entry for entry in entries if private or not entry.scope(catalog.settings).private]
    if left_out := len(entries) - len(exported):
        missing.append(f"{count(left_out, 'private memory', 'private memories')} left out; --private adds them.")
    # A lesson has its card's id. Those that 0.2.0 kept also hold raw words that the card did not show as kept.
    lessons = {card.id for card in catalog.visible(Reader(), ("proposal",)) if card.facts_of("action") == ["lesson"]}
    for entry in sorted(exported, key=lambda entry: entry.path):
        document, facts = catalog.store.read(entry.path), to_data(lookup.summary(catalog, Reader(), entry))
        header: dict[str, Value] = {field.key: field.value for field in document.header.fields}
        # What git and folder rules said must hold where they do not.
        if facts["by"] != document.by:
            header["by"] = facts["by"]
        if facts["private"]:
            header["private"] = "true"
        if facts["project"] and facts["project"] != document.project:
            header["project"] = facts["project"]
        body = enumerate(document.lines[document.header.body :], document.header.body)
        text = readable("".join(line for n, line in body if n not in document.conflict_lines))
        if entry.id in lessons and (wording := re.fullmatch(r"(.+\n)\n> .+\n*", text)):
            text = wording[1]
            missing.append(f"{entry.path} is exported as its card showed it, without the quotation below that.")
        if document.conflict_lines:
            missing.append(f"{entry.path} holds both sides of a git conflict.")
        if new_secret(text):
            missing.append(f"{entry.path} holds what looks like a secret.")
        yield {"memtool": 1, "path": entry.path, **{key: facts[key] for key in _FACTS}, "text": text, "header": header}


def _concept(record: dict[str, Any]) -> str:
    """A record as a file of the Open Knowledge Format."""
    generated = {"by": "human:owner" if record["by"] == PERSON else f"process:{record['by']}"}
    if record["date"]:
        generated["at"] = f"{record['date']}T00:00:00Z"
    keys: dict[str, Writable] = {
        "type": record["kind"],
        "title": record["title"],
        "tags": record["tags"],
        "sources": [{"resource": record["from"]}] if record["from"] else [],
        "generated": generated,
        "status": "deprecated" if record["header"].get("superseded_by") else "",
        "memtool": {"path": record["path"], "header": record["header"]},
    }
    post = frontmatter.Post("")
    post.metadata.update((key, value) for key, value in keys.items() if value)
    # The library would strip the text, which must come back as it was.
    return f"{frontmatter.dumps(post, sort_keys=False)}\n{record['text']}"


def _write_folder(folder: Path, records: list[dict[str, Any]]) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    index_lines, taken = ["# Memories", ""], {record["path"] for record in records}
    for record in records:
        name = PurePosixPath(record["path"]).with_suffix(".md")
        while name.name.lower() in RESERVED_BY_OKF or (str(name) != record["path"] and str(name) in taken):
            name = name.with_stem(f"{name.stem}-note")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(_concept(record).encode(errors="replace"))
        index_lines.append(f"- [{record['title'].replace('[', '(').replace(']', ')')}](/{quote(str(name))})")
    (folder / "index.md").write_bytes("\n".join([*index_lines, ""]).encode(errors="replace"))


def as_lines(records: list[dict[str, Any]]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _vacant(place: Path, vault: Path, format_: str) -> Path:
    if place.is_relative_to(vault):
        raise MemtoolError(
            "refused", f"{place} is inside the vault, where it would be committed.", "Name another place."
        )
    if place.exists() and not (format_ == "okf" and place.is_dir() and not any(place.iterdir())):
        raise MemtoolError("refused", f"{place} exists. Nothing was written.", "Name a new place.")
    return place


def export(catalog: Catalog, reader: Reader, place: Path | None, format_: str | None, private: bool) -> Exported:
    """Write the memories to `place`. Without a format, a name with an extension means JSON Lines, else a folder."""
    format_ = format_ or ("okf" if place and not place.suffix else "jsonl")
    if format_ not in FORMATS:
        raise MemtoolError("usage", f"{format_!r} is not a format.", did_you_mean(format_, FORMATS))
    if place is None and format_ == "okf":
        raise MemtoolError("usage", "Open Knowledge Format is a folder.", "Name a new one.")
    place = place and _vacant(place.expanduser().resolve(), catalog.store.root, format_)
    missing = catalog.missing(reader)
    records = list(_records(catalog, reader, private, missing))
    if place and format_ == "okf":
        _write_folder(place, records)
    elif place:
        place.touch(0o600, exist_ok=False)
        place.write_bytes(as_lines(records).encode(errors="replace"))
    return Exported(str(place) if place else None, format_, len(records), None if place else records, missing)
