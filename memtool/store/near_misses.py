"""Near misses of what marks a note as private. Each counts as the real thing, and `check` reports it."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from memtool.markdown.yamltext import as_bool
from memtool.text.language import fold

# A key and its value alone on a line or in brackets, as Logseq, TOML, Org, Dataview or a comment has them.
_PAIR = re.compile(
    r"(?m)(?:^|[\[(])[^\w\n]{0,12}([^\W\d][\w-]{3,14})"
    r"(?:::[ \t]*(\w+)|[^\w\n]{1,12}(\w+)(?=[^\w\n]*$|[\])]| +#))"
)
_BARE = re.compile(r"(?m)\A\s*---\n(?:(?!---).*\n){0,40}?(private)[ \t]*$")
# The word alone: as a note's first line, or anywhere as a tag, a comment or a callout.
_OPENING = re.compile(r"(?m)\W*(private)[^\w\n:]*$")
_ENCLOSED = re.compile(r"(?:</?|<!--|%%|\[!)\s*(private?)\s*(?:\\?>|-->|%%|\])")
_TAGS_LINE = re.compile(
    r"(?m)(?:^[^\w\n]{0,8}|[{,] ?\"?|\b(?=tags?::))(?:tags?|filetags)[^\w\n:=]{0,4}[:=]+(.*(?:\n[ \t]*[-\"'].*)*)"
)
_HASH = re.compile(r"(?<![a-z0-9/&#\\])(?<!\]\()(?<!\[\[)#(?:\[\[([^\]\n]{1,64})|(?=([^\s#]{1,64})))")
_LINK_TO_HEADING = re.compile(r"\[\[[^\]\n]*#[^\]\n]*\]\]")
_CUE = re.compile(r"p\w?[rivat]{3}|pr\w\w?[vat]{2}|public")
"""Most notes have nothing like the word, and need no closer look."""
_NAMES_A_LEVEL = ("visibility", "privacy", "access", "sharing", "status")
_SYNONYMS = ("confidential", "secret", "sensitive", "vertraulich")
"""As properties only, since pasted settings have them too."""


def says_private(key: str, value: str, is_property: bool = False) -> bool:
    """Whether a key and value seem to say so. A property does unless it denies it; what may be prose needs a yes."""
    key, value = fold(key).removeprefix("is").strip("_- "), fold(value)
    if key == "public":
        return value == "false"
    if key in _NAMES_A_LEVEL and _is_like_private(value):
        return True
    is_yes = as_bool(value) or value in ("t", "ja")
    if is_property and key in ("private", "privat"):
        is_yes = value not in ("", "nein") and as_bool(value) is not False
    return bool(is_yes) and (key == "privacy" or _is_like_private(key) or (is_property and key in _SYNONYMS))


def _is_like_private(word: str) -> bool:
    is_slip = 5 < len(word) < 10 and word[0] == "p" and SequenceMatcher(None, word, "private").ratio() > 0.85
    return is_slip or word in ("prive", "privee", "privado")


def near_misses(folded: str, header_lines: int) -> Iterator[int]:
    """The index of each line that seems to say `private: true`."""
    if not _CUE.search(folded):
        return
    pairs = (pair for pair in _PAIR.finditer(folded) if says_private(pair[1], pair[2] or pair[3], bool(pair[2])))
    body_start = len(folded) - len(folded.split("\n", header_lines)[-1])
    alone = _BARE.match(folded), _OPENING.match(folded, body_start), _ENCLOSED.search(folded)
    for marker in filter(None, [*pairs, *alone]):
        yield folded.count("\n", 0, marker.start(1))


def loose_tags(folded: str) -> list[str]:
    """Whatever anyone might mean as a tag. Where it ends is left open, as some scripts put no space there."""
    tags = []
    if "#" in folded:
        tags += [linked or bare for linked, bare in _HASH.findall(_LINK_TO_HEADING.sub(" ", folded))]
    if "tag" in folded:
        for listed in _TAGS_LINE.findall(folded):
            items = [item.strip(" \t-#") for item in re.split(r"[,;:\[\](){}\"'\n]", listed)]
            tags += [*items, *(word.lstrip("#") for item in items for word in item.split())]
    return list(dict.fromkeys(_joined(tag) for tag in tags if tag))


def begins_with(loose: str, tag: str) -> bool:
    """Whether a loose tag is near enough to a tag: `health-notes` is to `health`, but `healthy` is another word."""
    tag = _joined(fold(tag))
    return loose.startswith(tag) and not re.match("[a-z0-9]{2}", loose[len(tag) - 1 :])


@lru_cache(maxsize=4096)
def is_near_folder(meant: str, folder: str) -> bool:
    """Whether two folders' last names are one slip apart. Dated ones all are, so digits must be the same."""
    meant, name = (fold(path).rstrip("*/. ").rpartition("/")[2] for path in (meant, folder))
    is_slip = sorted(meant) == sorted(name) or SequenceMatcher(None, meant, name).ratio() > 0.85
    return meant == name or (meant.isalpha() and is_slip)


def _joined(tag: str) -> str:
    return re.sub(r"[\s_]+", "-", tag)
