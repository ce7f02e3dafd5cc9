"""Of a prompt, what the person wrote themselves: without the host's text, and without what they pasted."""

import re

from memtool.markdown.blocks import blanked, without_fences
from memtool.markdown.sentences import cue

_PLAN = re.compile(r"(?s)\AImplement the following plan:.*?(?:\nUser feedback on this plan:|\Z)")
_HOSTS_MESSAGE = re.compile(
    r"(?s)(?<![^\n])(?:Operation stopped by hook|Stop hook feedback|This session is being continued from"
    r"|Base directory for this|Caveat: The messages below|\[Pasted text).*|\A!\w.*"
)
_DOCUMENT = re.compile(r"(?ms)^#{1,4} \S.*?\n\n.*")
_COPIED_LINES = re.compile(
    r"(?m)^[ \t]*(?:>|\+ |[-+]\t|[-+]  |\$ |//|\|).*"  # quoted, or from a diff, a shell or a table
    r"|^(?:\t| {2,}(?![-*] |\d+[.)] | )).*"
    r"|[⏺⎿❯│╭╰✓✗⨯•├└─].*"  # what terminals draw
)
_LONG_QUOTATION = re.compile(r'["“][A-Z][^"“”]{100,}["”]')
_LEAD_IN = re.compile(r'(?m)^(.*?):(?:[ \t]*\n\s*|[ \t]+(?=["“A-Z\d]))')
_PASTE = 100
_SIGNS_OF_CODE = re.compile(r"[{}<>=;\\]|\w\(|\w:\d")


def without_hosts_text(prompt: str) -> str:
    """An approved plan comes back as a prompt, and so do some of the host's own messages."""
    return without_hosts_message(blanked(_PLAN, prompt))


def without_hosts_message(prompt: str) -> str:
    return blanked(_HOSTS_MESSAGE, prompt)


def own_words(prompt: str) -> str:
    """The rest becomes spaces, so every position stays where it was."""
    text = without_fences(without_hosts_text(prompt))
    for found in _LEAD_IN.finditer(text):
        if cue("pasting").search(found[1][-60:]) and len(text) - found.end() > _PASTE:
            text = text[: found.end()].ljust(len(text))
            break
    for pattern in (_DOCUMENT, _COPIED_LINES, _LONG_QUOTATION):
        text = blanked(pattern, text)
    lines = text.split("\n")
    return "\n".join(" " * len(line) if len(_SIGNS_OF_CODE.findall(line)) > 4 else line for line in lines)
