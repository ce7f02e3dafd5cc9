"""What an erase is aimed at: which versions of which files, and their words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from memtool.erase.lineage import Life, Lineage
from memtool.git.trees import Version
from memtool.markdown.sentences import QUOTATION, sentences
from memtool.privacy.notes import note_of
from memtool.search.entry import plain
from memtool.store.documents import Document, salvaged

_LEAST_WORDS = 4
"""A shorter run stands in other places by chance, unless it holds a long number."""


@dataclass
class Target:
    what: str
    """`memory`, `project` or `passage`."""
    live: list[str] = field(default_factory=list)
    """Files that exist and must go."""
    versions: list[Version] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    """Names are made from the text, so they go too: those that no other file has had."""
    words: list[str] = field(default_factory=list)
    """Runs of its words, in the form of `plain`."""
    hints: list[str] = field(default_factory=list)
    """Texts too short to be cut out elsewhere. Files that hold them are only named."""
    projects: list[str] = field(default_factory=list)
    """In lower case. A sync can bring the erases of several at once."""
    log: str = ""
    turns: list[int] = field(default_factory=list)
    whole_turns: bool = False
    origins: list[str] = field(default_factory=list)
    """The turns that it was taken from."""
    names: list[str] = field(default_factory=list)
    """Every path that it has had."""
    namesakes: list[str] = field(default_factory=list)
    """The paths of other files that end in one of `paths`."""
    lines: list[str] = field(default_factory=list)
    fingerprints: list[int] = field(default_factory=list)
    as_shown: dict[str, str] = field(default_factory=dict)
    """How each live file stood when the person confirmed."""
    facts: list[str] = field(default_factory=list)
    """Digests that name the facts which were read in it."""
    wordings: list[str] = field(default_factory=list)
    """Their matters, answers and quotations, in the form of `key_of_wording`."""
    cut_logs: list[str] = field(default_factory=list)
    """The logs that have a reading, and lose something that was said."""

    @property
    def stems(self) -> list[str]:
        return [PurePosixPath(path).stem for path in self.paths]

    def is_as_shown(self, version: Version) -> bool:
        """Whether a live file is still as it was when the person confirmed."""
        return self.as_shown.get(version.path) in (None, version.blob)

    def take_in(self, document: Document) -> None:
        """Add the text of one more version."""
        if document.kind == "session":
            return
        self.lines += (line.strip() for line in document.lines)
        if note := note_of(document.path, document.data):
            self.fingerprints += note.fingerprints
        if self.what != "memory":
            return
        for text in (document.body, document.header.text("title")):
            if runs := words_of(text):
                self.words += runs
            elif len(plain(text)) > 7:
                self.hints.append(plain(text))
        if re.fullmatch(r"sessions/.*#\d+", document.from_):
            self.origins.append(document.from_)

    def tidy(self) -> None:
        for listed in (self.lines, self.words, self.hints, self.origins, self.facts, self.wordings, self.cut_logs):
            listed[:] = sorted(set(listed))
        self.fingerprints = sorted(set(self.fingerprints))


def target_from(stored: dict[str, Any]) -> Target:
    fields: dict[str, Any] = stored | {"versions": [Version(*version) for version in stored["versions"]]}
    # An erase that release 0.2.0 left unfinished names one project.
    if project := fields.pop("project", ""):
        fields["projects"] = [project.casefold()]
    return Target(**fields)


def words_of(text: str) -> list[str]:
    """The lines, sentences and quotations of a text that are long enough to look for, in the form of `plain`."""
    lines = [re.sub(r"^[>\s]+", "", line) for line in text.split("\n")]
    pieces = [*lines, *(sentence.text for sentence in sentences("\n".join(lines))), *QUOTATION.findall(text)]
    return [run for run in map(plain, pieces) if run.count(" ") > _LEAST_WORDS or re.fullmatch(r" \S+ .*\d{3}.*", run)]


def target_of(lineage: Lineage, what: str, lives: list[Life], confirmed: Iterable[Version] | None = None) -> Target:
    """The target that takes all versions of these lives. Only the words of the `confirmed` ones count as erased."""
    going = set(lives)
    others = [life for life in lineage.lives if life not in going]
    # The very same bytes under the same name may be another file by now.
    staying = {version for life, version in lineage.standing.values() if life not in going}
    versions = list(dict.fromkeys(version for life in lives for version in life.versions))
    versions = [version for version in versions if version not in staying]
    names = {life.path for life in lives}
    paths = sorted(names - {life.path for life in others})
    target = Target(
        what,
        live=sorted(life.path for life in lives if lineage.is_standing(life)),
        versions=versions,
        ids=sorted(note_id for note_id in lineage.ids(*lives) if going.issuperset(lineage.with_id(note_id))),
        paths=paths,
        names=sorted(names),
        namesakes=sorted({life.path for life in others if life.path.endswith(tuple(paths))}),
    )
    for version, data in lineage.read(versions if confirmed is None else confirmed):
        if data is not None and (document := salvaged(version.path, data)):
            target.take_in(document)
    target.tidy()
    return target
