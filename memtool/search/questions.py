"""`questions.yaml`: the person's own questions, with the memories that answer them."""

import re
from contextlib import suppress
from dataclasses import dataclass

from memtool.errors import MemtoolError, Unreadable
from memtool.machine import files
from memtool.markdown.splice import document_span
from memtool.markdown.yamltext import BadYaml, Loader, Value, dump, strings
from memtool.store.adopt import QUESTIONS
from memtool.store.store import Store
from memtool.text.encoding import decode, ended, line_end, readable, split_lines
from memtool.text.excerpts import one_line

_FORM = "Each entry is `- question: ...` and, below it, `answers: [an id or a path]`."


@dataclass(frozen=True)
class Question:
    text: str
    answers: list[str]
    line: int


def read_file(store: Store) -> bytes | None:
    try:
        return files.read_file(store.place(QUESTIONS))[0] if (store.root / QUESTIONS).exists() else None
    except Unreadable as error:
        raise _invalid(1, error.reason, error.repair) from None


def parse(data: bytes | None) -> list[Question]:
    loader = Loader()
    try:
        loaded = loader.load(readable(decode(data or b"")[0]))
    except BadYaml as error:
        raise _invalid(error.line, error.reason, f"Put text with `:` or `#` in quotes. {_FORM}") from None
    except Unreadable as error:
        raise _invalid(1, error.reason, error.repair) from None
    if isinstance(loaded, dict) and list(loaded) == ["questions"]:
        loaded = loaded["questions"]
    if not isinstance(loaded, list):
        if loaded:
            raise _invalid(1, "it is not a list of questions", _FORM)
        return []
    lines = loader.item_lines + [1] * len(loaded)
    return [_question(item, line) for item, line in zip(loaded, lines, strict=False) if item]


def _question(item: Value, line: int) -> Question:
    values = {key.lower().strip(): value for key, value in item.items()} if isinstance(item, dict) else {}
    text, answers = values.get("question"), strings(values.get("answers") or values.get("answer") or "")
    if not isinstance(text, str) or not text.strip() or not answers:
        raise _invalid(line, f"this entry has no {'answers' if text else 'question'}", _FORM)
    return Question(one_line(text), [answer.strip() for answer in answers], line)


def _invalid(line: int, reason: str, hint: str) -> MemtoolError:
    return MemtoolError("settings", f"{QUESTIONS}:{line}: {reason}.", hint, line=line, reason=reason)


def with_question(data: bytes | None, text: str, answer: str) -> bytes:
    """The file with one entry added at its end."""
    before = parse(data)
    old, encoding = decode(data or b"")
    lines, end = split_lines(old), line_end(old)
    at = document_span(lines)[1]
    margin = next((item[1] for line in lines if (item := re.match(r"( *)- ", line))), "")
    entry = f"{margin}- question: {dump(text)}{end}{margin}  answers: {dump([answer])}{end}"
    new = encoding.encode(ended("".join(lines[:at]), end) + entry + "".join(lines[at:]), QUESTIONS)
    with suppress(MemtoolError):
        if len(parse(new)) == len(before) + 1:
            return new
    raise _invalid(1, "an entry cannot be added to a list in brackets", _FORM)
