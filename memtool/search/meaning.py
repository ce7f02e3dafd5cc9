"""A question's meaning, worked out on another core while the caller does the rest."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from threading import Event

from memtool.search.model import Floats, Integers, Model
from memtool.search.terms import chunks

_START_SECONDS = 0.0003


@cache
def _helper(_process: int) -> ThreadPoolExecutor:
    """The thread that runs the model. There is one for each process, since a thread does not survive a fork."""
    return ThreadPoolExecutor(1)


class Meaning:
    def __init__(self, model: Model, question: str) -> None:
        tokens, owners = model.tokens_of(chunks(question))
        begun = Event()

        def run() -> tuple[Floats, Integers]:
            begun.set()
            return model.run(tokens), owners

        self.tokens: Future[tuple[Floats, Integers]] = _helper(os.getpid()).submit(run)
        # The model runs outside the interpreter's lock, but needs it to start. It may be busy with another question.
        begun.wait(_START_SECONDS)
