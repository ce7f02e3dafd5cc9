"""`import`: one operation that adds files of its own, however large the origin."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from memtool import capture
from memtool.charter import imported, points
from memtool.erase.scrub import ERASED
from memtool.errors import MemtoolError, count
from memtool.exchange.destinations import Excluded, Placing, portable
from memtool.exchange.formats import records_in
from memtool.exchange.origins import members_of
from memtool.exchange.records import IncomingNote
from memtool.exchange.stores import FOLDER, note_of
from memtool.hosts.conversation import Conversation, Skipped, Utterance
from memtool.inbox.inbox import Inbox
from memtool.markdown.properties import TOML_FENCE
from memtool.markdown.splice import set_key
from memtool.markdown.yamltext import Writable
from memtool.mnestome import derived, log_uses
from memtool.readings.consent import end_backlog
from memtool.readings.running import OPENING
from memtool.search.entry import text_key
from memtool.search.index import Index
from memtool.sessions import spool, spooled
from memtool.sessions.private_words import PrivateWords, without_spans
from memtool.sessions.turns import MAX_TURN, as_logged, printable
from memtool.store import guards, logs
from memtool.store.bulk import Staging, staging
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.logs import Turn
from memtool.store.operations import IMPORT, USES, Operation
from memtool.store.reader import NO_PROJECT
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt
from memtool.text.excerpts import one_line
from memtool.text.names import id_from
from memtool.text.remarks import PROGRAM
from memtool.text.secrets import redact

_PART_BYTES = 1024 * 1024
_EXAMPLES = 3
_KNOWN = "it is in the vault already"
_WAS_OFF = "memtool or its capture was off for that session"


@dataclass(frozen=True)
class Omitted:
    why: str
    count: int
    examples: list[str]


@dataclass(frozen=True, kw_only=True)
class Imported(Receipt):
    dry_run: bool
    formats: list[str]
    memories: int
    sessions: int
    turns: int
    uses: int
    proposals: int
    """Rules for the charter."""
    skipped: list[Omitted]


class _Import:
    def __init__(self, index: Index, staged: Staging, dry_run: bool) -> None:
        self.index, self.store, self.staged = index, index.store, staged
        self.placing = Placing(index.store, dry_run)
        self.counts, self.formats = Counter[str](), dict[str, None]()
        self.skipped, self.examples = Counter[str](), defaultdict[str, list[str]](list)
        self.damage: list[str] = []
        self._events: set[str] = set()
        self._uses = bytearray()
        self._with_private_words: set[str] = set()
        """The ids of such sessions, of those read so far."""

    def take(self, record: IncomingNote | Conversation | Skipped) -> None:
        if isinstance(record, Skipped):
            self.skipped[record.why] += 1
            if record.is_damage and len(self.damage) < 10:
                self.damage.append(record.what)
            if record.what and record.what not in (shown := self.examples[record.why]) and len(shown) < _EXAMPLES:
                shown.append(printable(redact(record.what)))
            return
        self.formats[record.format] = None
        try:
            self._note(record) if isinstance(record, IncomingNote) else self._conversation(record)
        except Excluded as excluded:
            self.take(Skipped(excluded.args[0], getattr(record, "path", "").removeprefix(f"{FOLDER}/")))
        except MemtoolError as error:
            if error.code in ("git", "disk", "settings"):
                raise
            self.take(Skipped("a file that cannot be read", f"{getattr(record, 'path', '')}: {error.message}"))

    @cached_property
    def _memories(self) -> set[object]:
        """Ids, and for those that may have none, the name with the text."""
        entries = [each for each in self.index.catalog(logs=False).entries.values() if each.kind in MEMORY_KINDS]
        merged = (name for each in entries for name in each.facts_of("merged"))
        texts = ((Path(each.path).stem, each.text_key, each.project, each.day) for each in entries)
        return {*merged, *texts, *(each.id for each in entries)}

    def _note(self, note: IncomingNote) -> None:
        # What is retold from a session outside any project stays there, as its log does.
        named = (self.placing.project(folder) or (NO_PROJECT if note.sessions else "") for folder in note.folders)
        projects = list(dict.fromkeys(filter(None, named)))
        self._require_open_sessions(note)
        path = portable(redact(note.path))
        text = redact(printable(note.text))
        given = guards.require_readable(path, text.encode())
        if given.kind not in MEMORY_KINDS or path.count("/") >= 20:
            path = f"{FOLDER}/{note.format}/{given.name}.md"
        keys = dict(note.keys)
        if projects and not given.project:
            keys["project"] = projects[0] if len(projects) == 1 else list[Writable](projects)
        keys |= {points.KEY: True} if note.is_instructions else {}
        # The copy is no page of a site, and what memtool notes about it must be read by every release.
        text = f"---\n---\n{text}" if text.lstrip().startswith(TOML_FENCE) else text
        for key, value in keys.items():
            text = set_key(text, key, redact(value) if isinstance(value, str) else value, path)
        document = guards.require_readable(path, text.encode())
        day, content = document.date.toordinal() if document.date else 0, (given.name, given.text, document.project)
        derived = id_from(hashlib.sha256(repr(content).encode()).digest())
        # Another tool's id may repeat or mean something else, so only memtool's own is kept.
        own_id = (given.header.text("id") if given.source != "unknown" else "") or derived
        if not document.body.strip() and not given.header.fields:
            raise Excluded("it is empty")
        if not self._memories.isdisjoint([own_id, (given.name, text_key(document.body), document.project, day)]):
            raise Excluded(_KNOWN)
        if given.header.text("id") not in ("", own_id):
            text = set_key(text, "original_id", given.header.text("id"), path)
        path = self.placing.free(path, id_from(hashlib.sha256(own_id.encode()).digest()))
        self.placing.require_welcome(path, own_id)
        text = text if own_id == given.header.text("id") else set_key(text, "id", own_id, path)
        self.staged.add(path, guards.require_readable(path, text.encode()).data)
        self._memories.add(own_id)
        self.counts["memories"] += 1
        for point in points.points_in(document) if note.is_instructions else ():
            if point.why_not:
                self.take(Skipped(f"a point that stays in its note and is not offered as a rule: {point.why_not}"))
            self.counts["rules"] += not point.why_not
        self.counts["redacted"] += "[redacted: " in text and "[redacted: " not in note.text

    def _require_open_sessions(self, note: IncomingNote) -> None:
        """Raises Excluded for what a host has made from a session that is kept out, in whole or in part."""
        for session in note.sessions:
            if spool.was_unlogged(str(self.store.state), note.format, session):
                raise Excluded(_WAS_OFF)
            if session in self._with_private_words:
                raise Excluded("it may retell the private words of a session")
            for folder in note.folders:
                self.placing.require_welcome(self.placing.hooks_key(folder, session))
            self.placing.require_welcome(_import_key(note.format, session))

    @cached_property
    def _logs(self) -> dict[str, list[str]]:
        """By their names, since reading them all would cost as much as the import."""
        found = defaultdict[str, list[str]](list)
        for place in sorted(self.store.root.glob("sessions/**/*.md")):
            found[spooled.key_in(place.name)].append(place.relative_to(self.store.root).as_posix())
        return found

    def _new_turns(self, found: Conversation, key: str, began: datetime) -> list[Turn]:
        """A resumed session repeats the turns of the one before, and a later export those of an earlier one."""
        earlier = [self.store.read(path) for path in self._logs.get(key, ())]
        known = [turn for log in earlier for turn in logs.turns(log)]
        self._events.update(turn.event for turn in known)
        logged = self._logs.get(self.placing.hooks_key(found.folder, found.id))
        standing = [said for said in found.turns if not said.is_taken_back]
        wanted = self._missed_by_hooks(standing, logged) if logged else set(standing)
        last = {(turn.time, _comparable(turn.text)) for turn in known if turn.time == known[-1].time}
        # A call's key is made from its redacted line, so it changes when a release redacts more.
        calls = {(turn.time, _comparable(turn.text.partition("\n")[0])) for turn in known if turn.who == logs.TOOL}
        turns, time, cut = list[Turn](), began, 0
        for n, said in enumerate(found.turns):
            # Releases differ in what they keep of how a call ended, and agree on its first line.
            opening = said.text.partition("\n")[0] if said.who == logs.TOOL else said.text
            # They differ in whom they take a prompt to be from, too.
            who = PERSON if said.who == PROGRAM else said.who
            time, event = said.time or time, spool.key_of(f"{said.event or (key, n)} {who} {opening[:200]}")
            # Without an id a turn is known by its place, which shifts when a release reads more or less of a file.
            is_by_place = not said.event and said.time and known
            is_old = is_by_place and (time < known[-1].time or (time, _comparable(said.text)) in last)
            if "[redacted: " in opening and (time.replace(microsecond=0), _comparable(opening)) in calls:
                continue
            if said in wanted and event not in self._events and not is_old:
                self._events.add(event)
                text = "\n".join(line.rstrip() for line in as_logged(said.text).split("\n"))
                turns.append(Turn(0, said.who, time, text, event))
                cut += len(said.text) > MAX_TURN
        if all(turn.who in logs.NOT_SPEECH for turn in turns):
            raise Excluded(_KNOWN if len(turns) < len(standing) else "it is empty")
        self.counts["cut"] += cut
        if left_out := len(standing) - len(turns):
            self.skipped["a turn that is in the vault already, or that the hooks left out"] += left_out
        return [*turns, Turn(0, logs.END, time, "imported", spool.key_of(f"{key} {len(found.turns)}"))]

    def _missed_by_hooks(self, turns: list[Utterance], logged: list[str]) -> set[Utterance]:
        """Only what followed a prompt that they logged: the person may have paused them for the rest, or forgotten it.

        Hooks give their turns other ids, so the words must tell what their logs lack.
        """
        known = [turn for path in logged for turn in logs.turns(self.store.read(path))]
        prompts = Counter(_comparable(turn.text) for turn in known if turn.speaker in (PERSON, PROGRAM))
        words, missed, was_logged = " ".join(_comparable(turn.text) for turn in known), set(), False
        for said in turns:
            text = _comparable(as_logged(said.text))
            if said.who in (PERSON, PROGRAM) and not said.is_aside:
                was_logged = prompts[text] > 0
                prompts[text] -= 1
            elif was_logged and said.who != logs.TOOL and text not in words:
                missed.add(said)
        # What the person has erased from those logs must not come back this way.
        if not missed or ERASED in words or self.placing.was_chosen_anew([said.time for said in turns if said.time]):
            raise Excluded("the hooks have logged that session")
        return missed

    def _require_wanted(self, found: Conversation) -> None:
        """Raises Excluded for a session that was never meant for a log."""
        if spool.was_unlogged(str(self.store.state), found.format, found.id):
            raise Excluded(_WAS_OFF)
        first = next((said.text for said in found.turns if said.who in (PERSON, PROGRAM)), "")
        if OPENING in first.splitlines():
            raise Excluded("it is a run of memtool's drafter")

    def _conversation(self, found: Conversation) -> None:
        self._require_wanted(found)
        self.skipped.update("a turn that you took back, or its reply" for said in found.turns if said.is_taken_back)
        if _hide_private_words(found):
            self._with_private_words.add(found.id)
        for fact, when in found.saved_facts:
            note = note_of(found.format, "its memory", "", fact, when.date().isoformat() if when else None)
            self.take(replace(note, folders=(found.folder,)))
        is_unnamed = found.folder_digest and not found.folder
        project = (
            self.placing.project_of_digest(found.folder_digest) if is_unnamed else self.placing.project(found.folder)
        )
        key = _import_key(found.format, found.id or str(found.turns[:1]))
        began = next((said.time for said in found.turns if said.time), None) or found.began or self.store.clock()
        stem = f"sessions/{began:%Y/%m/%d-%H%M}-{found.format}-{key}"
        self.placing.require_welcome(f"{stem}.md")
        self.placing.require_welcome(self.placing.hooks_key(found.folder, found.id))
        turns, part = self._new_turns(found, key, began), len(self._logs.get(key, ())) + 1
        origin = one_line(redact(printable(f"{found.format}: {found.title or found.id}")), 200)
        branch = one_line(printable(found.branch), 200)
        header = {"by": found.format, "from": origin, "project": project, "branch": branch}
        for own in _parts(turns):
            while (path := spooled.part_path(stem, part)) in self.staged.paths or (self.store.root / path).exists():
                part += 1
            blocks = [fill("session.md", header | {"date": own[0].time.date().isoformat()})]
            seal = logs.first_seal(blocks[0])
            for turn in own:
                block, seal = logs.render(turn, seal)
                blocks.append(block)
                self.counts["redacted"] += "[redacted: " in block
            self.staged.add(path, "".join(blocks).encode())
            for event in log_uses.uses_in(own, 0, path, found.format, project):
                time = own[int(event["from"].rpartition("#")[2]) - 1].time
                filled = {name: value for name, value in event.items() if value}
                self._uses += json.dumps({"time": time.isoformat(), **filled}).encode() + b"\n"
                self.counts["uses"] += "tools" in event
        self.counts.update(sessions=1, turns=len(turns) - 1)
        self.close_uses(_PART_BYTES)

    def close_uses(self, least: int) -> None:
        if len(self._uses) >= least:
            self.counts["files of uses"] += 1
            path = f"{USES}/import_{self.staged.id}-{self.counts['files of uses']:04}.jsonl"
            self.staged.add(path, bytes(self._uses))
            self._uses.clear()


def _import_key(format_: str, session: str) -> str:
    """The key in the name of an imported session's log."""
    return spool.key_of(f"{format_} {session}")


