"""Of a prompt, what the person wrote themselves: without the host's text, and without what they pasted.

All else becomes spaces, so every position stays where it was.
"""

import re

from memtool.hosts.known import HOSTS
from memtool.markdown.blocks import blanked, without_fences
from memtool.markdown.sentences import cue

_HOSTS_TEXT = re.compile("(?sm)" + "|".join(host.messages for host in HOSTS.values() if host.messages))
# Hosts and people both set pasted text off in tags of any name.
_IN_TAGS = re.compile(r"(?s)<([a-z][\w-]*)(?: [^<>\n]*)?>[ \t]*\n.*?(?:</\1[^<>\n]*>|\Z)")
_DOCUMENT = re.compile(
    r"(?ms)^#{1,4} \S.*?\n\n.*"  # from a heading on
    r"|^(?:(?:From|To|Cc|Date|Sent|Subject|Von|An|Datum|Gesendet|Betreff): [^\n]*\n){2}.*"  # or from a mail's head
)
_COPIED_LINES = re.compile(
    r"(?m)^[ \t]*(?:>|\+ |[-+]\t|[-+]  |\$ |//|\|).*"  # quoted, or from a diff, a shell or a table
    r"|^(?:\t| {2,}(?![-*] |\d+[.)] | )).*"
    r"|[⏺⎿❯│╭╰✓✗⨯•├└─].*"  # what terminals draw
)
_OUTPUT_LINE = re.compile(
    r"(?:[\w./-]+:? )?\[?(?i:error|fatal|warn(?:ing)?|hint|remote|panic|usage|info|debug|notice|deprecat\w+)"
    r"(?:\[\w+\]| \w*\d+)?(?:\]:?|:)\s"  # a level
    r"|npm (?:ERR!|WARN|warn|error|notice) |(?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS)\s"
    r"|[\w.]+(?:Error|Exception|Warning): |Traceback \(|[\w./\\-]+:\d+(?::\d+)?(?::| - )"  # an exception, or a place
    r"|\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|\[[\d./, -]*\d:\d\d[^\]]{0,20}\]"  # a time, in a log or a chat
    r"|(?:\(\S+\) )?[\w.-]+@[\w.-]+[: ][^$#%\n]{0,80}[$#%] |PS [A-Z]:\\"  # a shell's prompt
)
_LONG_QUOTATION = re.compile(r'["“][A-Z][^"“”]{100,}["”]')
_LEAD_IN = re.compile(r'(?m)^(.*?):(?:[ \t]*\n\s*|[ \t]+(?=["“A-Z\d]))')
_PASTE = 100
_SIGNS_OF_CODE = re.compile(r"[{}<>=;\\]|\w\(|\w:\d")


def without_hosts_text(prompt: str) -> str:
    """The prompt without those of the host's own messages that pass for one, such as an approved plan."""
    return blanked(_HOSTS_TEXT, prompt)


def own_words(prompt: str) -> str:
    """The prompt with only the words that its sender wrote."""
    text = without_fences(blanked(_IN_TAGS, without_hosts_text(prompt)))
    text = _without_output(_without_announced(text))
    for pattern in (_DOCUMENT, _COPIED_LINES, _LONG_QUOTATION):
        text = blanked(pattern, text)
    return "\n".join(" " * len(line) if len(_SIGNS_OF_CODE.findall(line)) > 4 else line for line in text.split("\n"))


def _without_announced(text: str) -> str:
    """The text up to the colon of "this review comment:" or the like. Nothing marks where such a paste ends."""
    for lead_in in _LEAD_IN.finditer(text):
        announcement, rest = lead_in[1][-60:], text[lead_in.end() :]
        names_a_text = cue("texts").search(announcement) or cue("pasting").search(announcement)
        if cue("text_tasks").search(announcement) or (names_a_text and len(rest) > _PASTE):
            return text[: lead_in.end()] + re.sub(r"[^\n]", " ", rest)
    return text


def _without_output(text: str) -> str:
    """The text without what a program printed: in each paragraph, from the first line in such a form to the last."""
    paragraphs = []
    for paragraph in text.split("\n\n"):
        lines = paragraph.split("\n")
        if printed := [number for number, line in enumerate(lines) if _OUTPUT_LINE.match(line)]:
            first, after = printed[0], printed[-1] + 1
            lines[first:after] = (" " * len(line) for line in lines[first:after])
        paragraphs.append("\n".join(lines))
    return "\n\n".join(paragraphs)
