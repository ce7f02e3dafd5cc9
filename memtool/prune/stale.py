"""Finding memories that may have stopped being true."""

import datetime
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from memtool.errors import some
from memtool.git.run import split_nul
from memtool.inbox.findings import MEMTOOL, Finding, Form, Kind, documents_of, outdated, removed, vouching
from memtool.inbox.survey import Survey
from memtool.machine.files import is_markdown
from memtool.markdown.sentences import cue, phrases, sentences
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.links import key_of_name, wikilinks
from memtool.search.named import GONE, Whereabouts
from memtool.search.periods import periods
from memtool.search.terms import phrase_terms
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.rewriting import rewritten
from memtool.text.dates import age

_PLANNED_NOTES = 8
"""With this many links to notes that do not exist, a vault is taken to plan notes by linking them."""
_SHORT = 150
"""In tokens. A longer memory says more than one dead name can spoil."""


class Links:
    """Which names in a memory lead nowhere."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.files = Whereabouts(catalog.store)

    @cached_property
    def names(self) -> set[str]:
        return {name for entry in self.catalog.entries.values() for name in entry.names.split("\n")}

    @cached_property
    def deleted(self) -> set[str]:
        git = self.catalog.store.git
        options = ("-z", "--diff-filter=D", "--no-renames", "--name-only", "--format=")
        listed = git.run("log", *options) if git.head() else b""
        return {path.strip() for path in split_nul(listed)}

    @cached_property
    def plans_notes(self) -> bool:
        """Whether links to notes that never existed are usual here, as they are in Obsidian."""
        entries = self.catalog.entries.values()
        linked = {name for entry in entries for name in entry.links.split("\n") if name[:1] == "n"}
        return (self.catalog.store.root / ".obsidian").is_dir() or len(linked - self.names) >= _PLANNED_NOTES

    def file_state(self, name: str, entry: Entry) -> str:
        """One of `there`, `gone` and `unknown`."""
        state = self.files.state(name, entry.path, entry.scope(self.catalog.settings).project)
        if state == "there":
            return state
        paths = {posixpath.normpath(posixpath.join(base, name)) for base in ("", posixpath.dirname(entry.path))}
        if is_markdown(name) and key_of_name(posixpath.basename(name)) in self.names and "/" not in name:
            return "there"
        return "gone" if state == "gone" or paths & self.deleted else state

    def dead_links(self, document: Document) -> list[str]:
        # In Logseq a page exists by being linked, and has a file only while something is written on it.
        if document.is_logseq_page or (self.catalog.store.root / "logseq/config.edn").exists():
            return []
        targets = (name for name in wikilinks(document.prose) if not re.search(r"\.(?!md$)\w{1,7}$", name))
        dead = [name for name in dict.fromkeys(targets) if key_of_name(name) not in self.names]
        if dead and self.plans_notes:
            deleted_notes = {key_of_name(posixpath.basename(path)) for path in self.deleted}
            dead = [name for name in dead if key_of_name(name) in deleted_notes]
        return [f"[[{name}]]" for name in dead if _marked(document.body, f"[[{name}]]") != document.body]

    def dead_citations(self, document: Document) -> list[str]:
        cited = (ref.partition("#")[0] for ref in document.listed("cites"))
        return [ref for ref in cited if not {key_of_name(ref, "p"), key_of_name(ref, "i")} & self.names]

    def dead(self, entry: Entry) -> tuple[list[str], list[str]]:
        """What is gone, and what merely cannot be found from here."""
        states = {name: self.file_state(name, entry) for name in entry.facts_of("files")}
        gone = [name for name, state in states.items() if state == "gone"]
        if entry.links and not self.names.issuperset(entry.links.split("\n")):
            document = self.catalog.store.read(entry.path)
            gone += self.dead_links(document) + self.dead_citations(document)
        return gone, [name for name, state in states.items() if state == "unknown"]


def _marked(text: str, name: str) -> str:
    """The text, with the mark for what is gone after each mention of a file or a `[[link]]`."""
    if name.startswith("[["):
        pattern = rf"\[\[(?:[^\[\]|#]*/)?{re.escape(name[2:-2])}(?:[|#^\\][^\[\]]*)?\]\]"
    else:
        spelt = re.escape(name).replace(r"\ ", "(?: |%20)")
        pattern = rf"\]\(<?{spelt}[^)\n]*\)|(?<![\w/.-])(?<!\]\(){spelt}(?![\w/])[`\"'”]?+"
    return re.sub(rf"(?>{pattern})(?!{re.escape(GONE)})", lambda mention: mention[0] + GONE, text)


def _promised(survey: Survey, entry: Entry) -> datetime.date | None:
    """The day on which a memory is due: its `due`, or else the last day that a short note names in a promise."""
    if entry.due or "done" in entry.facts or not entry.date or entry.tokens > _SHORT:
        return entry.due_date
    days = list[datetime.date]()
    for sentence in sentences(survey.read(entry).body):
        if cue("promises").search(sentence.text):
            days += (period.last for period in periods(sentence.text, entry.date, (entry.date.year,))[0])
    return max((day for day in days if day >= entry.date), default=None)


def _worth_asking(survey: Survey, entry: Entry, gone: list[str]) -> tuple[list[str], bool]:
    """The dead names that are worth a card, and whether the note stays if the card is accepted.

    Only a short note about a file goes with that file, and never a rule.
    """
    body = survey.read(entry).body if gone else ""
    marked = [name for name in gone if _marked(body, name) != body]
    if entry.tokens > _SHORT or (marked and all(name.startswith("[[") or is_markdown(name) for name in gone)):
        return marked, True
    if cue("rules").search(body):
        return [], False
    return gone, False


def _unchecked_since(entry: Entry, today: int, limit: float) -> datetime.date | None:
    verified = entry.facts.get("verified", 0)
    last = max(entry.day, verified)
    # What the person says about themselves changes more slowly than what was read or measured.
    is_due = today - last > limit * (2 if entry.source == "heard" else 1)
    can_be_checked = verified or (entry.day and entry.source not in ("unknown", "invented"))
    return datetime.date.fromordinal(last) if is_due and can_be_checked else None


def _of_its_source(entry: Entry, names: list[str]) -> list[str]:
    return [name for name in names if entry.from_.startswith(name) and entry.tokens <= _SHORT]


def stale(survey: Survey) -> Iterator[Finding]:
    links, today = Links(survey.catalog), survey.today.toordinal()
    limit = survey.catalog.settings.stale_after_days
    promising = survey.catalog.holding(form for phrase in phrases("promises") for form in phrase_terms(phrase))
    for entry in survey.memories:
        verified = entry.facts.get("verified", 0)
        due = _promised(survey, entry) if entry.row in promising and not verified else entry.due_date
        gone, unfound = links.dead(entry)
        gone, stays = _worth_asking(survey, entry, gone)
        if due and due < survey.today:
            why = f"This promise was due on {due}, {age(today - due.toordinal())}."
            yield _finding(survey, entry, why, 0.6 if entry.due else 0.45, {"due": str(entry.due_date)})
        elif gone and today - verified > limit:
            details = {"gone": gone, "verb": "mark"} if stays else {"gone": gone}
            why = f"It names what this machine does not have: {some(gone)}."
            yield _finding(survey, entry, why, 0.4 if stays else 0.55, details)
        elif since := _unchecked_since(entry, today, limit):
            why = f"Nothing has confirmed this since {since}, {age(today - since.toordinal())}."
            yield _finding(survey, entry, why, 0.3 if entry.by != PERSON else 0.2, {"since": str(since)})
        elif (unfound := _of_its_source(entry, unfound)) and not verified:
            why = f"{some(unfound)} is neither in the vault nor in a known project folder, so it cannot be checked."
            yield _finding(survey, entry, why, 0.1, {"unfound": unfound, "verb": "verify"})


def _finding(survey: Survey, entry: Entry, why: str, value: float, details: Mapping[str, object]) -> Finding:
    return replace(survey.finding("stale", [entry], why, value, details), details=details)


_DONE = Form("done", "o", "mark as done", "close")


def _plan_forgetting(index: Index, finding: Finding) -> list[Change]:
    catalog, details = index.catalog(), finding.details
    (document,) = documents_of(catalog, finding)
    entry = catalog.entries[document.path]
    if finding.by == MEMTOOL and document.verified and document.verified >= finding.date and "due" not in details:
        raise outdated(f"it was verified on {document.verified}")
    if details.get("due", str(document.due)) != str(document.due):
        raise outdated("its due date has changed")
    if details.get("form") == _DONE.name:
        today = index.store.today().isoformat()
        # A promise that only its words made gets a date too, since that is what makes it one.
        keys = {"done": today} if document.due else {"done": today, "due": today}
        return [rewritten(document, document.text, keys)]
    if document.done and "due" in details:
        raise outdated("it is done")
    if named := {*details.get("gone", ()), *details.get("unfound", ())}:
        gone, unfound = Links(catalog).dead(entry)
        if back := sorted(named - {*gone, *unfound}):
            raise outdated(f"{some(back)} is there again")
    # Without its successor, what it replaced would be served as true again.
    earlier = map(catalog.store.read, _superseded_by(catalog, [document.path]))
    return [removed(document), *map(removed, earlier)]


def _superseded_by(catalog: Catalog, paths: list[str]) -> list[str]:
    """What these superseded, and so on back."""
    earlier = [path for path, successor in catalog.successors().items() if successor.path in paths]
    return earlier + _superseded_by(catalog, earlier) if earlier else []


def _plan_stale(index: Index, finding: Finding) -> list[Change]:
    changes = _plan_forgetting(index, finding)
    if not finding.details.get("verb") or "form" in finding.details:
        return changes
    document = index.store.read(finding.refs[0])
    if "unfound" in finding.details:
        # That it cannot be checked is no reason to forget it.
        return [vouching(document, index.store.today())]
    top, body = "".join(document.lines[: document.header.body]), "".join(document.lines[document.header.body :])
    for name in finding.details["gone"]:
        body = _marked(body, name)
    return [rewritten(document, top + body)]


def _effect(finding: Finding) -> str:
    if finding.details.get("form") == _DONE.name:
        return f"Keeps {finding.refs[0]}, as a promise that is done."
    if "unfound" in finding.details:
        return f"Keeps {finding.refs[0]}, verified today on your word."
    if finding.details.get("verb"):
        return f'Keeps {finding.refs[0]}, and writes "{GONE.strip()}" after each such name.'
    return f"Forgets {finding.refs[0]}. History keeps the text."


STALE = Kind(
    "forget", _effect, _plan_stale, verifies=True, forms=lambda finding: [_DONE] if "due" in finding.details else []
)
FORGET = Kind("forget", _effect, _plan_forgetting)
