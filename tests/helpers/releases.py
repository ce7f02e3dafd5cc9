"""Earlier releases: their programs, the invented vaults that they wrote, and what they said those vaults hold.

`python tests/helpers/releases.py VERSION` has that release itself write what is missing in `released/VERSION/`.
No later code ever writes there.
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
from support import NOW, git, tree, write

from memtool import Reader, Vault

COMMITS = {"0.1.0": "e90190bd2cd5b3f099e064da05ac4cffd3f4ad2a", "0.2.0": "1653e367d8ad7bfe01a8c035750689bb1ef0be71"}
RELEASED = Path(__file__).parents[1] / "released"


def unpack(folder, release="0.1.0"):
    """A release's source, for PYTHONPATH."""
    archived = subprocess.run(["git", "archive", COMMITS[release]], cwd=RELEASED.parents[1], capture_output=True)
    if archived.returncode:
        pytest.skip("needs this repository's history: git fetch --unshallow")
    with tarfile.open(fileobj=io.BytesIO(archived.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


def restore(folder, release):
    """A release's vault, as a plain git clone of it would be."""
    folder.mkdir()
    git(folder, "init", "-q", "-b", "main")
    stream = (RELEASED / release / "vault.fast-import").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream, check=True)
    git(folder, "reset", "-q", "--hard")
    return Vault(folder)


def _rows(results, fields):
    return [" | ".join(str(getattr(result, field)) for field in fields.split()) for result in results]


def answers(vault):
    """What a vault holds for its person. Nothing here is inferred from its words, so a better reader changes none."""
    with Vault(vault.path, reader=Reader("helper")) as for_agent:
        public_notes = _rows(for_agent.list().memories, "path")
    register, sessions = vault.register(), vault.sessions().sessions
    return {
        "memories": _rows(vault.list().memories, "path id kind source by date project tags private due superseded_by"),
        "notes that agents may read": public_notes,
        "operations": _rows(vault.log(limit=999, everything=True).entries, "id operation actor undone"),
        "snapshots": _rows(vault.snapshots().entries, "snapshot"),
        "logs": _rows(sessions, "path agent project turns"),
        "handoffs": _rows(vault.manifest(kind="handoff").items, "path project"),
        "corrections": _rows(register.modes, "id title count"),
        "interruptions": [register.performing.count],
        "library": _rows(vault.library().texts, "path title read"),
        "ledgers": _rows(vault.ledgers().ledgers, "path topic"),
        "proposals": _rows(vault.inbox().proposals, "id kind refs"),
        "executors": sorted(_rows((tool for tool in vault.executors().executors if tool.uses), "name uses")),
        "traces": _rows(vault.traces().traces, "id executors"),
        # Last, to show that reading has changed nothing.
        "files": [f"{path} {hashlib.sha256(data).hexdigest()[:16]}" for path, data in sorted(tree(vault.path).items())],
        "head": [git(vault, "rev-parse", "HEAD")],
    }


def _record(release, scratch):
    from full_vault import write_full_vault

    history = RELEASED / release / "vault.fast-import"
    if not history.exists():
        history.parent.mkdir(exist_ok=True)
        history.write_bytes(subprocess.check_output(["git", "fast-export", "main"], cwd=write_full_vault(scratch)))
    recorded = answers(restore(scratch / "restored", release))
    history.with_name("answers.json").write_text(json.dumps(recorded, indent=1) + "\n")


def _record_with_its_own_code(release):
    with tempfile.TemporaryDirectory() as home:
        write(Path(home), ".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n")
        environment = {
            "HOME": home,
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(unpack(Path(home, "source"), release)),
            "GIT_CONFIG_NOSYSTEM": "1",
            "MEMTOOL_NOW": NOW,
            "MEMTOOL_WATCH": "0",
            "MEMTOOL_HOOK_SECONDS": "60",
        }
        command = [sys.executable, os.path.abspath(__file__), release, home]
        subprocess.run(command, env=environment, cwd=home, check=True)


if __name__ == "__main__":
    if len(sys.argv) == 2:
        _record_with_its_own_code(sys.argv[1])
    else:
        _record(sys.argv[1], Path(sys.argv[2]))
