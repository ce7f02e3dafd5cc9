"""Vaults of different shapes, for timing.

Embedding the large ones would take hours, so there equally long passages share one vector. The index has its true size.
"""

import json
import random
import re
import shutil
import subprocess
import tarfile
import time
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import datasets

from memtool import Vault
from memtool.search.model import Model
from memtool.store.operations import Operation

PROJECTS = ("cli", "shop", "api", "docs", "mobile")
_WORD = re.compile(r"\b[a-z]{5,}\b")
_SWAPPED = 0.1


class Year:
    """A year of work, made from the 120 transcripts: sessions, notes of real length, and the person's prompts.

    Each copy has its own ids, time and project. A tenth of its longer words are swapped for others of the corpus, and
    at least one in every line, so that hardly a passage occurs twice.
    """

    def __init__(self, data: Path) -> None:
        with tarfile.open(data / "transcripts/claude-code.tar.xz") as archive:
            files = sorted((file for file in archive if file.name.endswith(".jsonl")), key=lambda file: file.name)
            self.sessions = [list(map(json.loads, archive.extractfile(file).read().splitlines())) for file in files]
        self.replies, self.prompts = (list(self._said_by(who)) for who in ("assistant", "user"))
        self.words = sorted(set(_WORD.findall(" ".join(self.replies))))
        self.chance, self.end = random.Random(0), datetime.now(UTC) - timedelta(days=2)

    def _said_by(self, who: str) -> Iterator[str]:
        for record in (record for session in self.sessions for record in session if record.get("type") == who):
            content = record["message"]["content"]
            blocks = [{"text": content}] if isinstance(content, str) else content
            yield from (block["text"] for block in blocks if block.get("text"))

    def questions(self) -> list[str]:
        return list(dict.fromkeys(text for text in self.prompts if 30 < len(text) < 200 and text[0].isalpha()))

    def varied(self, text: str) -> str:
        def other(word: re.Match) -> str:
            return self.chance.choice(self.words)

        def line(own: str) -> str:
            new = _WORD.sub(lambda word: other(word) if self.chance.random() < _SWAPPED else word[0], own)
            return new if new != own else _WORD.sub(other, own, count=1)

        # What the host wrote must still be known for that.
        return text if text.startswith(("<", "[")) else "\n".join(map(line, text.split("\n")))

    def _copied(self, record: dict, n: int, shift: timedelta, project: str) -> dict:
        text = re.sub(r'("(?:uuid|sessionId|id|tool_use_id)": ")', rf"\g<1>{n}-", json.dumps(record))
        copy = json.loads(text.replace("/cli", f"/{project}"))
        if "timestamp" in copy:
            copy["timestamp"] = (datetime.fromisoformat(copy["timestamp"]) + shift).isoformat()
        content = copy.get("message", {}).get("content")
        if isinstance(content, str):
            copy["message"]["content"] = self.varied(content)
        for block in content if isinstance(content, list) else ():
            if block.get("text"):
                block["text"] = self.varied(block["text"])
        return copy

    def write_sessions(self, folder: Path, size: int) -> None:
        folder.mkdir(parents=True)
        for n in range(size):
            records = self.sessions[n % len(self.sessions)]
            last = max(datetime.fromisoformat(record["timestamp"]) for record in records if "timestamp" in record)
            shift = self.end - timedelta(days=365 * (1 - n / size)) - last
            project = self.chance.choice(PROJECTS)
            lines = (json.dumps(self._copied(record, n, shift, project)) + "\n" for record in records)
            (folder / f"{n}.jsonl").write_text("".join(lines), encoding="utf-8")

    def notes(self, size: int) -> dict[str, str]:
        """The agent's longer replies stand in for them: they have headings, lists, tables and code."""
        texts, notes = [text for text in self.replies if 200 < len(text) < 3000], {}
        for n in range(size):
            day = self.end - timedelta(days=self.chance.randrange(365))
            notes[f"memories/note-{n}.md"] = f"---\ndate: {day:%Y-%m-%d}\n---\n{self.varied(texts[n % len(texts)])}\n"
        return notes


def git(folder: Path, *arguments: object, stdin: bytes = b"") -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, input=stdin, capture_output=True, check=True)


def _index_with_shared_vectors(folder: Path) -> None:
    embed, by_length = Model.passage, {}

    def shared(model: Model, text: str) -> object:
        return by_length.get(len(text)) or by_length.setdefault(len(text), embed(model, text))

    with patch.object(Model, "passage", shared), Vault(folder) as vault:
        vault.index()


def _texts(corpus: datasets.Corpus) -> list[str]:
    return [question for question, _ in corpus.questions]


# Each of the following builds a vault in `folder`, and gives questions to ask it.


def notes(data: Path, folder: Path) -> list[str]:
    """1,000 short notes."""
    corpus = datasets.many_notes(data, 1000)
    corpus.build(folder).close()
    return _texts(corpus)


def chats(data: Path, folder: Path, size: int = 20) -> list[str]:
    """The longest saved chats of LongMemEval, as notes."""
    haystacks = list(datasets.haystacks(data))
    texts = {path: text for haystack in haystacks for path, text in haystack.corpus.notes.items()}
    longest = sorted(texts, key=lambda path: -len(texts[path]))[:size]
    datasets.Corpus("chats", {path: texts[path] for path in longest}, []).build(folder).close()
    return [haystack.question for haystack in haystacks]