def _comparable(text: str) -> str:
    """Releases differ in what they redact, and in what they call it."""
    return one_line(re.sub(r"\[redacted: [^\]]*\]", "[redacted: a secret]", redact(text)))


def _hide_private_words(found: Conversation) -> bool:
    """Whether a conversation had private spans. Their words are taken out of it, wherever they are repeated."""
    private = PrivateWords()
    for place, said in enumerate(found.turns):
        private.learn(said.who, said.text)
        if private.digests:
            # Redaction must see a secret whole, before some of its words are replaced.
            text = private.hidden_in_turn(said.who, redact(without_spans(said.text)))
            found.turns[place] = said._replace(text=text)
    found.saved_facts = [(private.hidden(fact), when) for fact, when in found.saved_facts]
    if private.digests or without_spans(found.title) != found.title:
        # A model wrote the title, and may have put them into other words.
        found.title = ""
    return bool(private.digests)


def _parts(turns: list[Turn]) -> Iterator[list[Turn]]:
    own, size = list[Turn](), 0
    for turn in turns:
        if size > _PART_BYTES and turn.who != logs.END:
            yield own
            own, size = [], 0
        own.append(replace(turn, number=len(own) + 1))
        size += len(turn.text.encode()) + 2 * turn.text.count("\n") + 80
    yield own


