"""What stands in a note and is not for reading: pictures written out as letters, and an editor's bookkeeping."""

import re

_PAYLOAD = re.compile(
    r"(?<=;base64,)[A-Za-z0-9+/=_%-]{40,}|(?<=data:image/svg\+xml)[;,](?!base64)\S{80,}|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{300,}=*"
)
_WRAPPED = re.compile(r"(?m)(?:^[ \t]*[A-Za-z0-9+/=]{60,}(?:\n+|\Z)){3,}")
_SHORTEST_PAYLOAD = 48
"""Both patterns match only in words that are at least so long."""
# Logseq's hidden properties and time log, and the definitions that Foam appends for each wikilink.
_BOOKKEEPING = re.compile(
    r"(?m)^[ \t]*(?:(?:id|collapsed|heading|background-color|(?:logseq\.|card-|query-)[\w.-]+):: .*"
    r"|:LOGBOOK:\n(?:[ \t]*CLOCK: .*\n)*[ \t]*:END:)$"
    r"|^\[//begin\]: #.*\n(?:\[.*\]: .*\n)*\[//end\]: #.*$"
)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def without_payloads(text: str) -> str:
    """The text without pictures that are written out as letters. Each line keeps its number."""
    # Splitting is many times quicker than the patterns, and few texts have so long a word.
    if len(text) <= 100 or max(map(len, text.split()), default=0) < _SHORTEST_PAYLOAD:
        return text
    return _PAYLOAD.sub("…", _WRAPPED.sub(_line_ends, text))


def for_reading(text: str) -> str:
    """The text without those, and without an editor's bookkeeping. Each line keeps its number."""
    has_any = ":: " in text or ":LOGBOOK:" in text or "[//begin]" in text
    return without_payloads(_BOOKKEEPING.sub(_line_ends, text) if has_any else text)
