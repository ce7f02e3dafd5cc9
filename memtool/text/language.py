"""Language is data: one file in `languages/` each, all of them in force at once."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

# Only the accents of Latin, Greek and Cyrillic go: in kana or Devanagari a mark makes another letter.
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\u2060\ufeff\ufe0f]")
_UNDECOMPOSED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def fold(text: str) -> str:
    """Text without case, accents or compatibility forms."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_UNDECOMPOSED)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    stemmer: str
    capitalises_nouns: bool
    stop_words: frozenset[str]
    irregular: dict[str, str]
    data: dict[str, Any]


@cache
def languages() -> tuple[Language, ...]:
    """All languages. English comes first: it is assumed when a text gives no sign of another."""
    files = sorted(Path(__file__).with_name("languages").glob("*.toml"), key=lambda f: (f.stem != "en", f))
    return tuple(_load(file) for file in files)


def language_of(folded_words: list[str]) -> Language:
    return max(languages(), key=lambda language: sum(word in language.stop_words for word in folded_words))


def _load(file: Path) -> Language:
    data = tomllib.loads(file.read_text(encoding="utf-8"))
    return Language(
        code=file.stem,
        stemmer=data["stemmer"],
        capitalises_nouns=data["capitalises_nouns"],
        stop_words=frozenset(fold(data["stop_words"]).split()),
        irregular=dict(pair.split(":") for pair in fold(data["irregular"]).split()),
        data=data,
    )


@cache
def date_words(key: str) -> dict[str, Any]:
    """Each language's words under `[dates]`, with the position or name that they stand at."""
    words: dict[str, Any] = {}
    for language in languages():
        entry = language.data["dates"][key]
        if isinstance(entry, str):
            entry = [entry]
        groups = entry.items() if isinstance(entry, dict) else enumerate(entry)
        for meaning, spellings in groups:
            words.update(dict.fromkeys(fold(spellings).split(), meaning))
    return words
