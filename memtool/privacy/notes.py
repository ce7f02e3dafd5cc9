"""One version of a note, reduced to its markers and a fingerprint of each sentence."""

import hashlib
import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtool.history.moves import Content
from memtool.markdown.copies import COPY
from memtool.markdown.yamltext import as_bool, strings
from memtool.store import near_misses
from memtool.store.documents import SERVED_KINDS, Document, salvaged
from memtool.store.reader import Scope, scope_of
from memtool.store.settings import Rule, Settings
from memtool.text.language import fold

_LOG_NAME = re.compile(r"\d\d-\d{4}-(?!handoff)[a-z0-9-]+-[0-9a-f]{10}(?:-\d+)?\.md")
_LOG_FOLDER = re.compile(r"sessions/\d{4}/\d\d")
_MARKER_KEYS = ("private", "tags", "tag", "project")
_PROSE_KEYS = ("description", "summary")
# What a template is made of. The indent is never given back, or the work would grow with its square.
_FORM = re.compile(r"[\s>]*+(?:#{1,6}\s|\[!|.*:[*_\s]*$|[-*+\s]*(?:!?\[\[[^\]]*\]\][,\s]*)+$)")
_TASK = re.compile(r"[\s>]*[-*+] \[.\]")
_ITEM = re.compile(r"[\s>]*(?:[-*+|]|\d{1,3}[.)])\s")
_DECORATION = re.compile(
    r"^[\s>*-]*(?:\d{1,3}[.)]\s|\[.\]|\d\d?:\d\d)|(?<![\w/])#[^\s#|]+|^\W*tags?\W*[:=].*|</?private>"
)
_BETWEEN = re.compile(r"[.!?:;](?:\s+|$)|[。|]")
# An address is one word, and so is each character of a script without spaces.
_WORD = re.compile(r"\w+://\S+|[\u0e00-\u0e7f\u3040-\u9fff]|[^\W_]+")
_LEAST_WORDS, _LEAST_LETTERS = 4, 16
"""A shorter sentence stands in other notes by chance."""
_LONG_TASK = 7
"""Words. A template's tasks are shorter."""
_RUN, _WINDOW = 8, 3
"""Of each three overlapping runs of eight words one is kept, so any ten words in a row are found again."""


class Note(NamedTuple):
    version: str
    id: str = ""
    private: bool = False
    marker: str = ""
    """The value of its `private` key, as typed."""
    tags: tuple[str, ...] = ()
    loose_tags: tuple[str, ...] = ()
    project: str = ""
    sentences: frozenset[int] = frozenset()
    """Every sentence and header value, without the markers."""
    telling: frozenset[int] = frozenset()
    """The sentences that no template would have, and runs of their words."""
    tasks: frozenset[int] = frozenset()
    """Short ones, which a template may well have."""
    whole: int = 0
    copies: tuple[tuple[str, int], ...] = ()
    """What updates have copied into it: the name of the source that each cites, and one of `sentences`."""

    @property
    def says_public(self) -> bool:
        return as_bool(self.marker) is False

    @property
    def fingerprints(self) -> frozenset[int]:
        return self.sentences | self.telling | {self.whole} if self.sentences else frozenset()

    @property
    def content(self) -> Content:
        return Content(self.version, self.id, self.sentences)

    def scope(self, path: str, rules: tuple[Rule, ...]) -> Scope:
        return scope_of(Settings(rules=rules), path, self.tags, "", self.project, self.private, self.loose_tags)


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=7).digest())


def is_log(path: str) -> bool:
    folder, name = posixpath.split(path)
    return bool(_LOG_FOLDER.fullmatch(folder) and _LOG_NAME.fullmatch(name))


