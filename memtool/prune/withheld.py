"""Asking the person about notes that are withheld from agents."""

from collections import defaultdict
from collections.abc import Iterator

from memtool.errors import count
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.inbox.survey import Survey
from memtool.markdown.yamltext import as_bool
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.documents import Document
from memtool.store.rewriting import rewritten


def releasing(document: Document) -> bool | None:
    """The value of `private` that releases a note. It must be a change, so a `false` that is there already goes."""
    return None if as_bool(document.header.get("private")) is False else False


def withheld(survey: Survey) -> Iterator[Finding]:
    """One card for each folder, since it is mostly a whole folder that has moved."""
    catalog, folders = survey.catalog, defaultdict[str, list[str]](list)
    ignored = survey.store.git.all_ignored() if catalog.withheld else ()
    for path in catalog.withheld:
        entry = catalog.entries.get(path)
        if entry and entry.kind != "session" and not path.startswith(ignored) and not survey.store.is_read_only(path):
            folders[path.partition("/")[0]].append(path)
    for paths in folders.values():
        yield Finding(
            kind="release",
            refs=tuple(paths),
            why="No agent sees this, since the text was private or restricted until now.",
            evidence=tuple(f"{path}, from {catalog.withheld[path]}" for path in paths),
            fingerprints=tuple(fingerprint(path, catalog.entries[path].version) for path in paths),
            value=0.95,
            date=survey.today,
        )


def _release(index: Index, finding: Finding) -> list[Change]:
    catalog, changes = index.catalog(), []
    for path in finding.refs:
        document = catalog.store.read(path)
        if path not in catalog.withheld or fingerprint(path, document.version) not in finding.fingerprints:
            raise outdated(f"{path} has changed")
        changes.append(rewritten(document, document.text, {"private": releasing(document)}))
    return changes


def _effect(finding: Finding) -> str:
    return f"Lets agents read {count(len(finding.refs), 'note')}, whole. Say no to keep that from them."


RELEASE = Kind("release", _effect, _release, own_operation="release")
