"""What an update leaves in a note: the struck words, the later words, and a citation of where those were said."""

import re

COPY = re.compile(
    r"(?<=\S~~ )(?P<words>(?:(?!~~).)+?) \((?P<day>\d{4}-\d\d-\d\d), \[\[(?P<cited>[^\]\n]+)\]\]\)",
)
"""The later words with their citation. They follow what is struck."""


def name_cited(path: str) -> str:
    """A source's name in a citation: its path without the extension."""
    return path.rpartition(".")[0]


def citation(day: str, path: str) -> str:
    return f"({day}, [[{name_cited(path)}]])"


def copy_at(text: str, position: int) -> re.Match[str] | None:
    """The copy that a position in a text lies in."""
    return next((copy for copy in COPY.finditer(text) if copy.start() <= position < copy.end()), None)
