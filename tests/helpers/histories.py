"""Seeded random histories of three clones, with what real vaults have. All text is invented.

After every step:
1. Each sentence that was not in a confirmed erase is still in a file, in history, in a stash or set aside.
2. No sentence that was written as private is served to an agent, unless the person has released it.

Privacy fails closed, so a note that was never private may be withheld too. That is counted.

It uses the public interface alone, so it runs against any release: `python tests/helpers/histories.py FIRST COUNT`.
"""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from machines import all_text, bare, clone
from support import git, read, tree, write
from toolbox import use

from memtool import MemtoolError, Reader, Vault

SETTINGS = "format: 1\nmodel: none\nrules:\n  - {folder: Diary, private: true}\n  - {tag: health, private: true}\n"
DAILY = "# Daily note\n\n## Routine\n- [ ] Stretch for ten minutes\n- [ ] Review the calendar\n\n## Journal\n"
MEETING = (
    "---\ntype: meeting\n---\n## Agenda\n- [ ] Go through the open points\n- [ ] Agree on next steps\n\n## Notes\n"
)
NAMES = ("Untitled.md", "Untitled.md", "Untitled 1.md", "2026-03-01.md", "2026-03-02.md", "Plan.md", "plan.md")
FOLDERS = ("", "", "Daily/", "Diary/")
STEPS = {
    "begin": 6,
    "append": 5,
    "reword": 2,
    "rename": 3,
    "duplicate": 2,
    "paste": 1,
    "delete": 1,
    "next_day": 2,
    "rename_folder": 1,
    "mark": 1,
    "release": 1,
    "commit": 2,
    "stash": 1,
    "add_rule": 1,
    "remember": 1,
    "forget": 1,
    "snapshot": 2,
    "undo": 1,
    "rollback": 1,
    "correct": 1,
    "decide": 1,
    "erase": 3,
    "sync": 9,
}


def sentences(text):
    return set(re.findall(r"Entry \d+ tells", text))


def objects(repository, *tips):
    listed = git(repository, "rev-list", "--objects", "--no-object-names", *tips).encode()
    folder = getattr(repository, "path", repository)
    return subprocess.check_output(["git", "cat-file", "--batch"], cwd=folder, input=listed).decode(errors="replace")


def set_aside(vault):
    return {place: place.read_text() for place in vault.path.glob(".git/memtool/unsynced/*")}


def stashes(vault):
    return git(vault, "stash", "list", "--format=%H").split()


def in_commit(vault):
    return sentences(all_text(vault) + objects(vault, "--all", *stashes(vault)) + "".join(set_aside(vault).values()))


def served_by(vault):
    with Vault(vault.path, reader=Reader("helper")) as agent:
        return sentences("".join(agent.show(memory.path).content for memory in agent.list().memories))


def is_marked(path, text):
    return path.startswith("Diary/") or "private: true" in text or "#health" in text


