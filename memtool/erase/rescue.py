"""An erase clears away all that no branch reaches. What else that would take is set aside first."""

from collections import defaultdict
from collections.abc import Iterable, Set

from memtool.erase import rewrite
from memtool.erase.scrub import Scrubber, is_text
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history import past
from memtool.machine.files import is_markdown, is_reading
from memtool.store import aside
from memtool.store.documents import MEMORY_KINDS, Document, parsed
from memtool.store.operations import ERASURES
from memtool.store.settings import PROJECTS
from memtool.store.store import Store
from memtool.store.uncommitted import as_text

_DERIVED = (f"{ERASURES}/", "mnestome/uses/", "mnestome/graph.", "mnestome/traces.", "mnestome/aged.", PROJECTS)
_ANY_SIZE = 1 << 62


def versions_in(git: Git, *selection: str) -> dict[Version, None]:
    return dict.fromkeys(each for commit in past.commits(git, *selection) for each in commit.versions)


def from_the_reflog(store: Store, git: Git, scrubber: Scrubber) -> None:
    """Commits that were amended or reset away, or that only the ref of another remote reaches."""
    synced = rewrite.synced_ref(store)
    kept = [tip for name, tip in rewrite.refs(git).items() if name == synced or not name.startswith(rewrite.DROPPED)]
    others = "".join(f"^{tip}\n" for tip in kept).encode()
    if stranded := git.run("rev-list", "--reflog", "--all", "--stdin", stdin=others).decode().split():
        lost = versions_in(git, "--no-walk", *stranded).keys() - set(scrubber.target.versions)
        set_aside(store, git, scrubber, sorted(lost), versions_in(git, *kept).keys(), set())


def _unerased_lines(
    store: Store, git: Git, scrubber: Scrubber, lost: list[Version], paths: set[str], seen: Set[Version]
) -> dict[str, dict[str, None]]:
    """By file. One that is not text is set aside whole."""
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
    store: Store, git: Git, scrubber: Scrubber, lost: Iterable[Version], kept: Set[Version], seen: Set[Version]
) -> None:
    """Each line of the lost versions that is neither erased nor kept. `seen` are those that whoever erased had too."""
    blobs, paths = {each.blob for each in kept}, {each.path for each in kept}
    lost = [each for each in lost if each.blob not in blobs and not each.path.startswith(_DERIVED)]
    # A reading holds quotations in part, which no search for sentences would cut.
    lost = [version for version in lost if not is_reading(version.path)]
    lines = _unerased_lines(store, git, scrubber, lost, paths, seen)
    wanted = {line.strip() for own in lines.values() for line in own}
    others = [*kept, *(each for each in seen if each.path.startswith(("charter.", "register/", "sessions/")))]
    for _, data in trees.contents(git, (each for each in others if is_text(each.path))) if wanted else ():
        wanted.difference_update(line.strip() for line in as_text(data).splitlines())
    for path, own in lines.items():
        if rest := "".join(f"{line}\n" for line in own if line.strip() in wanted):
            aside.keep(store, _name(scrubber, path), rest.encode(errors="replace"))


def _name(scrubber: Scrubber, path: str) -> str:
    return f"{aside.ERASED}.md" if path in scrubber.target.names else scrubber.text(path)


def _is_made_again(document: Document, kept_paths: Set[str]) -> bool:
    if document.kind == "session":
        return document.path in kept_paths
    is_memtools = document.kind == "proposal" and (document.by == "memtool" or bool(document.header.get("decision")))
    return is_memtools or document.kind in ("ledger", "bookmark")
