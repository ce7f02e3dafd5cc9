"""An erase clears away all that no branch reaches. What else that would take is set aside first."""

from collections import defaultdict
from collections.abc import Iterable, Set

from memtool.erase import rewrite
from memtool.erase.scrub import Scrubber, is_text
from memtool.git import trees
from memtool.git.run import Git, as_lines
from memtool.git.trees import Version
from memtool.history import past
from memtool.machine.files import is_markdown, is_reading
from memtool.store import aside
from memtool.store.documents import MEMORY_KINDS, Document, parsed
from memtool.store.operations import ERASURES
from memtool.store.settings import PROJECTS, TEAM_LINES
from memtool.store.store import Store
from memtool.store.uncommitted import as_text

_OF_THE_MNESTOME = ("mnestome/uses/", "mnestome/graph.", "mnestome/traces.", "mnestome/aged.")
_DERIVED = (f"{ERASURES}/", PROJECTS, TEAM_LINES, *_OF_THE_MNESTOME)
_ANY_SIZE = 1 << 62


def from_the_reflog(store: Store, git: Git, scrubber: Scrubber) -> None:
    """Set aside the text of commits that were amended or reset away, or that only another remote's ref reaches."""
    synced = rewrite.synced_ref(store)
    tips = [tip for name, tip in rewrite.refs(git).items() if name == synced or not name.startswith(rewrite.DROPPED)]
    stranded = git.run("rev-list", "--reflog", "--all", "--stdin", stdin=as_lines(f"^{tip}" for tip in tips))
    if stranded:
        lost = set(past.versions_in(git, "--no-walk", *stranded.decode().split())) - set(scrubber.target.versions)
        set_aside(store, git, scrubber, sorted(lost), set(past.versions_in(git, *tips)), set())


def _unerased_lines(
    store: Store, git: Git, scrubber: Scrubber, lost: list[Version], paths: set[str], seen: Set[Version]
) -> dict[str, dict[str, None]]:
    """The lines of these versions that were not erased, by file. A file that is not text is set aside whole."""
    lines: dict[str, dict[str, None]] = defaultdict(dict)
    for version, data in trees.contents(git, lost, _ANY_SIZE):
        document = parsed(version.path, data or b"") if is_text(version.path) else None
        is_a_note = is_markdown(version.path) and (document is None or document.kind in (*MEMORY_KINDS, "text"))
        # The erase took its words out of memtool's own files, and the person was shown that.
        if version in seen and not is_a_note:
            continue
        if document and not _is_made_again(document, paths):
            lines[version.path] |= dict.fromkeys(scrubber.rest_of(document))
        elif document is None and data:
            aside.keep(store, _name(scrubber, version.path), data)
    return lines


def set_aside(
    store: Store, git: Git, scrubber: Scrubber, lost: Iterable[Version], surviving: Set[Version], seen: Set[Version]
) -> None:
    """Set aside each line of `lost` that is neither erased nor in `surviving`. Whoever erased had `seen` too."""
    blobs, paths = {version.blob for version in surviving}, {version.path for version in surviving}
    lost = [version for version in lost if version.blob not in blobs and not version.path.startswith(_DERIVED)]
    # A reading holds quotations in part, which no search for sentences would cut.
    lost = [version for version in lost if not is_reading(version.path)]
    lines_by_path = _unerased_lines(store, git, scrubber, lost, paths, seen)
    wanted = {line.strip() for lines in lines_by_path.values() for line in lines}
    if not wanted:
        return
    scrubbed = (version for version in seen if version.path.startswith(("charter.", "register/", "sessions/")))
    for _, data in trees.contents(git, (version for version in (*surviving, *scrubbed) if is_text(version.path))):
        wanted.difference_update(line.strip() for line in as_text(data).splitlines())
    for path, lines in lines_by_path.items():
        if rest := "".join(f"{line}\n" for line in lines if line.strip() in wanted):
            aside.keep(store, _name(scrubber, path), rest.encode(errors="replace"))


def _name(scrubber: Scrubber, path: str) -> str:
    return f"{aside.ERASED}.md" if path in scrubber.target.names else scrubber.text(path)


def _is_made_again(document: Document, kept_paths: Set[str]) -> bool:
    if document.kind == "session":
        return document.path in kept_paths
    is_memtools = document.kind == "proposal" and (document.by == "memtool" or bool(document.header.get("decision")))
    return is_memtools or document.kind in ("ledger", "bookmark")
