"""Invented uses of tools, in three families."""

import json
import random
import sys

from support import write

FAMILIES = {
    "file the invoice from this mail": ["parse_mail", "save_attachments", "pdf_text", "sum_column"],
    "fix the failing test": ["Grep", "Edit", "pytest", "git diff"],
    "sort my holiday photos": ["list_files", "read_exif", "make_folder", "move_file"],
}
INVOICE, CODE, PHOTOS = FAMILIES.values()


def some_uses(number, seed=0, families=FAMILIES, bridge="notify", hub=None):
    """A family's first two tools always go together. The bridge serves all but the code."""
    chance, found = random.Random(seed), []
    for _ in range(number):
        context, tools = chance.choice(list(families.items()))
        tools = tools[:2] + chance.sample(tools[2:], chance.randint(0, len(tools) - 2))
        tools += [bridge] * bool(bridge and "Grep" not in tools and chance.random() < 0.5) + [hub] * bool(hub)
        found.append({"context": context, "tools": tools})
    return found


def use(*tools, **more):
    return {"context": "something", "tools": list(tools), **more}


def mnest(vault, one, other):
    return next((each for each in vault.executors(one).executors[0].mnests if each.name == other), None)


def short_lived(vault, half_life=100):
    text = (vault.path / "memtool.yaml").read_text()
    write(vault, "memtool.yaml", f"{text}\nmnestome: {{half_life: {half_life}, cycle: {half_life}}}\n")


def script(vault, name, body, manifest="takes: {}\ngives: {}\n", approved=True):
    write(vault, f"mnestome/executors/{name}.py", f"import json, sys\ngiven = json.load(sys.stdin)\n{body}\n")
    write(vault, f"mnestome/executors/{name}.yaml", f"purpose: A test.\n{manifest}")
    if approved:
        vault.approve(name)


def drafter_that_says(memtool, folder, reply):
    place = write(folder, "drafter.py", f"import sys\nsys.stdin.read()\nprint({json.dumps(reply)})\n")
    memtool("drafter", f'"{sys.executable}" "{place}"')
