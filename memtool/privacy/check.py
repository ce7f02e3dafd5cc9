"""What `check` says about rules that miss their notes, or only nearly meet them."""

from collections.abc import Iterator

from memtool.privacy.rules import near_folders
from memtool.store.documents import Document
from memtool.store.errors import MemtoolError, Problem, some
from memtool.store.settings import SETTINGS, Rule
from memtool.store.store import Store

_SPELLING = "Check its spelling; it is a path from the vault's top."


def dead_rules(found: dict[Rule, list[str]]) -> Iterator[Problem]:
    for rule, near in found.items():
        message = f"the private rule for the folder {rule.folder!r} covers no note"
        if near:
            message += f"; it may mean {some(near)}, which no agent sees meanwhile"
        yield Problem(SETTINGS, 1, message, _SPELLING)


def check_rules(store: Store, documents: list[Document]) -> Iterator[Problem]:
    try:
        rules = store.settings().rules
    except MemtoolError:
        return
    yield from dead_rules(near_folders(rules, (document.path for document in documents)))
    for rule in rules:
        if rule.folder and not (rule.ignore or rule.private) and not any(rule.covers(each.path) for each in documents):
            yield Problem(SETTINGS, 1, f"the rule for the folder {rule.folder!r} covers no note", _SPELLING)
        for each in documents if rule.tag and rule.private else ():
            if rule.nearly_covers(each.path, each.loose_tags) and not rule.covers(each.path, each.tags):
                message = f"it seems to have the private tag #{rule.tag}, so no agent sees this note"
                yield Problem(each.path, 1, message, f"Write the tag as #{rule.tag}, between spaces; or reword it.")
