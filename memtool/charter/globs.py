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
    """`{a,b}` is either."""
    before, _, rest = glob.partition("{")
    listed, closing, after = rest.partition("}")
    if not closing or "," not in listed:
        return [glob]
    return [before + choice + ending for choice in listed.split(",") for ending in choices(after)]


def path_names(path: str, roots: Sequence[str]) -> set[str]:
    """As it is written and where its links lead; from each root that holds it, and whole."""
    found = set()
    for place in {os.path.normpath(path), os.path.realpath(path)}:
        tops = (os.path.join(root, "") for root in roots if root)
        inside = [place.removeprefix(top) for top in tops if place.startswith(top)]
        found |= {f"./{name}" for name in inside} | {place if inside else f"outside:{place}"}
    return {name.replace(os.sep, "/") + ("/" if path.endswith(os.sep) else "") for name in found}


def path_fits(glob: str, name: str) -> bool:
    """A glob that names a folder covers all in it, and a name that ends in a slash stands for all in it."""
    glob = os.path.expanduser(glob).replace(os.sep, "/")
    if sys.platform != "linux":
        glob, name = glob.casefold(), name.casefold()
    is_outside, name = name.startswith("outside:"), name.removeprefix("outside:")
    if not (name.startswith("./") or os.path.isabs(glob) or (is_outside and glob.startswith("**/"))):
        return False
    wanted, parts = ([part for part in each.split("/") if part not in ("", ".")] for each in (glob, name))
    reached = {0}
    for done, step in enumerate(wanted):
        if name.endswith("/") and len(parts) in reached and "**" not in wanted[:done]:
            return True
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fits(step, parts[n])}
        if not reached:
            return False
    return True
