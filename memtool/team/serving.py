"""Reading a project's shared file in place, and finding what it says on a question.

A repository can be a stranger's. So its items are only ever quoted, under the name that the file gives, as advice.
"""

import math
import os
from dataclasses import dataclass, field

from memtool.charter.team_checks import TEAM
from memtool.errors import MemtoolError, count
from memtool.machine.records import project_folders
from memtool.search.index import Index
from memtool.search.results import TeamItem
from memtool.search.terms import is_everyday, shared_terms, telling_words
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.team import choices
from memtool.team.file import NAME, Item, items_in, read_text
from memtool.team.written import written_to

_MOST_ITEMS = 2000
_MOST_FOUND = 3
_NEAR, _NEAR_WITH_WORDS = 0.5, 0.3
"""The cosine from which an item bears on a question: by itself, and when they share a telling word."""
_WORDS_ALONE = 2


@dataclass(frozen=True)
class TeamFile:
    items: list[TeamItem] = field(default_factory=list)
    """Empty unless the person has said yes."""
    missing: list[str] = field(default_factory=list)
    news: str = ""
    """What waits for the person."""


def _served(item: Item, project: str, folder: str) -> TeamItem:
    return TeamItem(
        id=item.seal,
        project=project,
        path=os.path.join(folder, NAME),
        line=item.lines.start + 1,
        kind=item.kind,
        matter=item.matter,
        text=item.wording.replace(f"**{item.matter}:**", f"{item.matter}:", 1),
        author=item.signed_by or None,
        day=item.day or None,
    )


def team_file(store: Store, project: str, folder: str = "") -> TeamFile:
    """The file in the checkout `folder`, or else in the project's checkout that was last known on this machine."""
    folders = project_folders(store.state)
    checkouts = (checkout for name in store.all_names(project) for checkout in folders.get(name, ()))
    folder = folder or next((checkout for checkout in checkouts if os.path.exists(os.path.join(checkout, NAME))), "")
    try:
        is_read = choices.is_read(store, project)
        if not folder or is_read is False:
            return TeamFile()
        text = read_text(folder)[1]
        items = written_to(store, project).others(items_in(text)) if text else []
    except MemtoolError as error:
        return TeamFile(missing=[f"The team's memory is not read. {error.message}"])
    if items and not is_read:
        return TeamFile(
            missing=[f"This project has a {NAME}, which the person has not agreed to (`memtool share`)."],
            news=f"this project's {NAME} has {count(len(items), 'point')}; to use them, run `memtool share`",
        )
    missing, news = [], ""
    if len(items) > _MOST_ITEMS:
        missing.append(f"Only the first {_MOST_ITEMS} points of {NAME} are read.")
    if is_read and choices.check_change(store, project, items):
        news = f"the checks in {NAME} differ from those that bind; to see how, run `memtool share`"
    return TeamFile([_served(item, project, folder) for item in items[:_MOST_ITEMS]], missing, news)


def items_for(store: Store, reader: Reader, missing: list[str]) -> list[TeamItem]:
    """The items that a reader is served: those of its project, and for the person those of every project."""
    projects = dict.fromkeys(store.present_name(name) or "" for name in store.local(TEAM))
    agreed = [project for project in projects if choices.is_read(store, project)]
    if reader.agent or reader.project:
        agreed = [project for project in agreed if project == reader.project]
    files = [team_file(store, project) for project in agreed]
    missing += [line for file in files for line in file.missing]
    return [item for file in files for item in file.items]


def bearing_on(
    index: Index, items: list[TeamItem], question: str, *, with_model: bool, unasked: bool
) -> list[TeamItem]:
    """The few items on a question, the best first. What nobody asked for must both be near and share a word."""
    if not items:
        return []
    sought = {term for term in telling_words(question) if not is_everyday(term)}
    shared = [len(shared_terms(sought, telling_words(item.text))) for item in items]
    vectors = index.text_vectors([], download=False) if with_model else None
    if vectors is None:
        fewest = _WORDS_ALONE if unasked else min(_WORDS_ALONE, len(sought))
        scores = [words if words >= fewest else 0 for words in shared]
    else:
        cosines = (vectors.of_texts([item.text for item in items]) @ vectors.model.meaning(question)).tolist()
        with_words, without_words = (_NEAR, math.inf) if unasked else (_NEAR_WITH_WORDS, _NEAR)
        bars = (with_words if words else without_words for words in shared)
        scores = [cosine if cosine >= bar else 0 for cosine, bar in zip(cosines, bars, strict=True)]
    best = sorted(range(len(items)), key=lambda n: -scores[n])[:_MOST_FOUND]
    return [items[n] for n in best if scores[n]]
