"""Building the invented vaults of bench/invented/, each note on its day."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from memtool import Vault

INVENTED = Path(__file__).parent / "invented"
ASKED = "2026-12-01T20:00:00"


@dataclass(frozen=True)
class Built:
    vault: Vault
    paths: dict[str, str]
    """Each session's log."""
    questions: list[dict]

    def holds(self, label: dict, path: str, text: str) -> bool:
        return self.paths.get(label["in"], label["in"]) == path and label["quote"] in text

    def any_holds(self, labels: list[dict], *shown: tuple[str, str]) -> bool:
        return any(self.holds(label, *place) for label in labels for place in shown)


def _files(name: str) -> Iterator[tuple[str, str, str, str]]:
    """Each with its name, its time, a session's title, and its text."""
    parts = re.split(r"(?m)^==> (.+?) (2026-\S+) ?(.*) <==\n", (INVENTED / name / "notes.txt").read_text("utf-8"))
    return zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True)


def size_of(name: str) -> int:
    """The characters of a vault's notes and conversations, without their names."""
    return sum(len(text.strip()) for *_, text in _files(name))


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
    os.environ["MEMTOOL_NOW"] = "2026-05-31T09:00:00"
    Vault.init(folder)
    git = ["git", "-C", folder]
    subprocess.run([*git, "config", "user.name", "Invented"], check=True)
    subprocess.run([*git, "config", "user.email", "person@example.invalid"], check=True)
    sessions = []
    for path, time, title, text in sorted(_files(name), key=lambda file: file[1]):
        if "T" in time:
            sessions.append(_conversation(path, time, title, text))
            continue
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text.strip() + "\n", encoding="utf-8")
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
    lists = sorted((INVENTED / name).glob("*questions.yaml"), reverse=True)
    return Built(vault, paths, [asked for file in lists for asked in yaml.safe_load(file.read_text("utf-8"))])
