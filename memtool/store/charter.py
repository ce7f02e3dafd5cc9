"""The charter as one project sees it."""

import re

_HEADING = re.compile(r"(#{1,6})[ \t]")
_LIMITED = re.compile(r"(?i)\(projects?:([^)]*)\)[\s#]*$")


def for_project(text: str, project: str | None) -> str:
    """Without the sections whose heading ends in `(project: NAME)` for another project."""
    kept: list[str] = []
    hidden_from, in_code = 0, False
    for line in text.split("\n"):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        heading = None if in_code else _HEADING.match(line)
        if heading and (not hidden_from or len(heading[1]) <= hidden_from):
            limited = _LIMITED.search(line)
            names = [name.strip().casefold() for name in limited[1].split(",")] if limited else []
            hidden_from = len(heading[1]) if limited and (project or "").casefold() not in filter(None, names) else 0
        if not hidden_from:
            kept.append(line)
    return "\n".join(kept)
