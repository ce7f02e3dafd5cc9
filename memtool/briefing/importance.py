"""Which memories a session should hear of first. It is told from their form, since nobody has asked anything yet."""

import math
import posixpath
import re
from collections import Counter

from memtool.markdown.sentences import cue
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.terms import phrase_terms

_DATED = re.compile(r"\d{4}[-_.]?\d\d")
_AMOUNT = re.compile(r"[$€£¥₹] ?\d|\d ?(?:[$€£]|[A-Z]{3}\b)|\d[.,]\d\d\b")
_SCRAP = 12
_MOST_LINKS = 8


def by_importance(catalog: Catalog, entries: list[Entry], project: str | None) -> list[Entry]:
    """The entries, the most important first.

    Each further note of a folder counts for less, so that a hundred receipts cannot push out the one runbook.
    """
    naming = catalog.holding(phrase_terms(project)) if project else set()
    linked = Counter(link for entry in entries if entry.links for link in set(entry.links.split("\n")))
    today = catalog.store.today().toordinal()

    def worth(entry: Entry) -> float:
        name = posixpath.basename(entry.path).removesuffix(".md")
        is_dated = bool(_DATED.match(name))
        links = sum(linked[link] for link in entry.names.split("\n")) if linked else 0
        signs = (
            (bool(project and entry.scope(catalog.settings).project), 5),
            (entry.row in naming, 2),
            (any(cue("about_the_person").fullmatch(re.sub("[-_]", " ", text)) for text in (name, entry.title)), 5),
            (entry.kind in ("reflection", "text"), 1),
            (bool(entry.subject) and not is_dated, 1),
            (entry.tokens > 100 and not is_dated, 1),
            (entry.tokens < _SCRAP and not entry.id, -1),
            (is_dated, -2),
            (bool(_AMOUNT.search(entry.title)), -2),
        )
        age = today - (entry.day or entry.changed or today)
        fresh = math.pow(0.5, max(age, 0) / 90)
        return sum(points for holds, points in signs if holds) + math.log2(1 + min(links, _MOST_LINKS)) / 2 + fresh

    per_folder, ranked = Counter[str](), []
    for score, entry in sorted(((worth(entry), entry) for entry in entries), key=lambda pair: (-pair[0], pair[1].path)):
        folder = posixpath.dirname(entry.path)
        ranked.append((score - math.log2(1 + per_folder[folder]) / 2, entry))
        per_folder[folder] += 1
    return [entry for _, entry in sorted(ranked, key=lambda pair: -pair[0])]