class History:
    steps = STEPS

    def __init__(self, seed, folder):
        self.chance, self.folder, self.done = random.Random(seed), folder, Counter()
        self.written, self.erased, self.removed, self.private, self.released = (set() for _ in range(5))
        self.family = {}
        """Each sentence, with all that have shared a file or a name with it, as git would see it."""
        self.ever_private, self.copied, self.erased_blobs, self.uses = set(), set(), {}, 0
        self.vault = first = Vault(Vault.init(folder / "0").path)
        write(first, "memtool.yaml", SETTINGS)
        write(first, "Daily/about.txt.md", "One note for each day.\n")
        for _ in range(4):
            self.begin()
        self.note_families()
        self.remote = bare(folder / "remote")
        first.sync(self.remote)
        self.vaults = [first, *(clone(self.remote, folder / name) for name in "12")]

    def run(self, steps):
        for name in self.chance.choices(list(self.steps), list(self.steps.values()), k=steps):
            self.step(name, self.chance.choice(self.vaults))
        self.finish()

    def step(self, name, vault):
        self.vault = vault
        self.done[name] += 1
        getattr(self, name)()
        self.note_families()
        assert not (leaked := served_by(vault) & self.private - self.released), f"{name} leaked {leaked}"

    def keeping(self, act, *refusals):
        """Whatever memtool does or refuses, it loses nothing."""
        before, aside, result = in_commit(self.vault), set_aside(self.vault), None
        try:
            result = act()
        except MemtoolError as error:
            if not any(words in str(error) for words in refusals):
                raise
            self.done["refusals"] += 1
        assert not (lost := before - in_commit(self.vault) - self.erased), f"lost {lost}"
        for place in set_aside(self.vault).keys() - aside.keys():
            self.done["set aside"] += 1
            assert result is None or str(place) in " ".join(result.missing), f"{place} is not named"
        return result

    # What the model knows.

    def notes(self):
        found = (path for path in tree(self.vault.path) if path.endswith(".md") and "about" not in path)
        return sorted(path for path in found if not path.startswith(("charter", "proposals/", "register/")))

    def some_note(self):
        return self.chance.choice(notes) if (notes := self.notes()) else self.begin()

    def free_name(self, folders=FOLDERS):
        path = self.chance.choice(folders) + self.chance.choice(NAMES)
        while (self.vault.path / path).exists():
            path = path.replace(".md", f" {len(self.written)}b.md")
        return path

    def sentence(self, private):
        self.written.add(key := f"Entry {len(self.written)} tells")
        if private:
            self.private.add(key)
        return f"{key} of what happened today.\n"

    def note_families(self):
        notes, git_folder = self.notes(), self.vault.path
        asked = "".join(f"HEAD:{path}\n" for path in notes).encode()
        output = subprocess.check_output(["git", "cat-file", "--batch=\1"], cwd=git_folder, input=asked).decode()
        committed = re.split(r"(?m)^\x01\n|^HEAD:.* missing\n", output.replace("\1\n", "\n\1\n"))[1:]
        for path, earlier in zip(notes, committed, strict=True):
            if earlier.strip() and not sentences(earlier):
                # To git, a template that was saved over a note is an edit of that note.
                earlier = git(self.vault, "log", "-1", "-m", "-p", "--", path)
            original = git_folder / re.sub(r"\.conflict-\w+", "", path)
            text = read(self.vault, path) + earlier + (original.read_text() if original.exists() else "")
            together = sentences(text).union(*(self.family.get(sentence, ()) for sentence in sentences(text)))
            self.family |= dict.fromkeys(together, together)
            if is_marked(path, text) or path.startswith("Journal"):
                self.ever_private |= together

    def kin(self, found):
        return set().union(*(self.family.get(sentence, {sentence}) for sentence in found))

    # In an editor.

    def begin(self, template=None):
        path, template = self.free_name(), template or self.chance.choice(["", DAILY, DAILY, MEETING])
        if "Untitled" in path and self.chance.random() < 0.5:
            write(self.vault, path, self.chance.choice(["", template]))
            self.commit()
        way = self.chance.choice(["header", "tag", "", "", "", ""])
        text = "---\nprivate: true\n" + (template[4:] if template == MEETING else f"---\n{template}")
        text = text if way == "header" else template + "#health\n" * (way == "tag")
        write(self.vault, path, text + self.sentence(is_marked(path, text)))
        return path

    def append(self, path=None):
        text = read(self.vault, path := path or self.some_note())
        write(self.vault, path, text + self.sentence(is_marked(path, text)))

    def reword(self, path=None):
        text = read(self.vault, path := path or self.some_note())
        if lines := re.findall(r"Entry .*\n", text):
            self.removed |= sentences(line := self.chance.choice(lines))
            write(self.vault, path, text.replace(line, new := self.sentence(is_marked(path, text))))
            # A note that is withheld stays so, however much of it is reworded.
            if self.kin(sentences(line)) & self.ever_private:
                self.ever_private |= sentences(new)

    def rename(self):
        old, new = self.some_note(), self.free_name()
        write(self.vault, new, read(self.vault, old))
        (self.vault.path / old).unlink()
        self.chance.choice([self.append, self.reword, len, len])(new)

    def duplicate(self):
        text = read(self.vault, self.some_note())
        self.copied |= sentences(text)
        write(self.vault, path := self.free_name(), re.sub(r"(?m)^id: .*\n", "", text))
        self.chance.choice([self.append, self.reword, len])(path)

    def paste(self):
        lines, path = re.findall(r"Entry .*\n", read(self.vault, self.some_note()))[-1:], self.some_note()
        self.copied |= sentences("".join(lines))
        write(self.vault, path, read(self.vault, path) + "".join(lines))

    def delete(self):
        self.removed |= sentences(read(self.vault, path := self.some_note()))
        (self.vault.path / path).unlink()

    def next_day(self):
        self.delete()
        self.begin(DAILY)

    def rename_folder(self):
        with suppress(FileNotFoundError):
            (self.vault.path / "Diary").rename(self.vault.path / f"Journal {len(self.written)}-{self.done.total()}")

    def mark(self):
        write(self.vault, path := self.some_note(), read(self.vault, path) + "#health\n")

    def add_rule(self):
        write(self.vault, "charter.md", read(self.vault, "charter.md") + self.sentence(False))

    # With plain git.

    def commit(self):
        git(self.vault, "add", "-A")
        git(self.vault, "commit", "-q", "--allow-empty", "-m", "By hand")

    def stash(self):
        self.commit()
        self.append()
        self.note_families()
        served_by(self.vault)
        git(self.vault, "stash", "-q", "-u")

    def unstash(self):
        for stash in stashes(self.vault):
            added = re.findall(r"(?m)^\+(Entry .*\n)", git(self.vault, "stash", "show", "-p", "-u", stash) + "\n")
            self.copied |= sentences("".join(added))
            write(self.vault, f"Stash {stash[:8]}.md", "".join(added))
        git(self.vault, "stash", "clear")

    # With memtool.

    def remember(self):
        private = self.chance.random() < 0.4
        self.keeping(lambda: self.vault.remember(self.sentence(private), title="Same", private=private))

    def release(self):
        text = read(self.vault, path := self.some_note())
        if not is_marked(path, text.replace("private: true", "")):
            self.released |= sentences(text)
            self.keeping(lambda: self.vault.edit(path, header={"private": "false"}))

    def forget(self):
        self.removed |= sentences(read(self.vault, path := self.some_note()))
        self.keeping(lambda: self.vault.forget(path))

    def snapshot(self):
        self.keeping(self.vault.snapshot)

    def going_back(self, act):
        before = sentences(all_text(self.vault))
        recent = [change for change in self.vault.log(limit=6).entries if "memtool.yaml" not in change.paths]
        if recent:
            self.keeping(lambda: act(self.chance.choice(recent).id), "Nothing was changed")
        after = sentences(all_text(self.vault))
        self.removed |= before - after
        self.copied |= after - before

    def undo(self):
        self.going_back(self.vault.undo)

    def rollback(self):
        self.going_back(lambda name: self.vault.rollback(name, reason="a trial"))

    def correct(self):
        self.keeping(lambda: self.vault.correct(f"You guessed again. {self.sentence(False)}"))
        self.uses += self.vault.record([use("a", "b")]).uses

    def decide(self):
        for found in [proposal for proposal in self.vault.inbox().proposals if not proposal.problem][:1]:
            if self.chance.random() < 0.5:
                self.removed |= sentences("".join(line for line in found.diff.splitlines() if line.startswith("-")))
                self.keeping(lambda found=found: self.vault.accept(found.id))
            else:
                self.keeping(lambda found=found: self.vault.reject([found.id]))

    def erase(self):
        vault, path = self.vault, self.some_note()
        self.note_families()
        if (preview := self.keeping(lambda: vault.erase(path), "stash")) is None:
            self.unstash()
            return
        shown = "".join(
            read(vault, file)
            for file in preview.paths
            if file == path or ".conflict-" in file
            if (vault.path / file).exists()
        )
        own = self.kin(sentences(shown))
        if not hasattr(preview, "going"):
            # The first release names paths alone.
            shown += git(vault, "log", "--all", "-m", "-p", "--", *preview.paths)
        for doomed in getattr(preview, "going", ()):
            text = git(vault, "cat-file", "blob", doomed.blob) if doomed.date else ""
            self.erased_blobs[doomed.path, doomed.blob] = sentences(text)
            shown += text
        assert not own or not (unrelated := sentences(shown) - own), f"erasing {path} would take {unrelated}"
        self.erased |= sentences(shown)
        assert self.keeping(lambda: vault.erase(path, confirm=True)).paths == preview.paths
        self.done["erases"] += 1
        if self.chance.random() < 0.6:
            self.sync()

    def sync(self):
        if not self.keeping(lambda: self.vault.sync(publish_erase=True), "stash"):
            self.unstash()
            self.sync()

    def finish(self):
        for vault in self.vaults:
            self.step("unstash", vault)
        for vault in self.vaults * 4:
            self.step("sync", vault)
            if len({git(machine, "rev-parse", "HEAD") for machine in self.vaults}) == 1 and vault is self.vaults[-1]:
                break
        else:
            raise AssertionError("the clones do not converge")
        self.vaults.append(fresh := clone(self.remote, self.folder / "fresh"))
        assert all(tree(vault.path) == tree(fresh.path) for vault in self.vaults)
        text = "".join(data.decode() for path, data in tree(fresh.path).items() if not path.startswith("proposals/"))
        aside = "".join(text for vault in self.vaults for text in set_aside(vault).values())
        assert not (gone := self.written - self.removed - self.erased - sentences(text + aside)), f"in no file: {gone}"
        assert "<<<<<<<" not in text
        assert text.count('"tools": ["a", "b"]') == self.uses
        self.vault, served = fresh, served_by(fresh)
        assert not (leaked := served & self.private - self.released), f"a fresh clone leaked {leaked}"
        public = sentences("".join(read(fresh, path) for path in self.notes())) - self.kin(self.ever_private)
        self.done["needlessly withheld sentences"] = len(public - served)
        self.done["private sentences"], self.done["served sentences"] = len(self.private), len(served)
        for vault in self.vaults:
            reachable = git(vault, "rev-list", "--objects", "--all")
            for (path, blob), own in self.erased_blobs.items():
                assert not own or self.kin(own) & self.copied or f"{blob} {path}" not in reachable, f"{path} is back"
            vault.close()


def trial(seed, steps=24, kind=History):
    """What happened, counted. A history that fails is left on the disk."""
    folder = Path(tempfile.mkdtemp(prefix=f"history-{seed}-")).resolve()
    history = kind(seed, folder)
    try:
        history.run(steps)
    except Exception as error:
        raise AssertionError(f"seed {seed}, in {history.vault.path}: {error!r}") from error
    shutil.rmtree(folder)
    return history.done


def main(trial):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, GIT_CONFIG_GLOBAL=f"{home}/.gitconfig", GIT_CONFIG_NOSYSTEM="1", MEMTOOL_WATCH="0")
        write(Path(home), ".gitconfig", "[user]\nname = Trial\nemail = trial@example.invalid\n")
        total = Counter()
        for seed in range(int(sys.argv[1]), int(sys.argv[1]) + int(sys.argv[2])):
            try:
                total += trial(seed)
            except AssertionError as error:
                total["FAILED"] += 1
                sys.stdout.write(f"{error}\n")
                sys.stdout.flush()
        sys.stdout.write(f"{dict(total)}\n")
        sys.exit(bool(total["FAILED"]))


if __name__ == "__main__":
    main(trial)