def note_of(path: str, data: bytes | None) -> Note | None:
    """A file as a note; `None` for what no agent is served. A log only grows, so its name stands for its text."""
    name = posixpath.basename(path)
    named = frozenset([fingerprint(name)] if _LOG_NAME.fullmatch(name) else [])
    if is_log(path):
        return Note("log", sentences=named, telling=named, whole=fingerprint(name))
    document = None if data is None else salvaged(path, data)
    if document is None or document.kind not in SERVED_KINDS:
        return None
    pieces = list(_pieces(document))
    copies = tuple((copy["cited"], fingerprint(copy[0])) for copy in COPY.finditer(_with_struck_copies(document.body)))
    sentences = {piece.fingerprint for piece in pieces if piece.sort != "run"} | {copied for _, copied in copies}
    telling = {piece.fingerprint for piece in pieces if piece.sort in ("telling", "run")}
    return Note(
        version=document.version,
        id=document.header.text("id"),
        private=document.private,
        marker=document.header.text("private"),
        tags=tuple(document.tags),
        loose_tags=tuple(document.loose_tags),
        project=document.project,
        sentences=frozenset(sentences) | named,
        telling=frozenset(telling or (piece.fingerprint for piece in pieces if piece.sort == "short")),
        tasks=frozenset(piece.fingerprint for piece in pieces if piece.sort == "task"),
        whole=fingerprint(repr(sorted(sentences))),
        copies=copies,
    )


def _with_struck_copies(text: str) -> str:
    """A text in which `COPY` also finds a copy that a second update has struck, since that can still be read."""
    return text.replace("~~ ~~", "~~ ")


def line_of(document: Document, fingerprints: frozenset[int]) -> int:
    """The line on which the first of these sentences stands."""
    lines = [piece.line for piece in _pieces(document) if piece.fingerprint in fingerprints]
    for number, line in enumerate(document.lines, 1):
        lines += (number for copy in COPY.finditer(_with_struck_copies(line)) if fingerprint(copy[0]) in fingerprints)
    return min(lines, default=1)


class _Piece(NamedTuple):
    sort: Literal["telling", "short", "task", "form", "run"]
    fingerprint: int
    line: int


def _pieces(document: Document) -> Iterator[_Piece]:
    """A note's header values, sentences and runs. Only their words count, so quoting, emphasis and case do not."""
    for field in document.header.fields:
        key, value = field.key.lower(), " ".join(strings(field.value))
        if key in _PROSE_KEYS:
            yield from _sentences(fold(value), field.start + 1)
        elif key not in _MARKER_KEYS and not near_misses.says_private(key, value, is_property=True):
            yield _Piece("form", fingerprint(f"{key}: {value}"), field.start + 1)
    text = fold(document.body)
    marked = set(near_misses.near_misses(text, 0)) if document.private else ()
    paragraph: list[tuple[str, int]] = []
    for n, line in enumerate([*text.split("\n"), ""]):
        is_only_a_marker = n in marked and len(_WORD.findall(line)) < _LEAST_WORDS
        pieces = list(_sentences(line, document.header.body + n + 1)) if line and not is_only_a_marker else []
        is_prose = any(piece.sort in ("telling", "short") for piece in pieces)
        if not is_prose or _ITEM.match(line):
            yield from _runs(paragraph)
            paragraph = []
        if is_prose:
            paragraph += ((word, pieces[0].line) for word in _WORD.findall(_DECORATION.sub(" ", line)))
        yield from pieces


def _sentences(line: str, number: int) -> Iterator[_Piece]:
    is_task, is_form = _TASK.match(line), _FORM.match(line)
    for sentence in _BETWEEN.split(_DECORATION.sub(" ", line)):
        words = _WORD.findall(sentence)
        if not words:
            continue
        letters = "".join(words)
        is_long = len(words) >= _LEAST_WORDS and len(letters.encode(errors="replace")) >= _LEAST_LETTERS
        if is_task and len(words) < _LONG_TASK:
            yield _Piece("task" if is_long else "form", fingerprint(letters), number)
        elif is_form:
            yield _Piece("form", fingerprint(letters), number)
        else:
            yield _Piece("telling" if is_long else "short", fingerprint(letters), number)


def _runs(words: list[tuple[str, int]]) -> Iterator[_Piece]:
    """Runs of a paragraph's words. They find a sentence again that was wrapped anew, or set into another."""
    bare = [word for word, _ in words]
    runs = [(fingerprint(" ".join(bare[n : n + _RUN])), words[n][1]) for n in range(len(words) - _RUN + 1)]
    chosen = {min(runs[n : n + _WINDOW]) for n in range(len(runs) - _WINDOW + 1)}
    return (_Piece("run", *run) for run in chosen)
