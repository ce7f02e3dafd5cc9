"""A year of work, made from the 120 transcripts: as many sessions as are asked for, and notes of real length.

Each copy has its own ids, time and project. A tenth of its longer words are swapped for others of the corpus, and at
least one in every line, so that hardly a passage occurs twice.
"""

import json
import random
import re
import tarfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

PROJECTS = ("cli", "shop", "api", "docs", "mobile")
_WORD = re.compile(r"\b[a-z]{5,}\b")
_SWAPPED = 0.1


class Year:
    def __init__(self, data: Path) -> None:
        with tarfile.open(data / "transcripts/claude-code.tar.xz") as archive:
            files = sorted((each for each in archive if each.name.endswith(".jsonl")), key=lambda each: each.name)
            self.sessions = [list(map(json.loads, archive.extractfile(each).read().splitlines())) for each in files]
        self.replies, self.prompts = (list(self._said_by(who)) for who in ("assistant", "user"))
        self.words = sorted(set(_WORD.findall(" ".join(self.replies))))
        self._written = 0
        self.chance, self.end = random.Random(0), datetime.now(UTC) - timedelta(days=2)

    def _said_by(self, who: str) -> Iterator[str]:
        for record in (each for session in self.sessions for each in session if each.get("type") == who):
            content = record["message"]["content"]
            blocks = [{"text": content}] if isinstance(content, str) else content
            yield from (each["text"] for each in blocks if each.get("text"))

    def questions(self) -> list[str]:
        return list(dict.fromkeys(each for each in self.prompts if 30 < len(each) < 200 and each[0].isalpha()))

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
            last = max(datetime.fromisoformat(each["timestamp"]) for each in records if "timestamp" in each)
            shift = self.end - timedelta(days=365 * (1 - n / size)) - last
            project = self.chance.choice(PROJECTS)
            lines = (json.dumps(self._copied(each, self._written + n, shift, project)) + "\n" for each in records)
            (folder / f"{n}.jsonl").write_text("".join(lines), encoding="utf-8")
        self._written += size

    def notes(self, size: int) -> dict[str, str]:
        """The agent's longer replies stand in for them: they have headings, lists, tables and code."""
        texts, found = [each for each in self.replies if 200 < len(each) < 3000], {}
        for n in range(size):
            day = self.end - timedelta(days=self.chance.randrange(365))
            found[f"memories/note-{n}.md"] = f"---\ndate: {day:%Y-%m-%d}\n---\n{self.varied(texts[n % len(texts)])}\n"
        return found
