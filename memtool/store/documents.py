"""One markdown file, read: what its header says about it, and what could not be read."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from memtool.errors import Problem, Unreadable
from memtool.machine.files import is_markdown
from memtool.markdown import blocks
from memtool.markdown.header import Header, read_header
from memtool.markdown.not_text import for_reading
from memtool.markdown.properties import LOGSEQ, listed_in, read_properties
from memtool.markdown.splice import tags_in
from memtool.markdown.yamltext import as_bool, strings
from memtool.store import near_misses
from memtool.store.program_text import without_false_markers
from memtool.text.dates import date_in, date_of_name, read_date
from memtool.text.encoding import Encoding, decode, legible, readable, split_lines, version_of, with_line_end
from memtool.text.language import fold

CHARTER = "charter.md"
PERSON = "person"
SOURCES = ("heard", "read", "measured", "inferred", "invented", "rebuilt")
NEED_FROM = ("read", "measured")
MEMORY_KINDS = ("note", "reflection")
LOG_KINDS = ("session", "handoff")
SERVED_KINDS = (*MEMORY_KINDS, *LOG_KINDS, "text")
# A file is memtool's own only when its folder and its `kind` agree.
OWN_KINDS = {
    "sessions": LOG_KINDS,
    "register": ("failure-mode",),
    "ledgers": ("ledger",),
    "library": ("text", "bookmark"),
    "proposals": ("proposal",),
}
KEYS = (
    *("id", "kind", "title", "source", "from", "cites", "date", "by", "asked", "project", "tags", "due"),
    *("verified", "supersedes", "superseded_by", "merged", "claimed", "private"),
)

_CREATED = ("created", "date created", "date_created", "date-created", "creation date", "created_at", "created-at")
_CHANGED = ("publishdate", "modified", "date modified", "date_modified", "modification date", "updated", "lastmod")
DATE_KEYS = (*_CREATED, *_CHANGED)

# On a line of its own, or as Dataview has it: in round or square brackets.
_TAGS_PROPERTY = re.compile(
    r"(?im)^(?:[^\S\n]|[>*+-])*+tags?::(.*)|\(tags?::([^)\n]*)|\[tags?::((?:\[\[.*?\]\]|[^\]\n])*)"
)
_LOGSEQ_FOLDERS = {"journals", "pages"}
_TAG_OF_WORDS = re.compile(r"(?<!\S)#\[\[([^\]\n]{1,64})\]\]")
# Beyond ASCII, all but spaces and punctuation: `\w` lacks combining marks and emoji.
_IN_TAG = r"[\w/\-\u200c\u200d]|[^\0-\xbf\s\u060c\u061f\u0964\u0965\u2000-\u206f\u3000-\u303f\uff00-\uff20]"
_INLINE_TAG = re.compile(rf"(?<![^\s*(\[|])(?<!\]\()(?<!\[\[)#(?![\d/_-]*+(?!{_IN_TAG}))((?:{_IN_TAG})+)")
_RESTRICTS = r"""(?im)(?:^|[{,])\W{0,20}(?:private["']?\s*[:=](?!\s*["']?(?:false|no)\b)%s)"""
_PRIVATE, _ANY_RESTRICTION = re.compile(_RESTRICTS % ""), re.compile(_RESTRICTS % r"|(?:project|tags?)\s*:")
_DASHES = re.compile(r"(?m)^[ \t]*(?:-{3,}[ \t]*$|<{7})")
_CODE_IN_A_LOG = re.compile(r"(?m)`(?:``.*\n(?:>(?! *```).*\n)*+> *```|[^`\n]+`)")
"""Every line of a turn is quoted, so this needs no parser."""
_HEADER_LIKE = 4096
_CONFLICT = re.compile(r"(?:<{7}|>{7}|\|{7})(?: |$)")


@dataclass(frozen=True)
class Document:
    path: str
    data: bytes
    text: str
    encoding: Encoding
    lines: list[str]
    header: Header

    @classmethod
    def parse(cls, path: str, data: bytes) -> "Document":
        """Raises Unreadable for a file that is past a limit or is not text."""
        text, encoding = decode(data)
        lines = split_lines(text)
        header = read_header(lines)
        properties = read_properties(lines, header.body)
        # Other editors mean something else by these.
        foreign = ("id", "kind") if properties.syntax != LOGSEQ else ("id", "kind", "project")
        if fields := [field for field in properties.fields if field.key.lower() not in foreign]:
            header = replace(header, properties=fields)
        return cls(path, data, text, encoding, lines, header)

    @property
    def version(self) -> str:
        return version_of(self.data)

    @cached_property
    def body(self) -> str:
        return readable(with_line_end("".join(self.lines[self.header.body :])))

    @cached_property
    def content(self) -> str:
        """What a reader sees of the body. Line for line."""
        skipped = read_properties(self.lines, self.header.body).end - self.header.body
        return for_reading("\n" * skipped + "".join(self.body.split("\n", skipped)[skipped:]))

    @cached_property
    def prose(self) -> str:
        """The body without its code, where `#` and `[[` mean something else. Line for line."""
        # Where nobody can tell what is code, all of it counts, so that a marker of privacy does.
        body = self.body
        if self.kind == "session":
            return _CODE_IN_A_LOG.sub(lambda code: "\n" * code[0].count("\n") or " ", body)
        unfenced = body if blocks.open_fence(body) else blocks.CODE_SPAN.sub(" ", blocks.without_fences(body))
        return without_false_markers(unfenced)

    @cached_property
    def kind(self) -> str:
        typed = self.header.text("kind").lower()
        if self.path.lower() == CHARTER:
            return "charter"
        return typed if typed == "reflection" or typed in OWN_KINDS.get(self.path.split("/")[0], ()) else "note"

    @cached_property
    def name(self) -> str:
        return PurePosixPath(self.path).stem

    @property
    def source(self) -> str:
        typed = self.header.text("source").lower()
        return typed if typed in SOURCES else "unknown"

    @property
    def from_(self) -> str:
        # Web clippers put the page's address under `source`.
        clipped = self.header.text("source")
        return self.header.text("from") or (clipped if "://" in clipped else "")

    @property
    def by(self) -> str:
        return self.header.text("by") or PERSON

    @cached_property
    def tags(self) -> list[str]:
        tags = [tag for key in ("tags", "tag", "keywords") for tag in tags_in(self.header.get(key))]
        if self.kind in MEMORY_KINDS and ("#" in self.body or "::" in self.body):
            prose = blocks.without_indented_code(self.prose)
            tags += [tag for typed in _TAGS_PROPERTY.findall(prose) for tag in tags_in(listed_in("".join(typed)))]
            tags += _INLINE_TAG.findall(prose) + _TAG_OF_WORDS.findall(prose)
        return list(dict.fromkeys(tags))

    @cached_property
    def private(self) -> bool:
        """Whether it is private. In doubt it is: a typing slip or a git conflict must not publish it."""
        fields = (*self.header.fields, *self.header.properties)
        values = [field.value for field in fields if field.key.lower() == "private"]
        is_marked = any(value != "" and as_bool(value) is not False for value in values)
        return is_marked or self._unread_restriction or self._near_miss is not None

    @cached_property
    def _folded(self) -> str:
        """Header and prose, line for line."""
        if self.kind not in MEMORY_KINDS:
            return ""
        top = readable(with_line_end("".join(self.lines[: self.header.body])))
        return fold(blocks.CODE_SPAN.sub(" ", top) + self.prose)

    @property
    def is_logseq_page(self) -> bool:
        return not _LOGSEQ_FOLDERS.isdisjoint(self.path.split("/")[:-1])

    @cached_property
    def loose_tags(self) -> list[str]:
        """All that a private rule for a tag reaches."""
        # To Logseq a link and a tag are the same thing.
        tags = near_misses.loose_tags(self._folded.replace("[[", " #[[") if self.is_logseq_page else self._folded)
        # `private: false` settles that #health-checks is another tag than #health.
        return [tag for tag in tags if "-" not in tag] if self._says_public else tags

    @property
    def _says_public(self) -> bool:
        return as_bool(self.header.get("private")) is False

    @cached_property
    def _near_miss(self) -> int | None:
        """The line of something that seems to say `private: true`. `private: false` outweighs all but the tag."""
        lines: list[int] = []
        if not self._says_public:
            for field in self.header.fields:
                if near_misses.says_private(field.key, self.header.text(field.key), is_property=True):
                    lines.append(field.start)
            lines += near_misses.near_misses(self._folded, self.header.body)
        if any(re.match(r"private?(?![\w-])", tag) for tag in self.loose_tags):
            lines += [n for n, line in enumerate(self._folded.split("\n")) if "privat" in line]
        return min(lines) + 1 if lines else None

    @property
    def _unread_restriction(self) -> bool:
        """Whether a line that restricts the note stands where it was not read as a key."""
        unread = (text for field in self.header.fields if field.fault for text in strings(field.value))
        if any(map(_ANY_RESTRICTION.search, unread)):
            return True
        if self.kind not in MEMORY_KINDS:
            return False
        top = self.prose[:_HEADER_LIKE]
        dashes = _DASHES.search(top)
        if not dashes:
            return False
        if not self.header.body and not top[: dashes.start()].strip():
            return bool(_ANY_RESTRICTION.search(re.split(r"\n-{3,}\s", top[dashes.end() :])[0]))
        return not self._says_public and bool(_PRIVATE.search(top, dashes.end()))

    @property
    def project(self) -> str:
        return ", ".join(strings(self.header.get("project"))).strip()

    @property
    def date(self) -> datetime.date | None:
        """The header's `date`; else the one in the file's name; else when other tools say it was made or changed."""
        nested = self.header.get("metadata")
        modified = strings(nested.get("modified", "")) if isinstance(nested, dict) else []
        # To YAML, a link to a day's page is a list.
        stated, *others = (", ".join(self.listed(key)) for key in ("date", *DATE_KEYS))
        return date_in(stated) or date_of_name(self.path) or next(filter(None, map(date_in, others + modified)), None)

    @property
    def is_named_by_day(self) -> bool:
        return date_of_name(self.path) is not None

    @property
    def due(self) -> datetime.date | None:
        return date_in(self.header.text("due"))

    @property
    def done(self) -> str:
        """When a promise was closed. Other programs write `true` there, which closes it too."""
        typed = self.header.text("done") if self.due else ""
        return "" if as_bool(typed) is False else typed

    @property
    def verified(self) -> datetime.date | None:
        return date_in(self.header.text("verified"))

    @property
    def ref(self) -> str:
        """What other files call it."""
        return self.header.text("id") or self.path

    def listed(self, key: str) -> list[str]:
        return [item.strip() for item in strings(self.header.get(key))]

    @property
    def merged_refs(self) -> list[str]:
        """The ids or paths of the memories that were merged into this one."""
        return [item.partition(": ")[0] for item in self.listed("merged")]

    @cached_property
    def conflict_lines(self) -> list[int]:
        """Indexes of the marker lines that an unfinished git merge left."""
        if "<<<<<<<" not in self.text or ">>>>>>>" not in self.text:
            return []
        markers, inside = [], False
        for n, line in enumerate(self.lines):
            if _CONFLICT.match(line.rstrip()) or (inside and line.rstrip() == "======="):
                markers.append(n)
                inside = not line.startswith(">")
        return markers

    @property
    def our_side(self) -> str:
        """The body with only the first side of each conflict that git marked."""
        lines, is_ours = [], True
        for n, line in enumerate(self.lines[self.header.body :], self.header.body):
            if n in self.conflict_lines:
                is_ours = line.startswith(("<", ">"))
            elif is_ours:
                lines.append(line)
        return readable(with_line_end("".join(lines)))

    def problems(self) -> Iterator[Problem]:
        if self.conflict_lines and "\n<<<<<<<" in "\n" + self.prose:
            line = self.conflict_lines[0] + 1
            repair = "Keep the text you want and delete the marker lines."
            yield Problem(self.path, line, "git's conflict markers are in the text", repair, "damage")
        if self.header.unclosed:
            message = "the header is never closed, so it is read as text"
            yield Problem(self.path, 1, message, "Add a `---` line after the last key.")
        if self._unread_restriction:
            message = "a `private`, `project` or `tags` line is not part of a valid header, so no agent sees this note"
            yield Problem(self.path, 1, message, "Put `key: value` lines between two `---` lines at the very top.")
        elif self._near_miss and (self._says_public or not self.header.text("private")):
            message = "this looks like a marker of privacy, so no agent sees this note"
            repair = "Put `private: true` in its header; or else `private: false`, and no #private."
            yield Problem(self.path, self._near_miss, message, repair)
        seen = set()
        for field in self.header.fields:
            key = field.key.lower()
            if key in seen:
                yield Problem(self.path, field.start + 1, f"`{key}` is given twice", "Keep one; the last counts.")
            seen.add(key)
            if field.fault:
                message = f"`{field.key}` is not valid YAML ({field.fault}); it is read as typed"
                yield Problem(self.path, field.start + 1, message, "Put the value in quotes.")
            elif field.value and (fault := self._fault(key)):
                yield Problem(self.path, field.start + 1, f"`{key}` {fault[0]}", fault[1])

    def _fault(self, key: str) -> tuple[str, str] | None:
        typed = self.header.text(key)
        if key in ("date", "due", "verified"):
            try:
                read_date(typed)
            except ValueError as error:
                return f"is {typed!r}, which {error}", "Write it as YYYY-MM-DD."
        if key in ("asked", "private") and as_bool(typed) is None:
            return f"is {typed!r}, neither true nor false", "Write `true` or `false`."
        if key == "source" and self.source == "unknown" and self.header.find("id") and not self.from_:
            return f"is {typed!r}, so it shows as unknown", f"Use one of: {', '.join(SOURCES)}."
        if key == "source" and self.source in NEED_FROM and not self.from_:
            return f"is `{self.source}`, but no `from` says where", "Add a `from:` line."
        return None


def parsed(path: str, data: bytes) -> Document | None:
    try:
        return Document.parse(path, data)
    except Unreadable:
        return None


def salvaged(path: str, data: bytes) -> Document | None:
    """The document, or what is legible of one in a broken encoding. For erasing and withholding its words."""
    return parsed(path, data) or (parsed(path, legible(data).encode()) if is_markdown(path) else None)
