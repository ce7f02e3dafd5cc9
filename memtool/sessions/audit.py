"""`check` for session logs: the seals, and history, which a recomputed seal cannot fool."""

from collections.abc import Iterator
from itertools import zip_longest

from memtool.errors import MemtoolError, Problem
from memtool.history import log
from memtool.store import journal, logs
from memtool.store.documents import Document
from memtool.store.operations import SYNC
from memtool.store.store import Store
from memtool.text.encoding import split_lines, with_line_end


def check_logs(store: Store, documents: list[Document]) -> Iterator[Problem]:
    try:
        captured = _last_captured(store)
    except MemtoolError:
        # Damaged history is reported on its own.
        captured = {}
    by_path = {document.path: document for document in documents}
    for path in sorted({*captured, *(document.path for document in documents if document.kind == "session")}):
        commit, document = captured.get(path), by_path.get(path)
        restore = f"Restore it with `git restore --source {commit[:10]} -- {path}`" if commit else ""
        if document is None:
            if not (store.root / path).exists():
                repair = f"{restore}; `memtool forget` removes a log on record."
                yield Problem(path, 1, "this session log was deleted outside memtool", repair, "damage")
            continue
        line = logs.first_broken(document)
        if commit and not line:
            line = _first_difference(store, commit, document)
        if line:
            remove = f"the whole log with `memtool forget {path}`."
            repair = f"{restore}, or remove {remove}" if commit else f"Remove {remove}"
            yield Problem(path, line, "this session log was altered after it was written", repair, "damage")


def _last_captured(store: Store) -> dict[str, str]:
    """Each log's latest capture commit, unless the person has since forgotten the log."""
    settled = {change.path for place in journal.waiting(store) for change in journal.load(place).changes}
    commits: dict[str, str] = {}
    # A merge shows only the logs that both machines extended.
    for entry in log.entries(store, "-c", "--", "sessions"):
        if entry.operation in ("capture", SYNC):
            commits |= {path: entry.commit for path in entry.paths if path not in settled}
        if entry.operation in ("capture", SYNC, "forget"):
            settled |= entry.paths.keys()
    return commits


def _first_difference(store: Store, commit: str, document: Document) -> int | None:
    """The number of the first line in which a log differs from its version in that commit."""
    captured = (store.git.contents(commit, [document.path])[document.path] or b"").decode(errors="replace")
    pairs = zip_longest(split_lines(with_line_end(captured)), split_lines(with_line_end(document.text)))
    return next((n for n, (then, now) in enumerate(pairs, 1) if then != now), None)
