"""What an erase does to memtool's own files, past and present, and what it leaves alone."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from memtool.erase import limits, present, readings
from memtool.erase.choice import Candidate, Choice, Going
from memtool.erase.scrub import DERIVED_FROM_USES, Scrubber, is_text
from memtool.errors import MemtoolError, Unreadable, some
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history import past
from memtool.machine.files import is_markdown, is_reading, readings_in
from memtool.machine.state import names_in
from memtool.readings.file import source_of
from memtool.search.index import Index
from memtool.store.adopt import QUESTIONS
from memtool.store.change import Change
from memtool.store.documents import parsed
from memtool.store.operations import USES
from memtool.store.settings import PROJECTS, SETTINGS, TEAM_LINES
from memtool.store.transaction import Receipt
from memtool.store.uncommitted import MAX_COMMITTED
from memtool.text.secrets import redact


@dataclass(frozen=True, kw_only=True)
class Erased(Receipt):
    erased: bool
    """False for a preview, which changes nothing."""
    what: str
    """`memory`, `project` or `passage`."""
    paths: list[str]
    """Files that go, under every name that they have had."""
    going: list[Going]
    """Each of their versions."""
    candidates: list[Candidate]
    version: str
    """Give a preview's to the erase, which then refuses if anything else would go."""
    scrubbed: list[str]
    """memtool's own files from which it is taken out, or which go with it."""
    readings: list[str]
    """The files with what a model found in it, which go too."""
    reworded: list[str]
    """Sources whose facts lose their matter and wording, in every version, until they are read again."""
    words: list[str]
    """In a preview: what is cut out of those files."""
    versions: int
    commits: int
    """Those whose files or message change. Every later commit gets a new hash."""
    stays: list[str]
    """Other places that repeat its words or name, and are left alone."""
    remotes: dict[str, str] = field(default_factory=dict)


