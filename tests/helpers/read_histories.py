"""The random histories of three clones, each of which has a drafter that lies. All text is invented.

Besides what `histories.py` holds to:
3. No sentence that a clone keeps from agents, and no wording of one, reaches an agent or the drafter there.
4. Once no version of a sentence is left in a clone, no quotation or wording of it is left there either.

`python tests/helpers/read_histories.py FIRST COUNT`
"""

import re
import shlex
import sys

import histories
import liar
from histories import STEPS, History, is_marked, sentences, served_by
from liar import traced
from machines import all_objects, all_text
from support import read, tree, write

from memtool import Reader, Vault
from memtool.readings.consent import set_drafter
from memtool.readings.matters import Matters
from memtool.readings.shelf import shelf_of
from memtool.search.index import Index
from memtool.store.store import Store


def facts_served_by(vault):
    """Every fact that an agent could be served, and the answer to one question."""
    index = Index(Store(vault.path), None)
    matters = Matters(shelf_of(index), Reader("helper"))
    facts = [answer.fact for key in matters.shelf.holders() for answer in matters.answers(key)]
    index.close()
    with Vault(vault.path, reader=Reader("helper")) as agent:
        return facts, repr(agent.recall(" ".join(liar.TOPICS)).facts)


class ReadHistory(History):
    steps = STEPS | {"consolidate": 12, "mark": 4, "forget": 2, "undo": 3, "veto": 3, "instruct": 1}

    def __init__(self, seed, folder):
        super().__init__(seed, folder)
        self.were_private = {vault.path: set() for vault in self.vaults}
        self.prompts = folder / "prompts"
        self.prompts.mkdir()
        for vault in self.vaults:
            command = shlex.join([sys.executable, "-S", liar.__file__, str(self.prompts)])
            set_drafter(Store(vault.path), command, None)
        self.step("consolidate", self.vaults[0])
        for vault in self.vaults:
            self.step("sync", vault)

    def hidden(self):
        """What stands in notes that agents are not served, or stood in a private note until it was removed."""
        vault, served = self.vault, served_by(self.vault)
        texts = {path: read(vault, path) for path in self.notes()}
        marked = sentences("".join(text for path, text in texts.items() if is_marked(path, text)))
        self.were_private[vault.path] = (self.were_private[vault.path] | marked) - served
        return (self.were_private[vault.path] | sentences("".join(texts.values()))) - served

    def step(self, name, vault):
        super().step(name, vault)
        facts, answer = facts_served_by(vault)
        assert not (leaked := traced(f"{facts} {answer}") & self.hidden()), f"{name} leaked the wording of {leaked}"
        assert "Invented" not in all_text(vault)
        self.done["served facts"] += len(facts)
        if name in ("erase", "sync"):
            self.require_no_residue()

    def require_no_residue(self):
        vault = self.vault
        places = (place for place in vault.path.rglob("*") if place.is_file() and "unsynced" not in place.parts)
        files = "".join(place.read_bytes().decode(errors="replace") for place in places if "objects" not in place.parts)
        everything = all_objects(vault) + files
        assert not (left := traced(everything) - sentences(everything)), f"the wording of {left} is left"
        assert not re.search("zq.+qz", "".join(histories.set_aside(vault).values()))

    def consolidate(self):
        hidden, done = self.hidden(), self.keeping(self.vault.consolidate).readings
        assert not done.failed, done.missing
        self.done["facts"] += done.facts
        for place in self.prompts.iterdir():
            assert not (given := traced(place.read_text()) & hidden), f"the drafter was given {given}"
            place.unlink()

    def veto(self):
        paths = sorted(path for path in tree(self.vault.path) if path.startswith("readings/"))
        for path in self.chance.sample(paths, min(len(paths), 1)):
            write(self.vault, path, re.sub(r"(?m)^  - quote: .*\n(?:    .*\n)*", "", read(self.vault, path), count=1))

    def instruct(self):
        write(self.vault, path := self.some_note(), read(self.vault, path) + liar.ORDER + "\n")
        self.append(path)

    def finish(self):
        super().finish()
        assert not [path for path in tree(self.vault.path) if re.fullmatch(r"readings/.*md\.conflict.*", path)]


def trial(seed, steps=30):
    return histories.trial(seed, steps, ReadHistory)


if __name__ == "__main__":
    histories.main(trial)
