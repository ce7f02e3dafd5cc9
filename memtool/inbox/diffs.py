"""Changes as the person is shown them."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import unified_diff

from memtool.store.change import Change
from memtool.store.uncommitted import as_text
from memtool.text.encoding import readable, split_lines, version_of


def _lines(data: bytes | None) -> list[str]:
    text = as_text(data)
    if data and (not text or "\0" in text):
        return [f"(not text: {len(data):,} bytes, version {version_of(data)})"]
    return [line.rstrip("\r\n") for line in split_lines(readable(text))]


def diff_of(changes: Iterable[Change]) -> str:
    lines: list[str] = []
    for change in changes:
        if change.before != change.after:
            lines += [
                "--- /dev/null" if change.before is None else f"--- a/{change.path}",
                "+++ /dev/null" if change.after is None else f"+++ b/{change.path}",
                *list(unified_diff(_lines(change.before), _lines(change.after), n=2, lineterm=""))[2:],
            ]
    return "\n".join(lines)


def _changed_lines(diff: str) -> Counter[str]:
    # A rule is stamped with the day on which it is accepted, which its proposal could not know.
    unstamped = re.sub(r"; promoted \d{4}-\d\d-\d\d -->", "", diff)
    return Counter(line for line in unstamped.split("\n") if line.startswith(("+", "-")))


def stays_within(diff: str, shown: str) -> bool:
    """Whether every file and line that `diff` touches was shown. The lines around them may have moved on."""
    return _changed_lines(diff) <= _changed_lines(shown)