def import_from(inbox: Inbox, path: Path, dry_run: bool) -> Imported:
    index = inbox.index
    store, path = index.store, path.expanduser().absolute()
    if not dry_run:
        capture.flush(index, everything=True)
    with members_of(path, store.root) as members, staging(store, keep=not dry_run) as staged:
        work, total, read = _Import(index, staged, dry_run), sum(member.size for member in members), 0

        def advance(size: int) -> None:
            nonlocal read
            before, read = read, min(read + size, total)
            if index.progress and before >> 18 != read >> 18 and read < total:
                index.progress("Importing (KB)", read >> 10, (total >> 10) + 1)

        for record in records_in(members, path.resolve().name, advance):
            work.take(record)
        work.close_uses(1)
        if index.progress and total >> 18:
            index.progress("Importing (KB)", (total >> 10) + 1, (total >> 10) + 1)
        if not work.formats:
            why = f"{work.damage[0]}." if work.damage else f"{path.name} holds nothing in a format that memtool knows."
            if work.skipped and not work.damage:
                why += f" Skipped: {'; '.join(f'{said} ({n:,})' for said, n in work.skipped.most_common())}."
            raise MemtoolError("refused", f"{why} Nothing was imported.", "`memtool import --help` lists the formats.")
        receipt = staged.commit(Operation(IMPORT, PERSON, f"Import {path.resolve().name}", id=staged.id))
    counts, missing = work.counts, [f"{each}. What was whole has been read." for each in work.damage]
    if counts["redacted"]:
        missing.append(f"Likely secrets were redacted in {counts['redacted']:,} of the notes and turns.")
    if counts["cut"]:
        missing.append(f"{count(counts['cut'], 'long turn')} kept only the first {MAX_TURN:,} characters.")
    if receipt.operation and counts["uses"]:
        missing += derived.derive(store, with_traces=False).missing
    if receipt.operation:
        end_backlog(store)
        # Here it has a progress bar. Left to the next command, it would hold up an agent.
        index.catalog()
    if receipt.operation and counts["rules"]:
        missing += imported.offer(inbox)
    return Imported(
        dry_run=dry_run,
        formats=list(work.formats),
        memories=counts["memories"],
        sessions=counts["sessions"],
        turns=counts["turns"],
        uses=counts["uses"],
        proposals=counts["rules"],
        skipped=[Omitted(why, number, work.examples[why]) for why, number in work.skipped.most_common()],
        **vars(replace(receipt, missing=missing + receipt.missing)),
    )
