"""The text that an agent gets for a question, from memtool and from its peers, and what stands in it."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from datasets import Corpus, Haystack

from memtool.agents.door import Door
from memtool.search.results import DEFAULT_BUDGET
from memtool.text.encoding import tokens_in
from memtool.text.language import languages

Replier = Callable[[str], str]


def memtool(vault: Path) -> Replier:
    """The MCP server's own call, without the pipe."""
    door = Door(str(vault), "claude-code", "", False)

    def ask(question: str) -> str:
        reply, has_failed = door.call("recall", {"question": question})
        if has_failed:
            raise SystemExit(reply.text)
        return reply.text

    return ask


def filled(corpus: Corpus, passages: Iterable[tuple[str, str]]) -> str:
    """A reply of memtool's default budget from ranked passages, by file and with its date. No JSON is counted."""
    by_file, room = dict[str, list[str]](), DEFAULT_BUDGET
    for path, text in passages:
        name = Path(path).name
        heading = [] if name in by_file else [f"{name} [{corpus.notes[name].splitlines()[1]}]"]
        lines = [*heading, *(f"> {line}" for line in text.splitlines())]
        if (size := tokens_in("\n".join(lines)) + 1) <= room:
            by_file.setdefault(name, []).extend(lines)
            room -= size
    return "\n".join(line for lines in by_file.values() for line in lines)


def fts5(corpus: Corpus) -> Replier:
    """SQLite's keyword search, on lines: a turn of LoCoMo, or a paragraph of LongMemEval."""
    sql = sqlite3.connect(":memory:")
    sql.execute("CREATE VIRTUAL TABLE lines USING fts5(path UNINDEXED, text, tokenize = porter)")
    lines = ((path, line) for path, note in corpus.notes.items() for line in note.splitlines()[3:] if line.strip())
    sql.executemany("INSERT INTO lines VALUES (?, ?)", lines)

    def ask(question: str) -> str:
        query = " OR ".join(f'"{word}"' for word in _words(question) - languages()[0].stop_words) or '""'
        return filled(corpus, sql.execute("SELECT * FROM lines WHERE lines MATCH ? ORDER BY rank LIMIT 200", (query,)))

    return ask


@contextmanager
def peer(kind: type, corpus: Corpus, folder: Path) -> Iterator[Replier]:
    """`kind` is one of the peers in tools.py."""
    (tool := kind(folder, corpus)).index()
    with tool.serving() as search:

        def ask(question: str) -> str:
            search(question, **tool.many)
            return filled(corpus, tool.passages(tool.result))

        yield ask


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def holds(reply: str, texts: Iterable[str]) -> bool:
    """Whether each of the texts is quoted in full, whatever its white space."""
    quoted = "".join("".join(line[1:].split()) for line in reply.splitlines() if line.startswith(">"))
    return all("".join(text.split()) in quoted for text in texts)


def answering_sentences(haystack: Haystack) -> list[str]:
    """Of each turn that holds the answer, the sentence with most of the answer's words, then of the question's."""
    answer, question = (_words(text) - languages()[0].stop_words for text in (haystack.answer, haystack.question))

    def overlap(sentence: str) -> tuple[int, int]:
        return len(_words(sentence) & answer), len(_words(sentence) & question)

    return [max(re.split(r"(?<=[.!?])\s+|\n", turn), key=overlap) for turn in haystack.evidence]
