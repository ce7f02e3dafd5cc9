"""An imported CLAUDE.md or AGENTS.md: each of its points is offered for the charter, and none enters unasked."""

import re
from collections.abc import Iterator

from memtool.charter import promote
from memtool.inbox.findings import Finding
from memtool.inbox.inbox import Inbox
from memtool.inbox.survey import Survey
from memtool.markdown.blocks import blocks, without_fences
from memtool.search.catalog import Catalog
from memtool.store.documents import MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.text.encoding import one_line

KEY = "instructions"
_NOT_PROSE = re.compile(r"(?ms)<!--.*?-->|^(?:\||@\S+$)[^\n]*")
"""Comments, table rows and imports of other files."""
_LOOSE_ITEM = re.compile(r"(?m)^\s*(?:[-*+]|\d+[.)]) +")
"""To markdown, a list that is indented too far or begins with 2 is one paragraph."""


def rules_in(document: Document) -> list[str]:
    """List items and short paragraphs. A line that only introduces a list or code is none."""
    points = blocks(_NOT_PROSE.sub("\n", without_fences(document.body)))
    texts = (each.text for each in points if each.kind in ("item", "paragraph"))
    found = dict.fromkeys(one_line(part) for text in texts for part in _LOOSE_ITEM.split(text))
    return [each for each in found if " " in each and len(each) <= promote.LONGEST_RULE and each[-1] != ":"]


def _findings(catalog: Catalog) -> Iterator[Finding]:
    for entry in catalog.visible(Reader(), MEMORY_KINDS):
        if KEY in entry.facts:
            for rule in rules_in(catalog.store.read(entry.path)):
                why = "This stood in an agent's instructions. The charter is given to every session of every agent."
                yield promote.promotion(catalog, entry, rule, why, 0.7 if promote.rules_in(rule) else 0.6, entry.from_)


def points(survey: Survey) -> Iterator[Finding]:
    return _findings(survey.catalog)


def offer(inbox: Inbox) -> list[str]:
    missing = inbox.offer(list(_findings(inbox.index.catalog()))).missing
    return missing + (["`memtool prune` goes through all of them."] if missing else [])
