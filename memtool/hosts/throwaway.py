"""Scripts that an agent writes for one use. Hooks import this, so it loads next to nothing."""

import re

from memtool.text.remarks import SCRIPT

INTERPRETER = r"(?:python[\d.]*|node|ruby|perl|php)"
_SCRATCH = r"""[^\s'"]*?(?:/tmp|/scratchpad|/var/folders|[\\/]Temp)(?![\w.-])"""
_SCRATCH_FILE = rf"""{_SCRATCH}[^\s'"]*\.(?:py|[cm]?js|rb|pl)\b"""
_HERE_DOCUMENT = (
    rf"""(?:\b{INTERPRETER}(?: -[^\n<]*)?|> ?{_SCRATCH_FILE}) *<<-? *['"]?(\w+)['"]?[^\n]*\n(.*?)(?:^\1$|\Z)"""
)
_INLINE = rf"""\b{INTERPRETER} -[ce] (['"])((?:\\.|(?!\1)[^\\])*)"""


def is_scratch(path: str) -> bool:
    """Whether it lies in a folder for temporary files."""
    return re.match(_SCRATCH, path) is not None


def script_in(command: str, path: str, content: str) -> str:
    """The throwaway script in a call: given to an interpreter, or written to a scratch file. Empty if there is none."""
    if content and re.fullmatch(_SCRATCH_FILE, path):
        return content
    match = re.search(_HERE_DOCUMENT, command, re.DOTALL | re.MULTILINE) if "<<" in command else None
    if not match and (" -c " in command or " -e " in command):
        match = re.search(_INLINE, command, re.DOTALL)
    return match[2] if match else ""


def logged_script(call: str) -> str:
    """The beginning of the throwaway script in a logged call. Empty if it has none."""
    return call.partition(f"\n{SCRIPT}")[2].partition("\n")[0]
