"""A state machine of three clones that write, edit by hand, rename, forget and sync in any order."""

import re
import shutil
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from machines import all_text, bare, clone, settle
from support import read, write
from toolbox import use

from memtool import Vault

MACHINE, PICK = st.integers(0, 2), st.integers(0, 5)


class Clones(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.numbers = Path(tempfile.mkdtemp()), count()
        self.kept, self.uses = set(), 0
        first = Vault(Vault.init(self.folder / "0").path)
        write(first, "memtool.yaml", "format: 1\nmodel: none\n")
        write(first, "a.md", "---\nid: aaaa1111\n---\n" + "".join(f"{self.sentence()}\n" for _ in range(3)))
        write(first, "b.md", "".join(f"{self.sentence()}\n" for _ in range(2)))
        first.sync(bare(self.folder / "remote"))
        self.vaults = [first, *(clone(self.folder / "remote", self.folder / name) for name in "12")]

    def sentence(self):
        self.kept.add(text := f"Sentence number {next(self.numbers)}.")
        return text

    def note(self, machine, pick):
        vault = self.vaults[machine]
        paths = sorted(place.name for place in vault.path.glob("*.md") if place.name != "charter.md")
        return vault, paths[pick % len(paths)] if paths else None

    def remove(self, text):
        self.kept -= set(re.findall(r"Sentence number \d+\.", text))

    @rule(machine=MACHINE)
    def remember(self, machine):
        self.vaults[machine].remember(self.sentence(), title="Same")

    @rule(machine=MACHINE, name=st.sampled_from(["c.md", "C.md", "charter.md"]))
    def append(self, machine, name):
        with open(self.vaults[machine].path / name, "a") as file:
            file.write(f"{self.sentence()}\n")

    @rule(machine=MACHINE, pick=PICK, line=PICK, removed=st.integers(0, 1), added=st.integers(0, 2))
    def edit_by_hand(self, machine, pick, line, removed, added):
        vault, path = self.note(machine, pick)
        if path:
            lines = read(vault, path).splitlines(True)
            at = ([n for n, text in enumerate(lines) if text.startswith("Sentence")] + [len(lines)] * 6)[line]
            self.remove("".join(lines[at : at + removed]))
            lines[at : at + removed] = [f"{self.sentence()}\n" for _ in range(added)]
            write(vault, path, "".join(lines))

    @rule(machine=MACHINE, pick=PICK, name=st.sampled_from(["a.md", "d.md", "e.md"]))
    def rename(self, machine, pick, name):
        vault, path = self.note(machine, pick)
        if path and not (vault.path / name).exists():
            (vault.path / path).rename(vault.path / name)

    @rule(machine=MACHINE, pick=PICK)
    def forget(self, machine, pick):
        vault, path = self.note(machine, pick)
        if path:
            self.remove(read(vault, path))
            vault.forget(path)

    @rule(machine=MACHINE)
    def correct_and_use(self, machine):
        self.vaults[machine].correct(f"You guessed again. {self.sentence()}")
        self.uses += self.vaults[machine].record([use("a", "b")]).uses

    @rule(machine=MACHINE, accept=st.booleans())
    def decide(self, machine, accept):
        vault = self.vaults[machine]
        for found in [each for each in vault.inbox().proposals if not each.problem][:1]:
            self.remove("".join(line for line in found.diff.splitlines() if accept and line.startswith("-")))
            vault.accept(found.id) if accept else vault.reject([found.id])

    @rule(machines=st.lists(MACHINE, min_size=1, max_size=2))
    def sync(self, machines):
        for machine in machines:
            self.vaults[machine].sync()

    def teardown(self):
        settle(*self.vaults)
        shutil.rmtree(self.vaults[0].path / "proposals", ignore_errors=True)
        text = all_text(self.vaults[0])
        lost = [each for each in self.kept if each not in text]
        assert not lost and "<<<<<<<" not in text, (lost, self.folder)
        assert text.count('"tools": ["a", "b"]') == self.uses
        for vault in self.vaults:
            vault.close()
        shutil.rmtree(self.folder)
