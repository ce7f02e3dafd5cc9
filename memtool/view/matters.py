"""The readings as the page shows them: each matter's present fact, and the later word on what is outdated."""

from collections import defaultdict
from typing import Any

from memtool.errors import count
from memtool.readings.in_view import is_private, remark_on_unread
from memtool.readings.matters import Answer, Matters
from memtool.readings.serving import fields_of
from memtool.readings.shelf import Shelf, shelf_of
from memtool.search.index import Index
from memtool.search.quotations import Quotation
from memtool.store.reader import Reader
from memtool.text.secrets import redact_part

_MOST_MATTERS = 3000


def matters(index: Index, missing: list[str]) -> tuple[list[dict[str, Any]], dict[str, list[dict[str, Any]]]]:
    """The present facts, the newest first; and for each source's path, the later words on its outdated statements."""
    shelf, today = shelf_of(index), index.store.today().toordinal()
    all_matters, keys = Matters(shelf, Reader()), _keys(shelf)
    histories = [history for key in keys[:_MOST_MATTERS] for history in all_matters.histories(key, today)]
    facts, later = [], defaultdict[str, list[dict[str, Any]]](list)
    for history in sorted(histories, key=lambda history: -history.present.day):
        present = _shown(shelf, history.present)
        others = {"earlier": history.earlier, "beside": history.beside, "coming": history.coming}
        facts.append(
            present | {role: [_shown(shelf, answer) for answer in answers] for role, answers in others.items()}
        )
        for old in history.outdated:
            later[old.source.path].append(present | {"under": old.statement.line})
    if len(keys) > _MOST_MATTERS:
        missing.append(f"The facts leave out {count(len(keys) - _MOST_MATTERS, 'older matter')}; recall finds them.")
    unread = list(filter(shelf.is_unread, shelf.catalog.entries.values()))
    if remark := remark_on_unread(shelf, len(unread), sum(is_private(shelf, source) for source in unread)):
        missing.append(remark)
    return facts, later


def _keys(shelf: Shelf) -> list[str]:
    """First the matters that several sources speak to, and then the newest."""

    def worth(key: str) -> tuple[bool, int]:
        sources = [shelf.sources[entry.path] for entry in shelf.holders()[key] if entry.path in shelf.sources]
        return len(sources) > 1, max((source.day or source.changed for source in sources), default=0)

    return sorted(sorted(shelf.holders()), key=worth, reverse=True)


def _shown(shelf: Shelf, answer: Answer) -> dict[str, Any]:
    """An answer without its secrets. An older log may hold one, and a page gets passed around."""
    quote, turn = Quotation(**fields_of(shelf.catalog, Reader(), answer)), answer.statement.turn
    texts = {
        "text": quote.text,
        "above": quote.above,
        "matter": quote.matter,
        "says": quote.says,
        "origin": quote.origin,
    }
    shown = {key: redact_part(text, shelf.text_with_secrets(answer.source)) for key, text in texts.items()}
    return shown | {"path": f"{quote.path}#{turn.number}" if turn else quote.path, "readBy": quote.read_by}
