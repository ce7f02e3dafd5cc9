"""The files that a patch touches. Hooks import this, so it loads next to nothing."""

import re

_NAMED = (
    r"(?m)^(?:[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): "
    r"|(?:\+\+\+ b|--- a)/|rename (?:from|to) )([^\t\r\n]+)"
)


def files_in(patch: str) -> list[str]:
    """The files that a patch names, in the form of Codex and OpenCode or in git's."""
    return list(dict.fromkeys(name.strip() for name in re.findall(_NAMED, patch)))
