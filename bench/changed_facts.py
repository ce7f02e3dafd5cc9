"""Whether recall and prune know what is true now, on the invented vaults in bench/invented/.

    python bench/changed_facts.py

Constants were chosen on half `a` of the questions. The targets are judged on half `b`.
"""

import json
import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import yaml
from common import sandbox, target

from memtool import Vault

INVENTED = Path(__file__).parent / "invented"
ASKED = "2026-12-01T20:00:00"
LEAST = {
    "changed: present value in the first hit or its later": 0.8,
    "unchanged: no needless later": 0.85,
    "prune: changes offered": 0.6,
    "prune: cards that are right": 0.7,
}
Figures = dict[tuple[str, str], list[bool]]


@dataclass(frozen=True)
class Built:
    vault: Vault
    paths: dict[str, str]
    """Each session's log."""
    questions: list[dict]

    def holds(self, label: dict, path: str, text: str) -> bool:
        return self.paths.get(label["in"], label["in"]) == path and label["quote"] in text

    def any_holds(self, labels: list[dict], *shown: tuple[str, str]) -> bool:
        return any(self.holds(label, *each) for label in labels for each in shown)


def vault_names() -> list[str]:
    return sorted(notes.parent.name for notes in INVENTED.glob("*/notes.txt"))


def _files(name: str) -> Iterator[tuple[str, str, str, str]]:
    """Each with its name, its time, a session's title, and its text."""
    parts = re.split(r"(?m)^==> (.+?) (2026-\S+) ?(.*) <==\n", (INVENTED / name / "notes.txt").read_text("utf-8"))
    return zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True)


def _conversation(name: str, time: str, title: str, text: str) -> dict:
    """As claude.ai exports it."""
    parts = re.split(r"(?m)^(person|agent): ", text)
    turns = [
        {"uuid": f"{name}-{n}", "sender": "human" if who == "person" else "assistant", "text": said.strip()}
        for n, (who, said) in enumerate(zip(parts[1::2], parts[2::2], strict=True))
    ]
    at = {"created_at": f"{time}:00Z"}
    return {"uuid": name, "name": title, **at, "chat_messages": [turn | at for turn in turns]}


def build(name: str, folder: Path) -> Built:
    """Each note is committed on the day on which it was written."""
    os.environ["MEMTOOL_NOW"] = "2026-08-31T09:00:00"
    Vault.init(folder)
    sessions = []
    for path, time, title, text in sorted(_files(name), key=lambda file: file[1]):
        if "T" in time:
            sessions.append(_conversation(path, time, title, text))
            continue
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text.strip() + "\n", encoding="utf-8")
        git = ["git", "-C", folder, "-c", "user.name=person", "-c", "user.email=person@example.invalid"]
        subprocess.run([*git, "add", path], check=True)
        subprocess.run([*git, "commit", "-q", "-m", "Write", f"--date={time}T12:00:00"], check=True)
    os.environ["MEMTOOL_NOW"] = ASKED
    export = folder.with_name(f"{folder.name}-export") / "conversations.json"
    export.parent.mkdir()
    export.write_text(json.dumps(sessions), encoding="utf-8")
    with Vault(folder) as vault:
        vault.import_from(export)
    return opened(name, folder)


def opened(name: str, folder: Path) -> Built:
    vault = Vault(folder)
    vault.index()
    logs = sorted(folder.glob("sessions/*/*/*.md"))
    names = [path for path, time, *_ in sorted(_files(name), key=lambda file: file[1]) if "T" in time]
    paths = {name: log.relative_to(folder).as_posix() for name, log in zip(names, logs, strict=True)}
    return Built(vault, paths, yaml.safe_load((INVENTED / name / "questions.yaml").read_text("utf-8")))


def verdicts(built: Built, asked: dict) -> Iterator[tuple[str, bool]]:
    found, kind = built.vault.recall(asked["question"]), asked["kind"]
    first = found.hits[0]
    own, later = (first.path, first.text), [(each.path, each.text) for each in first.later]
    yield ("unanswerable: weak", found.weak) if kind == "unanswerable" else ("answerable: not weak", not found.weak)
    if kind == "changed":
        yield "changed: present value in the first hit or its later", built.any_holds(asked["new"], own, *later)
        yield "changed: present value in the first hit", built.any_holds(asked["new"], own)
    elif kind == "whole":
        served = "\n".join(passage.text for passage in first.passages)
        yield (
            "whole: all of it in the first hit",
            all(built.holds(each, first.path, served) for each in asked["answer"]),
        )
    elif kind != "unanswerable":
        yield f"{kind}: answer in the first hit", built.any_holds(asked["answer"], own)
    if kind == "unchanged":
        yield "unchanged: no needless later", not later


def _covers(built: Built, asked: dict, card: object) -> bool:
    """The card changes a line that holds an outdated value, and rests on a statement of a later one."""
    lines = card.diff.split("\n")
    before = "\n".join(line[1:] for line in lines if line.startswith("-"))
    old, new = (built.vault.show(ref).text for ref in (card.refs[0], card.refs[-1]))
    if card.kind == "update":
        number = int(re.findall(rf"{re.escape(card.refs[-1])}:(\d+)", card.evidence[-1])[0])
        old, new = before, (built.vault.path / card.refs[-1]).read_text("utf-8").split("\n")[number - 1]
    is_old = built.any_holds(asked["old"], (card.refs[0], old))
    return is_old and built.any_holds(asked["new"] + asked["old"], (card.refs[-1], new))


def prune_verdicts(built: Built) -> Iterator[tuple[str, str, bool]]:
    """A card belongs to no question. In a vault with both halves, a right one counts in its own, wrong ones in turn."""
    cards = [each for each in built.vault.findings().proposals if each.kind in ("update", "supersede")]
    changed = [each for each in built.questions if each["kind"] == "changed"]
    for asked in changed:
        yield asked["half"], "prune: changes offered", any(_covers(built, asked, card) for card in cards)
    halves = sorted({each["half"] for each in changed})
    for n, card in enumerate(cards):
        right = [asked["half"] for asked in changed if _covers(built, asked, card)]
        yield right[0] if right else halves[n % len(halves)], "prune: cards that are right", bool(right)


def main() -> None:
    figures: Figures = defaultdict(list)
    with sandbox(needs_data=False) as (_, scratch):
        for name in vault_names():
            built = build(name, scratch / name)
            for asked in built.questions:
                for what, is_met in verdicts(built, asked):
                    figures[what, asked["half"]].append(is_met)
            for half, what, is_met in prune_verdicts(built):
                figures[what, half].append(is_met)
        for what in sorted({what for what, _ in figures}):
            worked_with, unseen = figures[what, "a"], figures[what, "b"]
            share = mean(unseen or [0])
            said = f"{what}: {sum(unseen)} of {len(unseen)} = {share:.0%}"
            said += f" (half a {sum(worked_with)} of {len(worked_with)})"
            if what in LEAST:
                target(f"{said} >= {LEAST[what]:.0%}", share >= LEAST[what])
            else:
                print(f"       {said}")


if __name__ == "__main__":
    main()
