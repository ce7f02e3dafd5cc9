"""Public data sets as vaults with questions. The data folder is an argument; none of it is in this repository."""

import hashlib
import json
import lzma
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from memtool import Vault


@dataclass(frozen=True)
class Corpus:
    name: str
    notes: dict[str, str]
    questions: list[tuple[str, set[str]]]

    def write(self, folder: Path) -> None:
        for path, text in self.notes.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")

    def build(self, folder: Path) -> Vault:
        self.write(folder)
        Vault.init(folder)
        vault = Vault(folder)
        if missing := vault.index().missing:
            raise SystemExit(" ".join(missing))
        return vault


@dataclass(frozen=True)
class Conversation:
    """One LoCoMo conversation. Turns are named as the data names them: `D<session>:<turn>`."""

    name: str
    dates: dict[int, str]
    turns: dict[str, str]
    observations: list[tuple[int, str, set[str]]]
    questions: list[tuple[str, set[str]]]


def _turn_ids(evidence: object) -> set[str]:
    return set(re.findall(r"D\d+:\d+", str(evidence)))


def _session(turn: str) -> int:
    return int(turn[1:].partition(":")[0])


def _note(date: str, text: str, more: str = "") -> str:
    return f"---\ndate: {date}\n{more}---\n{text}\n"


def conversations(data: Path) -> Iterator[Conversation]:
    for file in sorted((data / "locomo").glob("*.json")):
        for sample in json.loads(file.read_text(encoding="utf-8")):
            talk = sample["conversation"]
            numbers = [int(key[8:]) for key in talk if re.fullmatch(r"session_\d+", key)]
            days = {n: talk[f"session_{n}_date_time"].partition(" on ")[2] for n in numbers}
            turns = {}
            for turn in (turn for n in numbers for turn in talk[f"session_{n}"]):
                caption = f" [{turn['blip_caption']}]" if turn.get("blip_caption") else ""
                turns[turn["dia_id"]] = " ".join(f"{turn['speaker']}: {turn['text']}{caption}".split())
            yield Conversation(
                name=sample["sample_id"],
                dates={n: datetime.strptime(day, "%d %B, %Y").date().isoformat() for n, day in days.items()},
                turns=turns,
                observations=[
                    (n, text, _turn_ids(cited))
                    for n in numbers
                    for said in sample["observation"].get(f"session_{n}_observation", {}).values()
                    for text, cited in said
                ],
                questions=[
                    (qa["question"], _turn_ids(qa["evidence"]))
                    for qa in sample["qa"]
                    if qa["category"] <= 4 and _turn_ids(qa.get("evidence"))
                ],
            )


def sessions(talk: Conversation) -> Corpus:
    """One file per session. Gold: the sessions that hold an evidence turn."""
    notes = {
        f"session-{n:02}.md": _note(date, "\n".join(line for turn, line in talk.turns.items() if _session(turn) == n))
        for n, date in talk.dates.items()
    }
    asked = [(text, {f"session-{_session(turn):02}.md" for turn in turns}) for text, turns in talk.questions]
    return Corpus(talk.name, notes, asked)


def _observed(talk: Conversation, turns: set[str]) -> set[str]:
    return {f"o{n}.md" for n, (_, _, cited) in enumerate(talk.observations) if cited & turns}


def observations(talk: Conversation) -> Corpus:
    """One note per observation. Gold: the notes that cite an evidence turn; a question with none is left out."""
    notes = {f"o{n}.md": _note(talk.dates[session], text) for n, (session, text, _) in enumerate(talk.observations)}
    asked = [(text, _observed(talk, turns)) for text, turns in talk.questions]
    return Corpus(talk.name, notes, [(text, gold) for text, gold in asked if gold])