def transcripts(data: Path, folder: Path) -> list[str]:
    """The 120 real sessions."""
    with Vault(Vault.init(folder).path) as vault:
        vault.import_from(unpacked_transcripts(data, folder.parent))
        vault.index()
    return Year(data).questions()


def year(data: Path, folder: Path) -> list[str]:
    """2,500 sessions and 2,000 notes. The notes are embedded for real."""
    work, sessions = Year(data), folder.with_name("sessions")
    work.write_sessions(sessions, 2500)
    with datasets.Corpus("year", work.notes(2000), []).build(folder) as vault:
        vault.import_from(sessions)
    shutil.rmtree(sessions)
    _index_with_shared_vectors(folder)
    return work.questions()


def facts(data: Path, folder: Path) -> list[str]:
    """10,000 notes with five facts each. No model made these: a matter is a few words of its note."""
    corpus = datasets.many_notes(data, 10_000)
    corpus.write(folder)
    for path, text in corpus.notes.items():
        words = re.findall(r"[A-Za-z]+", text.rpartition("---\n")[2]) * 10
        listed = [{"quote": words[n], "matter": " ".join(words[n : n + 6]), "says": words[n]} for n in range(0, 20, 4)]
        reading = folder / f"readings/{path}.yaml"
        reading.parent.mkdir(parents=True, exist_ok=True)
        reading.write_text(f"source: {path}\nby: bench\nfacts: {json.dumps(listed)}\n", "utf-8")
    Vault.init(folder)
    _index_with_shared_vectors(folder)
    return _texts(corpus)


def commits(data: Path, folder: Path) -> list[str]:
    """2,000 notes after 20,000 commits. The objects are left loose, as single commits leave them."""
    corpus, stream, start = datasets.many_notes(data, 2000), [], int(time.time()) - 365 * 86400
    Vault.init(folder)
    for n, (path, text) in enumerate([*corpus.notes.items()] * 10):
        message = Operation("capture" if n % 2 else "edit", "person", f"Change {path}").message()
        text += f"Version {n}.\n"
        stream.append(f"commit refs/heads/main\ncommitter bench <bench@localhost> {start + 1500 * n} +0000\n")
        stream.append(f"data {len(message)}\n{message}" + ("" if n else "from refs/heads/main^0\n"))
        stream.append(f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n")
    git(folder, "-c", "fastimport.unpackLimit=200000", "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    _index_with_shared_vectors(folder)
    return _texts(corpus)


def many_notes(data: Path, folder: Path) -> list[str]:
    """100,000 short notes."""
    corpus = datasets.many_notes(data, 100_000)
    corpus.write(folder)
    Vault.init(folder)
    _index_with_shared_vectors(folder)
    return _texts(corpus)


def ten_years(data: Path, folder: Path) -> list[str]:
    """The year, with nine copies of its logs and their uses."""
    questions = year(data, folder)
    logs, uses = list(folder.glob("sessions/*/*/*.md")), list(folder.glob("mnestome/uses/*"))
    for copy in range(1, 10):

        def renamed(text: str, copy: int = copy) -> str:
            """With an earlier year in each date, and another key in each log's name."""
            text = re.sub(r"\b20\d\d(?=[-/]\d\d[-/]\d\d)", lambda number: str(int(number[0]) - copy), text)
            return re.sub(r"(?<=-[0-9a-f]{10})(?=\.md)", str(copy), text)

        for log in logs:
            place = folder / renamed(log.relative_to(folder).as_posix())
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(log, place)
        for file in uses:
            file.with_name(f"past{copy}{file.name}").write_text(renamed(file.read_text("utf-8")), "utf-8")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Add nine years")
    _index_with_shared_vectors(folder)
    return questions


def unpacked_transcripts(data: Path, scratch: Path) -> Path:
    with tarfile.open(data / "transcripts/claude-code.tar.xz") as archive:
        archive.extractall(scratch / "unpacked", filter="data")
    return scratch / "unpacked"


def write_large_export(data: Path, place: Path) -> None:
    """500 MB in ChatGPT's form. Nearly all is speech, which is the hard case: a real export is mostly metadata."""
    texts, chance, written, n = list(datasets.many_notes(data, 5000).notes.values()), random.Random(0), 0, 0
    archive = zipfile.ZipFile(place, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("conversations.json", "w", force_zip64=True) as file:
        while written < 500e6:
            nodes = {}
            for turn in range(40):
                message = {"author": {"role": ("user", "assistant")[turn % 2]}, "create_time": 1.7e9 + 900 * n + turn}
                message["content"] = {"content_type": "text", "parts": [" ".join(chance.sample(texts, 6))]}
                nodes[f"{n}-{turn}"] = {"parent": f"{n}-{turn - 1}", "message": message}
            record = {"conversation_id": str(n), "current_node": f"{n}-39", "mapping": nodes}
            written += file.write(f"{',' if n else '['}{json.dumps(record)}".encode())
            n += 1
        file.write(b"]")
