"""A question's meaning, worked out on another core while the caller does the rest."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import TypeVar

from memtool.search.model import Floats, Integers, Model
from memtool.search.terms import chunks

T = TypeVar("T")


@cache
def _helper(_process: int) -> ThreadPoolExecutor:
    """One for each process, since a thread does not survive a fork."""
    return ThreadPoolExecutor(1)


def meanwhile(work: Callable[[], T]) -> Future[T]:
    """Start on another core some work that runs outside the interpreter's lock, as the model and numpy do."""
    begun = Event()

    def run() -> T:
        begun.set()
        return work()

    future = _helper(os.getpid()).submit(run)
    # It needs that lock to start.
    begun.wait()
    return future


class Meaning:
    def __init__(self, model: Model, question: str) -> None:
        self.model, self.question = model, question
        tokens, owners = model.tokens_of(chunks(question))
        self.tokens: Future[tuple[Floats, Integers]] = meanwhile(lambda: (model.run(tokens), owners))
