"""Scripts that an agent writes for one use. Hooks import this, so it loads next to nothing."""

import re

from memtool.text.remarks import SCRIPT

INTERPRETER = r"(?:python[\d.]*|node|ruby|perl|php)"
_SCRATCH = r"""[^\s'"]*?(?:/tmp|/scratchpad|/var/folders|[\\/]Temp)(?![\w.-])"""
_SCRATCH_FILE = rf"""{_SCRATCH}[^\s'"]*\.(?:py|[cm]?js|rb|pl)\b"""
_HERE_DOCUMENT = (
    rf"""(?:\b{INTERPRETER}(?: -[^\n<]*)?|> ?{_SCRATCH_FILE}) *<<-? *['"]?(\w+)['"]?[^\n]*\n(.*?)(?:^\1$|\Z)"""
)
_INLINE = rf"""\b{INTERPRETER} -[ce] ['"](.*)"""


def is_scratch(path: str) -> bool:
    """Whether it lies in a folder for temporary files."""
    return re.match(_SCRATCH, path) is not None


def script_beyond_the_line(command: str, path: str, content: str) -> str:
    """The script in a call that its first line does not show: in a here-document, or written to a scratch file."""
    if content and re.fullmatch(_SCRATCH_FILE, path):
        return content
    found = re.search(_HERE_DOCUMENT, command, re.DOTALL | re.MULTILINE) if "<<" in command else None
    return found[2] if found else ""


def logged_script(call: str) -> str:
    """The beginning of the throwaway script in a logged call. Empty if it has none."""
    found = re.search(rf"\n{SCRIPT}(.*)", call) or re.search(_INLINE, call)
    return found[1] if found else ""
