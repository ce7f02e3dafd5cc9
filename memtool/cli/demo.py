"""The demo: real commands on a copy of the example vault."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from memtool.cli.output import say, say_json, write
from memtool.errors import MemtoolError
from memtool.store.shipped import shipped
from memtool.vault import Vault

# The example's notes are dated, so its clock is too.
_NOW = "2026-06-15T09:30:00"


class _Demo:
    def __init__(self, folder: Path, as_json: bool) -> None:
        self.folder = folder
        self.as_json, self.has_begun = as_json, False
        self.steps: list[dict[str, object]] = []

    def tell(self, text: str) -> None:
        if not self.as_json:
            say("\n" if self.has_begun else "", (f"# {text}", "green"))
        self.has_begun = True

    def run(self, *arguments: str, status: int = 0) -> None:
        line = shlex.join(["memtool", *arguments])
        if not self.as_json:
            say((f"$ {line}", "bold"))
            write("", sys.stdout, flush=True)
        command = [sys.executable, "-P", "-m", "memtool", "--vault", str(self.folder), *arguments]
        done = subprocess.run(
            [*command, "--json"] if self.as_json else command,
            env={**os.environ, "MEMTOOL_NOW": _NOW, "MEMTOOL_WATCH": "0"},
            stdout=subprocess.PIPE if self.as_json else None,
            check=False,
        )
        if done.returncode != status:
            raise MemtoolError("refused", f"The demo stopped at: {line}", "The message above says why.")
        if self.as_json:
            self.steps.append({"command": line, "result": json.loads(done.stdout)})

    def play(self) -> None:
        shutil.copytree(shipped("vault"), self.folder, dirs_exist_ok=True)
        Vault.init(self.folder)
        self.tell("An invented vault, which a model read beforehand. One fact has changed.")
        self.run("recall", "What does the gym cost?", "--limit", "1")
        self.tell("You once stopped an agent, and said why. As a rule, that stops every agent.")
        self.run("prune", "--kind", "lesson")
        with Vault(self.folder) as vault:
            (lesson,) = vault.findings(kind="lesson").proposals
        self.run("accept", lesson.id, "--check")
        self.run("check", "--command", "git push origin main --force", status=1)
        self.tell("That model has sorted the bike's scattered costs into a ledger.")
        self.run("ledger", "show", "bike")
        self.tell("Next: `memtool init ~/memory`. `demo --keep DIR` keeps this vault to try.")
        if self.as_json:
            say_json({"steps": self.steps})


def run_demo(keep: Path | None, as_json: bool) -> None:
    if keep is None:
        with tempfile.TemporaryDirectory(prefix="memtool-demo-", ignore_cleanup_errors=True) as folder:
            _Demo(Path(folder), as_json).play()
    elif keep.exists() and (not keep.is_dir() or any(keep.iterdir())):
        raise MemtoolError("refused", f"{keep} is not empty.", "Name a new folder.")
    else:
        _Demo(keep.resolve(), as_json).play()
