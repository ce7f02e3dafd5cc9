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
from memtool.git.run import Git
from memtool.store.shipped import shipped
from memtool.vault import Vault

# The example's notes are dated, so its clock is too.
_NOW = "2026-06-15T09:30:00"
_EDITED = "memories/boiler-service.md"
_NEXT = (
    ("demo --keep example", "keep this vault; in it, run `memtool prune` and `memtool view`"),
    ("init ~/memory", "make your own, or adopt a folder of your markdown"),
    ("import ~/.claude --dry-run", "see what you could bring along"),
    ("connect claude-code", "let an agent use it"),
)


class _Demo:
    def __init__(self, folder: Path, as_json: bool) -> None:
        self.folder = folder
        self.as_json = as_json
        self.steps: list[dict[str, object]] = []

    def tell(self, text: str) -> None:
        if not self.as_json:
            say("\n", (f"# {text}", "green"))

    def run(self, *arguments: str) -> None:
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
        if done.returncode:
            raise MemtoolError("refused", f"The demo stopped at: {line}", "The message above says why.")
        if self.as_json:
            self.steps.append({"command": line, "result": json.loads(done.stdout)})

    def play(self) -> None:
        shutil.copytree(shipped("vault"), self.folder, dirs_exist_ok=True)
        Vault.init(self.folder)
        self.tell("A copy of an example vault. Everything in it is invented.")
        self.tell("Ask in your own words. Each answer says where it came from.")
        self.run("recall", "How much was the bicycle chain?", "--limit", "1")
        self.tell("It says so when it does not know.")
        self.run("recall", "What is my passport number?", "--limit", "1")
        self.tell("The bike's costs lie scattered over the notes. Declare the topic, and they are added up.")
        self.run("ledger", "new", "bike")
        self.tell("Edit a file by hand, review it with git, and the next answer has it.")
        note = self.folder / _EDITED
        note.write_bytes(note.read_bytes().replace(b"1.4 bar", b"1.6 bar"))
        if not self.as_json:
            say(("$ git diff", "bold"))
            say(Git(self.folder).text("diff", "--unified=0", "--no-ext-diff").partition("\n@@")[2].partition("\n")[2])
        self.run("recall", "What pressure should the heating have?", "--limit", "1")
        self.tell("`memtool prune` goes through what to merge, supersede or promote. Here it only lists them.")
        self.run("prune", "--list")
        self.tell("Only you can make a rule binding. Your corrections are counted, and come back when they fit.")
        self.run("promote", "memories/ask-before-deleting.md")
        self.run("register")
        self.tell("What an agent is told at its start. The last session left no handoff, and it says so.")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as above:
            Git(Path(above)).run("init", "-q", "--initial-branch=main", "shop")
            self.run("wake", "--agent", "claude-code", "--folder", os.path.join(above, "shop"), "--cap", "2400")
        self.tell("From the tools that were used: which belong together, which come next, and which is missing.")
        self.run("traces")
        self.run("suggest", "a bill came by email", "--limit", "3")
        self.run("synt")
        self.tell("Every change is a commit, and can be taken back.")
        self.run("forget", "memories/new-chain.md", "--reason", "a slip of the hand")
        self.run("undo")
        self.run("check")
        self.tell("To try next:")
        for command, why in _NEXT if not self.as_json else ():
            say((f"  memtool {command:28}", "bold"), why)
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
