"""The first release: an invented vault that it wrote, what it answered, its interface, and the program itself.

`python tests/helpers/releases.py` has that commit write `released/` again. No later code ever writes there.
"""

import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from hosts import Host, repository
from support import NOW, git, read, tree, write
from toolbox import some_uses, use

import memtool
from memtool import Vault

FORMAT_1 = "e90190bd2cd5b3f099e064da05ac4cffd3f4ad2a"
RELEASED = Path(__file__).parents[1] / "released"


def unpack(folder):
    """The released source, for PYTHONPATH."""
    done = subprocess.run(["git", "archive", FORMAT_1], cwd=RELEASED.parents[1], capture_output=True)
    if done.returncode:
        pytest.skip("needs this repository's history: git fetch --unshallow")
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def restore(folder):
    """As a plain git clone of the released vault would be."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    stream = (RELEASED / "vault.fast-import").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream, check=True)
    git(folder, "reset", "-q", "--hard")
    return Vault(folder)


def answers(vault):
    """What the vault holds, as read through the public interface."""
    ledger = vault.ledger("bike")
    return {
        "head": git(vault, "rev-parse", "HEAD"),
        "files": {path: hashlib.sha256(data).hexdigest()[:16] for path, data in sorted(tree(vault.path).items())},
        "memories": [[e.path, e.id, e.source, e.project, e.tags, e.private] for e in vault.list().memories],
        "for agents": Vault(vault.path, reader=memtool.Reader("helper")).list().total,
        "log": [[each.id, each.operation, each.undone] for each in vault.log(limit=999, everything=True).entries],
        "snapshots": [each.snapshot for each in vault.snapshots().entries],
        "sessions": [each.path for each in vault.sessions().sessions],
        "register": [[each.id, each.count] for each in vault.register().modes],
        "library": [[each.path, each.read] for each in vault.library().texts],
        "ledger": [
            str(ledger.totals["EUR"]),
            *([row.key for row in rows] for rows in (ledger.entries, ledger.left_out)),
        ],
        "inbox": [[each.id, each.kind, each.problem] for each in vault.inbox().proposals],
        "findings": sorted(each.id for each in vault.findings().proposals),
        "executors": sorted([each.name, each.uses] for each in vault.executors().executors if each.uses),
        "traces": [[each.id, each.executors] for each in vault.traces().traces],
    }


def _write_vault(folder):
    write(folder, "memtool.yaml", "format: 1\nmodel: none\nrules:\n  - {folder: Diary, private: true}\n")
    write(folder, "charter.md", "# Charter\n\nThis vault is invented.\n\n- Say when you do not know.\n")
    write(folder, "Diary/june.md", "I slept badly all week.\r\n")
    vault = Vault(Vault.init(folder).path)
    vault.remember("The spare key is in the blue tin.", title="Key", tags=["home"])
    vault.remember("The results of the scan came back.", private=True)
    vault.remember("The till restarts at night.", project="shop")
    vault.remember("Keys get lost here.", source="inferred", cites=["memories/key.md"])
    erased = vault.remember("The zebra clinic sent a letter.")
    vault.snapshot("early")
    vault.promote(vault.remember("Never push on a Friday.").id)
    host = Host(vault, repository(folder.with_name("first-shop")))
    host.prompt("Rename the cart module.")
    host.send("PostToolUse", tool_name="Read", tool_input={"file_path": "cart.py"})
    host.reply("It is renamed.")
    host.end()
    vault.handoff("The cart is renamed.")
    vault.correct("You guessed the file's name.")
    vault.library_read(vault.library_add("A garden is slow.\n" * 150, title="Gardens").path)
    for thing, price in (("chain", "38.50"), ("bell", "9"), ("saddle", "60")):
        vault.remember(f"Bought a bike {thing} for {price} EUR.", title=thing, date="2026-03-14")
    ledger = vault.ledger_new("bike").path
    lines = read(vault, ledger).replace("| 9 EUR |", "| 8 EUR |", 1).splitlines(True)
    write(vault, ledger, "".join(line for line in lines if "bike saddle" not in line))
    vault.consolidate()
    for name, text in (("tea", "The tea is on the top shelf."), ("bins", "The bins go out on Tuesday.")):
        write(vault, f"{name}-1.md", f"{text}\n")
        write(vault, f"{name}-2.md", f"{text}\n")
    vault.reject([next(each.id for each in vault.prune().proposals if "tea-1.md" in each.refs)])
    vault.record([*some_uses(60), *[use("read_file", "count_words")] * 12])
    vault.fuse("read_file", "count_words", name="count_file")
    vault.traces()
    vault.import_from(write(folder.with_name("notes"), "pond.md", "The pond is cleaned in April.\n").parent)
    vault.erase(erased.id, confirm=True)
    vault.undo(vault.forget("bins-1.md").operation)
    vault.edit("memories/key.md", replace=("blue", "green"))
    return vault


def _write_released(scratch):
    import interface

    history = subprocess.check_output(["git", "fast-export", "main"], cwd=_write_vault(scratch / "first").path)
    RELEASED.joinpath("vault.fast-import").write_bytes(history)
    vault = restore(scratch / "vault")
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in answers(vault).items())
    RELEASED.joinpath("answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    facts = interface.facts(vault, repository(scratch / "shop"))
    RELEASED.joinpath("interface.txt").write_text("".join(f"{fact}\n" for fact in sorted(facts)))


if __name__ == "__main__":
    if os.environ.get("PYTHONPATH") == str(Path(memtool.__file__).parents[1]):
        _write_released(Path.home())
    else:
        with tempfile.TemporaryDirectory() as home:
            write(Path(home), ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
            own = {"HOME": home, "PYTHONPATH": str(unpack(Path(home, "source"))), "PATH": os.environ["PATH"]}
            own |= {"MEMTOOL_NOW": NOW, "MEMTOOL_WATCH": "0", "MEMTOOL_HOOK_SECONDS": "60", "GIT_CONFIG_NOSYSTEM": "1"}
            subprocess.run([sys.executable, os.path.abspath(__file__)], env=own, cwd=home, check=True)
