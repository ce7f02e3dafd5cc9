"""A logged shell line as its steps, word for word, and which of them its exit status speaks for."""

import re
from typing import NamedTuple

from memtool.markdown.blocks import blanked

_QUOTED = re.compile(r"""\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|\$\([^)]*\)?|\[redacted: [^\]]*\]""")
_OUTPUT_ASIDE = re.compile(r"\s*(?:\d?>&\d|[\d&]?> ?/dev/null)")
_WORD = re.compile(r"[^\s()]+")
_STEP = re.compile(r"(?P<before>^|[;&|]+)(?P<words>[^;&|]+)")


class Step(NamedTuple):
    words: list[str]
    """As they are written, quotes included."""
    is_fed: bool
    """It works on the output of the step before."""
    decides: bool
    """The line passes only if this step has run and passed. A `|`, `||`, `;` or `&` after it hides that."""


def steps_in(line: str) -> list[Step]:
    """The steps of a line, which may be cut short. Where output is only set aside, as by `2>&1`, that is left out."""
    line = _OUTPUT_ASIDE.sub("", line).rstrip("; ")
    bare = blanked(_QUOTED, line, "x")
    harmless = {"&&", "|"} if "pipefail" in line else {"&&"}
    steps = []
    for step in _STEP.finditer(bare):
        words = [line[word.start() : word.end()] for word in _WORD.finditer(bare, *step.span("words"))]
        rest = bare[step.end() :]
        decides = harmless.issuperset(re.findall(r"[;&|]+", rest)) and "…" not in rest
        if words:
            steps.append(Step(words, step["before"] == "|", decides))
    return steps
