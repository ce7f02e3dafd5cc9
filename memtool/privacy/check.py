"""What `check` says about rules that miss their notes, or only nearly meet them."""

import posixpath
from collections.abc import Collection, Iterator

from memtool.errors import MemtoolError, Problem, some
from memtool.store.documents import Document
from memtool.store.settings import SETTINGS, Rule
from memtool.store.store import Store


def dead_rules(rules: tuple[Rule, ...], paths: Collection[str]) -> Iterator[Problem]:
    """The rules whose folder has no note. A misspelt or renamed folder would leave its notes unprotected."""
    for rule in rules:
        if rule.folder and not rule.ignore and not any(map(rule.covers, paths)):
            message = f"the {'private ' if rule.private else ''}rule for the folder {rule.folder!r} covers no note"
            if near := sorted({posixpath.dirname(path) for path in paths if rule.may_mean(path)}):
                message += f"; it may mean {some(near)}"
            yield Problem(SETTINGS, 1, message, "Check its spelling; it is a path from the vault's top.")


def check_rules(store: Store, documents: list[Document]) -> Iterator[Problem]:
    try:
        rules = store.settings().rules
    except MemtoolError:
        return
    yield from dead_rules(rules, [document.path for document in documents])
    for rule in rules:
        if not (rule.tag and rule.private):
            continue
        for note in documents:
            if rule.nearly_covers(note.path, note.loose_tags) and not rule.covers(note.path, note.tags):
                message = f"it seems to have the private tag #{rule.tag}, so no agent sees this note"
                yield Problem(note.path, 1, message, f"Write the tag as #{rule.tag}, between spaces; or reword it.")
