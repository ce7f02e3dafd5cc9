"""Matching a glob against a text or a path. Hooks import this, so it loads next to nothing."""

import os
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase


def fits(glob: str, text: str) -> bool:
    # Compiling a hundred patterns would take longer than all the rest of the hook.
    plain = glob.partition("[")[0].replace("?", "*").split("*")
    return glob == text or (all(part in text for part in plain) and fnmatchcase(text, glob))


def choices(glob: str) -> list[str]:
    """The globs that one with `{a,b}` stands for."""
    before, _, rest = glob.partition("{")
    listed, closing, after = rest.partition("}")
    if not closing or "," not in listed:
        return [glob]
    return [before + choice + ending for choice in listed.split(",") for ending in choices(after)]


def path_names(path: str, roots: Sequence[str]) -> set[str]:
    """The names by which a glob may match a path, both as it is written and where its links lead.

    Inside a root it is `./name` and also its whole path. Outside all of them it is `outside:/path`.
    """
    names: set[str] = set()
    for place in {os.path.normpath(path), os.path.realpath(path)}:
        tops = (os.path.join(root, "") for root in roots if root)
        inside = [place.removeprefix(top) for top in tops if place.startswith(top)]
        names.update(f"./{name}" for name in inside)
        names.add(place if inside else f"outside:{place}")
    ending = "/" if path.endswith(os.sep) else ""
    return {name.replace(os.sep, "/") + ending for name in names}


def path_fits(glob: str, name: str) -> bool:
    """Whether a glob covers one of `path_names`. A folder, in either of them, stands for all in it."""
    glob = os.path.expanduser(glob).replace(os.sep, "/")
    if sys.platform != "linux":
        glob, name = glob.casefold(), name.casefold()
    is_outside, name = name.startswith("outside:"), name.removeprefix("outside:")
    if not (name.startswith("./") or os.path.isabs(glob) or (is_outside and glob.startswith("**/"))):
        return False
    steps, parts = ([part for part in path.split("/") if part not in ("", ".")] for path in (glob, name))
    # Each number of the path's parts that the steps so far may have matched.
    reached = {0}
    for done, step in enumerate(steps):
        if name.endswith("/") and len(parts) in reached and "**" not in steps[:done]:
            return True
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fits(step, parts[n])}
        if not reached:
            return False
    return True
