"""The person's questions against their memories: marking an answer, and measuring."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError, Problem
from memtool.search import questions
from memtool.search.catalog import SEARCHED_KINDS
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.store import guards
from memtool.store.adopt import QUESTIONS
from memtool.store.change import Change
from memtool.store.documents import Document
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.excerpts import one_line

if TYPE_CHECKING:
    from memtool.search.results import Evaluation


def helpful(index: Index, reader: Reader, ref: str, question: str) -> Receipt:
    """Note that a memory answers a question. Only `eval` reads that: a bonus would let one memory answer everything."""
    guards.require_text(question, "question")
    guards.require_no_secret(reader, question, "", False)
    text = one_line(question)
    with transaction(index.store) as current:
        entry = resolve(index.catalog(), reader, ref)
        if entry.kind not in SEARCHED_KINDS:
            raise MemtoolError("refused", f"Recall does not search {entry.path}.", "Name a memory.")
        data = questions.read_file(index.store)
        if any(old.text == text and {entry.id, entry.path} & set(old.answers) for old in questions.parse(data)):
            return Receipt()
        operation = Operation("helpful", reader.actor, f"Add a question that {entry.path} answers")
        new = questions.with_question(data, text, entry.id or entry.path)
        return current.apply(operation, [Change(QUESTIONS, data, new)])


def evaluate(index: Index, reader: Reader, sweep: bool) -> "Evaluation":
    from memtool.search import evaluation

    search = index.search()
    missing = []
    answers: dict[str, set[str]] = {}
    for question in questions.parse(questions.read_file(index.store)):
        for ref in question.answers:
            try:
                path = resolve(search.catalog, reader, ref).path
                answers.setdefault(question.text, set()).add(path)
            except MemtoolError as error:
                missing.append(f"{QUESTIONS}:{question.line}: {error.message} That answer was left out.")
    if not answers:
        message = " ".join([f"{QUESTIONS} has no question that a memory answers.", *missing[:3]])
        raise MemtoolError("refused", message, 'Add one: memtool helpful REF "your question"')
    search.index()
    cases = [evaluation.Case(text, frozenset(paths)) for text, paths in answers.items()]
    return evaluation.evaluate(search, reader, cases, sweep, missing + search.catalog.missing(reader))


def check_questions(store: Store, documents: list[Document]) -> Iterator[Problem]:
    try:
        listed = questions.parse(questions.read_file(store))
    except MemtoolError as error:
        yield error.as_problem(QUESTIONS)
        return
    names = {name for document in documents for name in (document.path, document.header.text("id"))}
    for question in listed:
        for ref in sorted(set(question.answers) - names):
            yield Problem(QUESTIONS, question.line, f"no memory has the id or path {ref}", "Correct or remove it.")
