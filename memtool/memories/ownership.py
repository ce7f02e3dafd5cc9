"""Which changes an agent may make to a memory by itself, and which wait for the person's yes."""

from memtool.history.one_file import changes_to
from memtool.store.documents import PERSON, Document
from memtool.store.operations import OUTSIDE
from memtool.store.reader import Reader
from memtool.store.store import Store


def needs_asking(store: Store, reader: Reader, document: Document, body_after: str) -> bool:
    """Whether the memory is another's, the person has vouched for it or built on it, or their line would change."""
    if reader.agent is None:
        return False
    is_shared = any(document.header.get(key) for key in ("verified", "merged", "supersedes", "superseded_by"))
    if document.by != reader.agent or is_shared:
        return True
    going = _lines(document.body) - _lines(body_after)
    return bool(going) and not going.isdisjoint(_lines_added_by_person(store, document.path))


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def _lines_added_by_person(store: Store, path: str) -> set[str]:
    """The lines that the person has written into a file since it was made, with `edit` or in an editor."""
    added = set[str]()
    for operation, patch in changes_to(store.git, path, "--patch", "--unified=0", "--no-color", "--no-textconv"):
        is_persons = operation.name == OUTSIDE or (operation.name, operation.actor) == ("edit", PERSON)
        if is_persons and "\nnew file mode" not in patch:
            added.update(line[1:].strip() for line in patch.split("\n") if line.startswith("+"))
    return added
