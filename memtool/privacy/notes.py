"""One version of a note, reduced to its markers and a fingerprint of each sentence."""

import hashlib
import posixpath
import re
from typing import NamedTuple

from memtool.store import markers
from memtool.store.documents import SERVED_KINDS, Document, parsed
from memtool.store.language import fold
from memtool.store.moves import Content
from memtool.store.reader import Scope, scope_of
from memtool.store.settings import Rule, Settings
from memtool.store.yamltext import as_bool, strings

_LOG_NAME = re.compile(r"\d\d-\d{4}-(?!handoff)[a-z0-9-]+-[0-9a-f]{10}(?:-\d+)?\.md")
_LOG_FOLDER = re.compile(r"sessions/\d{4}/\d\d")
_MARKER_KEYS = ("private", "tags", "tag", "project")
_SAID_KEYS = ("title", "description", "summary")
# What a template is made of.
_FORM = re.compile(r"[\s>]*(?:#{1,6}\s|[-*+] \[.\]|\[!|.*:[*_\s]*$)")
_DECORATION = re.compile(r"^[\s>]*(?:\d{1,3}[.)]\s|[-*+] \[.\])|(?<![\w/])#[^\s#|]+|^\W*tags?\W*[:=].*")
_BETWEEN = re.compile(r"[.!?:;](?:\s+|$)|[。|]")
_LONG = 12
"""With fewer letters, a sentence stands in other notes by chance."""


class Note(NamedTuple):
    version: str
    id: str = ""
    private: bool = False
    marker: str = ""
    """The value of its `private` key, as typed."""
    tags: tuple[str, ...] = ()
    loose_tags: tuple[str, ...] = ()
    project: str = ""
    said: frozenset[int] = frozenset()
    """Every sentence and header value, without the markers."""
    telling: frozenset[int] = frozenset()
    """The sentences that no template would have."""
    form: frozenset[int] = frozenset()
    """Headings, tasks and properties, which a template may well have."""
    whole: int = 0

    @property
    def says_public(self) -> bool:
        return as_bool(self.marker) is False

    @property
    def fingerprints(self) -> frozenset[int]:
        return self.said | {self.whole} if self.said else self.said

    @property
    def content(self) -> Content:
        return Content(self.version, self.id, self.said)

    def scope(self, path: str, rules: tuple[Rule, ...]) -> Scope:
        return scope_of(Settings(rules=rules), path, self.tags, "", self.project, self.private, self.loose_tags)


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=7).digest())


def is_log(path: str) -> bool:
    folder, name = posixpath.split(path)
    return bool(_LOG_FOLDER.fullmatch(folder) and _LOG_NAME.fullmatch(name))


def note_of(path: str, data: bytes | None) -> Note | None:
    """`None` for what no agent is served. A log is long and only grows, so its name stands for its text."""
    name = posixpath.basename(path)
    named = frozenset([fingerprint(name)] if _LOG_NAME.fullmatch(name) else [])
    if is_log(path):
        return Note("log", said=named, telling=named, whole=fingerprint(name))
    document = None if data is None else parsed(path, data)
    if document is None or document.kind not in SERVED_KINDS:
        return None
    prose, form = _sentences(document)
    telling = {each for each in prose if len(each) >= _LONG} or prose
    return Note(
        version=document.version,
        id=document.header.text("id"),
        private=document.private,
        marker=document.header.text("private"),
        tags=tuple(document.tags),
        loose_tags=tuple(document.loose_tags),
        project=document.project,
        said=frozenset(map(fingerprint, prose | form)) | named,
        telling=frozenset(map(fingerprint, telling)),
        form=frozenset(fingerprint(each) for each in form if len(each) >= _LONG),
        whole=fingerprint(" ".join(["all:", *sorted(prose | form)])),
    )


def _sentences(document: Document) -> tuple[set[str], set[str]]:
    """Those of its prose and those of its form, as letters alone: wrapping, quoting and emphasis change none."""
    prose, form = set[str](), set[str]()
    for each in document.header.fields:
        key, value = each.key.lower(), " ".join(strings(each.value))
        if key in _SAID_KEYS:
            (form if key == "title" else prose).update(_pieces(fold(value)))
        elif key not in _MARKER_KEYS and not markers.says_private(key, value):
            form.add(re.sub(r"[\W_]+", "", fold(key + value)))
    text = fold(document.body)
    marked = set(markers.near_misses(text)) if document.private else ()
    for n, line in enumerate(text.split("\n")):
        if line and n not in marked:
            (form if _FORM.match(line) else prose).update(_pieces(line))
    return prose - {""}, form - {""}


def _pieces(line: str) -> list[str]:
    return [re.sub(r"[\W_]+", "", piece) for piece in _BETWEEN.split(_DECORATION.sub(" ", line))]
