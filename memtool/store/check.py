"""`check`: reads the files themselves, never the index, and changes nothing."""

import re
import shlex
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from memtool.errors import MemtoolError, Problem, Unreadable, count
from memtool.machine import files, records
from memtool.store import aside, journal, logs, uncommitted
from memtool.store.documents import CHARTER, LOG_KINDS, MEMORY_KINDS, Document
from memtool.store.settings import SETTINGS, Settings
from memtool.store.store import Store
from memtool.text.encoding import readable
from memtool.text.names import unportable
from memtool.text.secrets import find_secrets

Checker: TypeAlias = Callable[[Store, list[Document]], Iterable[Problem]]


@dataclass(frozen=True)
class Checked:
    files: int
    problems: list[Problem]
    ok: bool
    """True when nothing is damaged. Untidiness leaves it true."""


def check(store: Store, checkers: Sequence[Checker]) -> Checked:
    """Every problem in the vault, also those that the features' `checkers` find."""
    try:
        settings = store.settings()
        problems = list(settings.problems)
    except MemtoolError as error:
        if error.code != "settings":
            raise
        settings = Settings()
        problems = [error.as_problem(SETTINGS)]
    if damaged := list(_records(store)):
        # The other checks read these records.
        return Checked(0, damaged, False)
    scan = store.scan(settings)
    documents = []
    for path in sorted(scan.stamps):
        try:
            if readable(path) != path:
                raise Unreadable("its name is not valid UTF-8", "Rename it.")
            if not settings.ignores(path):
                document = Document.parse(path, files.read_file(store.place(path))[0])
                if not settings.ignores(path, document.tags):
                    documents.append(document)
        except Unreadable as error:
            scan.skipped[path] = error
    for path, why in scan.skipped.items():
        is_link = (store.root / path).is_symlink()
        problems.append(Problem(path, 1, f"skipped: {why.reason}", why.repair, "untidy" if is_link else "damage"))
    problems += [problem for document in documents for problem in document.problems()]
    for checker in (_ids, _names, _secrets_in_logs, _repository, *checkers):
        problems += checker(store, documents)
    problems.sort(key=lambda problem: (problem.severity, problem.path, problem.line))
    return Checked(len(documents), problems, all(problem.severity != "damage" for problem in problems))


def _records(store: Store) -> Iterator[Problem]:
    for name in records.SHAPES:
        try:
            store.local(name)
        except MemtoolError as error:
            yield error.as_problem(f".git/memtool/{name}.json")


def _ids(_: Store, documents: list[Document]) -> Iterator[Problem]:
    first: dict[str, str] = {}
    for document in documents:
        field, name = document.header.find("id"), document.header.text("id")
        if not field or not name or document.kind not in MEMORY_KINDS:
            continue
        if first.setdefault(name, document.path) != document.path:
            message = f"the id {name} is also that of {first[name]}"
            yield Problem(document.path, field.start + 1, message, "Delete the `id` line in the copy.", "damage")


def _names(store: Store, documents: list[Document]) -> Iterator[Problem]:
    alike = defaultdict(list)
    for path in (document.path for document in documents if not store.is_read_only(document.path)):
        alike[unicodedata.normalize("NFC", path).casefold()].append(path)
        if reason := unportable(path):
            yield Problem(path, 1, reason, "Rename it before you sync to such a machine.")
    for first, *others in alike.values():
        for path in others:
            yield Problem(path, 1, f"macOS and Windows cannot tell it from {first}", "Rename one of them.")
    if CHARTER not in alike:
        yield Problem(CHARTER, 1, "the vault has no charter", "Create it, with the rules that must always hold.")


def _secrets_in_logs(store: Store, documents: list[Document]) -> Iterator[Problem]:
    """The secrets that an older release left in logs. They are no damage, since logs are served redacted."""
    for document in documents:
        if document.kind not in LOG_KINDS or store.is_read_only(document.path):
            continue
        secrets, named = list(find_secrets(_without_seals(document))), set[str]()
        turns = list(logs.turns(document)) if secrets else []
        for secret in secrets:
            is_in_a_turn = bool(turns) and turns[0].line <= secret.line
            ref = f"{document.path}#{logs.turn_at(turns, secret.line).number}" if is_in_a_turn else document.path
            if ref not in named:
                named.add(ref)
                message = f"this looks like {secret.kind}; agents get it redacted, but the file and its history hold it"
                repair = f"If it is a secret, change it, and erase it with `memtool forget {shlex.quote(ref)} --erase`."
                yield Problem(document.path, secret.line, message, repair)


def _without_seals(log: Document) -> str:
    """A log with its seals and headings blanked. They are half of it, and their digits are slow to rule out."""
    return re.sub(r"\n(?:## \d|<!-- ).*", "\n", log.text) if log.kind == "session" else log.text


def _repository(store: Store, _: list[Document]) -> Iterator[Problem]:
    try:
        yield from uncommitted.pending(store).held
        uncommitted.require_branch(store)
        store.git.run("fsck", "--no-dangling", "--no-progress", "--connectivity-only")
    except MemtoolError as error:
        yield error.as_problem(".git")
    if waiting := journal.waiting(store):
        repair = store.local("obstacle").get("why", "Any memtool command catches up; try `memtool status`.")
        yield Problem(".git", 1, f"{count(len(waiting), 'operation')} not committed yet", repair)
    for place in aside.waiting(store):
        path = f".git/memtool/{aside.FOLDER}/{place.name}"
        yield Problem(path, 1, "this text was set aside, and is in no commit", "Take what you need, then delete it.")
