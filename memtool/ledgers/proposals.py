"""What ledgers bring to the inbox: a topic that was noticed, and what a removal would take out of a total."""

import os
import re

from memtool.errors import some
from memtool.inbox.findings import Finding, Kind, Kinds, outdated
from memtool.ledgers import commands, passes
from memtool.ledgers.book import FOLDER, books
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.text.excerpts import one_line


def _start(index: Index, finding: Finding) -> list[Change]:
    (path,), catalog = finding.refs, index.catalog()
    if not re.fullmatch(rf"{FOLDER}/[^/]+\.md", path) or os.path.lexists(index.store.root / path):
        raise outdated(f"{path} exists by now")
    book = commands.blank(catalog, path, finding.id, one_line(finding.details["topic"]), finding.details["tags"])
    return [Change(path, None, book.document.data)]


def _fill(index: Index) -> list[str]:
    started = [book.path for book in books(index.catalog()) if book.status == "proposed"]
    return passes.fill_as_asked(index, started).missing


def _of_format_one(_index: Index, _finding: Finding) -> list[Change]:
    raise outdated("`memtool ledger check` asks about a ledger's rows now")


def amounts_leaving(index: Index, changes: list[Change]) -> list[str]:
    """A sentence on the ledgers that these removals take rows from. A merge keeps the text, and takes none."""
    if any(change.after for change in changes):
        return []
    gone = {change.path for change in changes}
    losing = sorted(book.path for book in books(index.catalog()) if any(row.path in gone for row in book.rows))
    return [f"Its amounts leave {some(losing)}."] if losing else []


KINDS: Kinds = {
    "ledger": Kind("start", lambda finding: f"Starts {finding.refs[0]}, and fills it.", _start, after=_fill),
    "entry": Kind("count", lambda _: "", _of_format_one),
}