class Plan:
    def __init__(self, index: Index, git: Git, choice: Choice) -> None:
        self.store, self.git, self.choice, self.target = index.store, git, choice, choice.target
        self.scrubber = Scrubber(self.target)
        self.history = [commit for commit in choice.commits if commit.author]
        self.versions = past.versions(self.history)
        self.doomed = set(filter(present.is_in_git, self.target.versions))
        self.others = [version for version in self.versions if is_text(version.path) and version not in self.doomed]
        self.stays = set(self.target.origins)
        use_logs = [f"{USES}/{name}" for name in names_in(self.store.root / USES)]
        self._brief_scrubber(use_logs)
        reading_paths = readings_in(self.store.root)
        readings.note_facts(self.target, git, self.others, self._on_disk(reading_paths), self.scrubber.file)
        handled = {
            *index.catalog().entries,
            *reading_paths,
            SETTINGS,
            PROJECTS,
            TEAM_LINES,
            QUESTIONS,
            *use_logs,
            *DERIVED_FROM_USES,
        }
        self.working = list(self._working(sorted(handled - set(self.target.live))))
        self.stays.update(limits.strays(self.store, self.scrubber, {*handled, *self.target.live}))
        self._note_other_names()

    def _brief_scrubber(self, use_logs: list[str]) -> None:
        """Tell the scrubber the register's titles, and whether any use changes."""
        scrubber = self.scrubber
        scrubber.note_titles(self._read([version for version in self.others if version.path.startswith("register/")]))
        # It must see every log, since it notes which tools are still used.
        for version, data in self._read([version for version in self.others if version.path in use_logs]):
            if scrubber.file(version.path, data) != data:
                scrubber.touches_uses = True

    def _note_other_names(self) -> None:
        """Note the same bytes under a name that is not a note's, as before it was renamed from .txt."""
        if not self.target.words and not self.target.hints:
            return
        doomed_blobs = {version.blob for version in self.doomed}
        for path, blob in self.versions:
            if blob in doomed_blobs and not is_markdown(path) and path not in self.stays:
                self.stays.add(f"{path} (in history)")

    def _read(self, versions: list[Version]) -> Iterator[tuple[Version, bytes]]:
        contents = trees.contents(self.git, versions, MAX_COMMITTED)
        return ((version, data) for version, data in contents if data is not None)

    def _on_disk(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        for path in paths:
            with suppress(Unreadable, MemtoolError):
                yield path, self.store.read_bytes(path)

    def _working(self, paths: list[str]) -> Iterator[Change]:
        """The changes that take the target out of these working files."""
        for path, data in self._on_disk(paths):
            left = data if self.store.is_read_only(path) else self.scrubber.file(path, data)
            if path in self.scrubber.renamed:
                yield from (Change(path, data, None), Change(self.scrubber.renamed[path], None, left))
            elif left != data:
                yield Change(path, data, left)
            self._note_repeats(path, left, path)

    def _note_repeats(self, path: str, data: bytes | None, label: str) -> None:
        if data and (document := parsed(path, data)) and self.scrubber.repeats(document):
            self.stays.add(label)

    def replacements(self, write: bool) -> dict[Version, str | None]:
        """Each version that changes, with the blob that takes its place."""
        replaced: dict[Version, str | None] = dict.fromkeys(self.doomed)
        for version, data in self._read(self.others):
            left = self.scrubber.file(version.path, data)
            if left is None:
                replaced[version] = None
            elif left != data or version.path in self.scrubber.renamed:
                replaced[version] = trees.write(self.git, version.path, left).id if write else ""
            if version.path not in self.stays:
                self._note_repeats(version.path, left, f"{version.path} (in history)")
        return replaced

    def for_filter(self, replaced: dict[Version, str | None]) -> dict[str, Any]:
        """The plan that `filter_repo` carries out."""
        messages = {}
        for commit in self.history:
            gone = [replaced.get(old, "") is None or old.path in self.scrubber.renamed for old in commit.versions]
            message = self.scrubber.message(commit.message, gone)
            if message != commit.message:
                messages[commit.hash] = message
        listed = self.git.text(
            "for-each-ref", "--format=%(refname:lstrip=2)%00%(objecttype)%00%(contents)%01", "refs/tags"
        )
        tags = (record.strip("\n").split("\0") for record in listed.split("\1") if record.strip())
        return {
            "blobs": [[*version, blob] for version, blob in replaced.items()],
            "renamed": self.scrubber.renamed,
            "messages": messages,
            "tags": {name: self.scrubber.text(text) + "\n" for name, kind, text in tags if kind == "tag"},
        }

    def report(self, replaced: dict[Version, str | None], erased: bool) -> Erased:
        paths = sorted({*self.target.live, *(version.path for version in self.target.versions)})
        touched = {*(change.path for change in self.working if change.before), *(version.path for version in replaced)}
        reworded = self.scrubber.readings.reworded
        messages = self.for_filter(replaced)["messages"]
        with_replaced = {commit.hash for commit in self.history if replaced.keys() & set(commit.versions)}
        urls = (line.split() for line in self.git.text("remote", "-v").splitlines())
        remotes = {words[0]: redact(words[1]) for words in urls if len(words) > 1}
        in_remotes = f"the {'remotes' if len(remotes) > 1 else 'remote'} {some(list(remotes))}, " if remotes else ""
        missing = [f"Only this repository is erased. The text stays in {in_remotes}any other clone, and any backup."]
        if remotes:
            missing.append(
                "`memtool sync --publish-erase` takes it to them. Do not `git pull`, which would bring it back."
            )
        return Erased(
            erased=erased,
            what=self.target.what,
            paths=paths,
            going=[replace(going, text="") if erased else going for going in self.choice.going],
            candidates=self.choice.candidates,
            version=self.choice.version,
            scrubbed=sorted(path for path in touched - set(paths) if not is_reading(path)),
            readings=sorted(path for path in touched if is_reading(path) and source_of(path) not in reworded),
            reworded=sorted(reworded),
            words=[] if erased else sorted(self.scrubber.cut),
            versions=len(self.choice.going or self.doomed or replaced),
            commits=len(with_replaced | messages.keys()),
            stays=sorted(self.stays),
            remotes=remotes,
            missing=missing + limits.out_of_reach(self.store, self.git, self.target),
        )
