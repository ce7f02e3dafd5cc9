"""What stands in a note and is not for reading: pictures written out as letters, and an editor's bookkeeping."""

import re

_PAYLOAD = re.compile(
    r"(?<=;base64,)[A-Za-z0-9+/=_%-]{40,}|(?<=data:image/svg\+xml)[;,](?!base64)\S{80,}|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{300,}=*"
)
_WRAPPED = re.compile(r"(?m)(?:^[ \t]*[A-Za-z0-9+/=]{60,}(?:\n+|\Z)){3,}")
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
    return _PAYLOAD.sub("…", _WRAPPED.sub(_line_ends, text)) if len(text) > 100 else text


def for_reading(text: str) -> str:
    """The text without those, and without an editor's bookkeeping. Each line keeps its number."""
    has_any = ":: " in text or ":LOGBOOK:" in text or "[//begin]" in text
    return without_payloads(_BOOKKEEPING.sub(_line_ends, text) if has_any else text)
