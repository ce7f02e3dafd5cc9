"""A recall through the watcher, which spares the caller the index and the model."""

from memtool.search.results import Recalled
from memtool.store.reader import Reader
from memtool.text.data import to_data
from memtool.watch import client

_SECONDS = 20


def through_watcher(
    state: str, reader: Reader, question: str, limit: int | None, budget: int | None, deep: bool = False
) -> Recalled | None:
    """The watcher's answer. `None` unless there is one, and it gives a whole answer."""
    asked = {"question": question, "limit": limit, "budget": budget, "deep": deep}
    request = {"do": "recall", "reader": to_data(reader), **asked}
    reply = client.ask(state, request, _SECONDS) if client.is_allowed() else None
    return Recalled.from_data(reply) if reply and "hits" in reply else None
