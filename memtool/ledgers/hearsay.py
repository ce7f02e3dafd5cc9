"""Words that stand in the person's text and are not their own: quoted, or pasted in for an agent to work on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from memtool.ledgers.mentions import Mention
from memtool.markdown.sentences import QUOTATION, cue

# A mark that touches a word or number on its left is an apostrophe, or inches.
_QUOTED = re.compile(rf"(?<!\w)(?:{QUOTATION.pattern}|['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){{1,2000}}['’](?!\w))")
_SET_OFF = re.compile(r"(?m)`[^`\n]+`|^ {0,3}>.*")


def _pasted_from(text: str) -> int:
    """Nothing marks where pasted text ends, so all that follows its announcement may be part of it."""
    task = cue("text_tasks").search(text)
    if task and cue("above").search(text, task.end(), task.end() + 40):
        return 0
    announced = re.search(rf"(?i){cue('texts').pattern}[^\n.:\d]{{0,60}}:\s", text)
    return min((each.end() for each in (task, announced) if each), default=len(text))


def marked(text: str, mentions: Iterable[Mention], is_prompt: bool) -> Iterator[Mention]:
    """In a prompt a quotation is material to work on. In a note it may be the record of a payment."""
    patterns = (_QUOTED, _SET_OFF) if is_prompt else (_QUOTED,)
    quoted = [found.span() for pattern in patterns for found in pattern.finditer(text)]
    pasted = _pasted_from(text) if is_prompt else len(text)
    for each in mentions:
        is_quoted = any(start < each.offset < end for start, end in quoted)
        if is_quoted and is_prompt:
            yield replace(each, left_out=each.left_out or "it is quoted")
        elif is_quoted or each.offset >= pasted:
            yield replace(each, doubt=each.doubt or "it may be someone else's words")
        else:
            yield each