def linked(talk: Conversation) -> Corpus:
    """One note per turn, and one per observation that cites its turns. Gold: evidence turns and their citers."""
    paths = {turn: f"t{n}.md" for n, turn in enumerate(talk.turns)}
    notes = {paths[turn]: _note(talk.dates[_session(turn)], line) for turn, line in talk.turns.items()}
    for n, (session, text, cited) in enumerate(talk.observations):
        cites = ", ".join(sorted(paths[turn] for turn in cited if turn in paths))
        notes[f"o{n}.md"] = _note(talk.dates[session], text, f"cites: [{cites}]\n")
    asked = [(text, _observed(talk, turns) | {paths[t] for t in turns if t in paths}) for text, turns in talk.questions]
    return Corpus(talk.name, notes, [(text, gold) for text, gold in asked if gold])


def longmemeval(data: Path) -> Corpus:
    """Every evidence turn of the multi-session and update questions, pooled in one vault."""
    paths: dict[str, str] = {}
    notes: dict[str, str] = {}

    def add(text: str, date: str) -> str:
        path = paths.setdefault(text, f"t{len(paths)}.md")
        notes.setdefault(path, _note(date[:10].replace("/", "-"), text))
        return path

    def rows(name: str) -> Iterator[dict]:
        return map(json.loads, (data / "longmemeval" / name).read_text(encoding="utf-8").splitlines())

    asked = [
        (row["question"], {add(turn["content"], s["date"]) for s in row["sessions"] for turn in s["turns"]})
        for row in rows("multi-session.jsonl")
    ]
    asked += [
        (row["question"], {add(row[age], row[f"{age}_date"]) for age in ("old", "new")})
        for row in rows("update-pairs.jsonl")
    ]
    return Corpus("longmemeval", notes, [(text, gold) for text, gold in asked if gold])


@dataclass(frozen=True)
class Haystack:
    """One question of LongMemEval-S with all its sessions."""

    corpus: Corpus
    kind: str
    """Its type in the data, or `unanswerable`."""
    asked: str
    latest: str
    """The last of the gold files."""
    half: str
    """`a` was there to work with, `b` only to report on."""
    answer: str
    evidence: list[str]
    """The turns that the data marks as holding the answer."""

    @property
    def question(self) -> str:
        return self.corpus.questions[0][0]


def haystacks(data: Path) -> Iterator[Haystack]:
    """Within each kind, in the order of their ids, the questions go to the two halves in turn."""
    with lzma.open(data / "longmemeval/haystacks.jsonl.xz", "rt", encoding="utf-8") as file:
        rows = sorted(map(json.loads, file), key=lambda row: row["id"])
    seen: dict[str, int] = {}
    for row in rows:
        notes, gold = {}, []
        for session in sorted(row["sessions"], key=lambda session: session["date"]):
            text = "\n\n".join(f"{turn['role']}: {turn['text']}" for turn in session["turns"])
            path = f"s{hashlib.sha256(text.encode()).hexdigest()[:8]}.md"
            notes[path] = _note(session["date"][:10].replace("/", "-"), text)
            gold += [path] if session["gold"] else []
        kind = row["type"] if row["answerable"] else "unanswerable"
        seen[kind] = seen.get(kind, 0) + 1
        corpus = Corpus(row["id"], notes, [(row["question"], set(gold))])
        yield Haystack(
            corpus=corpus,
            kind=kind,
            asked=row["asked"][:10].replace("/", "-"),
            latest="".join(gold[-1:]),
            half="ba"[seen[kind] % 2],
            answer=str(row["answer"]),
            evidence=[
                turn["text"] for session in row["sessions"] for turn in session["turns"] if turn.get("has_answer")
            ],
        )


def many_notes(data: Path, size: int) -> Corpus:
    """Notes of two random LoCoMo turns each, for timing. A running number makes every passage distinct."""
    talks = list(conversations(data))
    turns = [line for talk in talks for line in talk.turns.values()]
    dates = [date for talk in talks for date in talk.dates.values()]
    chance = random.Random(0)
    notes = {
        f"memories/note-{n}.md": _note(chance.choice(dates), "\n".join(f"{t} ({n})" for t in chance.sample(turns, 2)))
        for n in range(size)
    }
    questions = [(text, set[str]()) for talk in talks for text, _ in talk.questions]
    chance.shuffle(questions)
    return Corpus("many", notes, questions)
