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
_REDACTED = "[redacted: "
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
    """Stages the records of one import as files, and counts what it takes and leaves."""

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
            examples = self.examples[record.why]
            if record.what and record.what not in examples and len(examples) < _EXAMPLES:
                examples.append(printable(redact(record.what)))
            return
        self.formats[record.format] = None
        try:
            if isinstance(record, IncomingNote):
                self._note(record)
            else:
                self._conversation(record)
        except Excluded as excluded:
            self.take(Skipped(excluded.args[0], getattr(record, "path", "").removeprefix(f"{FOLDER}/")))
        except MemtoolError as error:
            if error.code in ("git", "disk", "settings"):
                raise
            self.take(Skipped("a file that cannot be read", f"{getattr(record, 'path', '')}: {error.message}"))

    @cached_property
    def _memories(self) -> set[object]:
        """What the vault's memories are recognised by: their ids, and their names with their texts."""
        entries = [entry for entry in self.index.catalog(logs=False).entries.values() if entry.kind in MEMORY_KINDS]
        merged = (name for entry in entries for name in entry.facts_of("merged"))
        texts = ((Path(entry.path).stem, entry.text_key, entry.project, entry.day) for entry in entries)
        return {*merged, *texts, *(entry.id for entry in entries)}

    def _note(self, note: IncomingNote) -> None:
        # What is retold from a session outside any project stays there, as its log does.
        named = (self.placing.project(folder) or (NO_PROJECT if note.sessions else "") for folder in note.folders)
        projects = list(dict.fromkeys(filter(None, named)))
        self._require_open_sessions(note)
        path = portable(redact(note.path))
        text = redact(printable(note.text))
        incoming = guards.require_readable(path, text.encode())
        if incoming.kind not in MEMORY_KINDS or path.count("/") >= 20:
            path = f"{FOLDER}/{note.format}/{incoming.name}.md"
        keys = dict(note.keys)
        if projects and not incoming.project:
            keys["project"] = projects[0] if len(projects) == 1 else list[Writable](projects)
        if note.is_instructions:
            keys[points.KEY] = True
        # The copy is no page of a site, and what memtool notes about it must be read by every release.
        if text.lstrip().startswith(TOML_FENCE):
            text = f"---\n---\n{text}"
        for key, value in keys.items():
            text = set_key(text, key, redact(value) if isinstance(value, str) else value, path)
        document = guards.require_readable(path, text.encode())
        day = document.date.toordinal() if document.date else 0
        note_id = incoming_id = incoming.header.text("id")
        # Another tool's id may repeat or mean something else, so only memtool's own is kept.
        if not incoming_id or incoming.source == "unknown":
            note_id = _id_of(repr((incoming.name, incoming.text, document.project)))
        if not document.body.strip() and not incoming.header.fields:
            raise Excluded("it is empty")
        if not self._memories.isdisjoint([note_id, (incoming.name, text_key(document.body), document.project, day)]):
            raise Excluded(_KNOWN)
        if incoming_id not in ("", note_id):
            text = set_key(text, "original_id", incoming_id, path)
        path = self.placing.free(path, _id_of(note_id))
        self.placing.require_welcome(path, note_id)
        if note_id != incoming_id:
            text = set_key(text, "id", note_id, path)
        self.staged.add(path, guards.require_readable(path, text.encode()).data)
        self._memories.add(note_id)
        self.counts["memories"] += 1
        if _REDACTED in text and _REDACTED not in note.text:
            self.counts["redacted"] += 1
        if not note.is_instructions:
            return
        for point in points.points_in(document):
            if point.why_not:
                self.take(Skipped(f"a point that stays in its note and is not offered as a rule: {point.why_not}"))
            else:
                self.counts["rules"] += 1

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
        """The paths of each session's logs, by the key in their names. Reading them all would take too long."""
        paths = defaultdict[str, list[str]](list)
        for place in sorted(self.store.root.glob("sessions/**/*.md")):
            paths[spooled.key_in(place.name)].append(place.relative_to(self.store.root).as_posix())
        return paths

    def _turns_in(self, paths: list[str]) -> list[Turn]:
        return [turn for path in paths for turn in logs.turns(self.store.read(path))]

    def _new_turns(self, conversation: Conversation, key: str, began: datetime) -> list[Turn]:
        """The turns that the vault lacks, and an end. A resumed session or a later export repeats earlier ones."""
        earlier = self._turns_in(self._logs.get(key, []))
        self._events.update(turn.event for turn in earlier)
        hooks_logs = self._logs.get(self.placing.hooks_key(conversation.folder, conversation.id))
        standing = [utterance for utterance in conversation.turns if not utterance.is_taken_back]
        wanted = self._missed_by_hooks(standing, hooks_logs) if hooks_logs else set(standing)
        last = {(turn.time, _comparable(turn.text)) for turn in earlier if turn.time == earlier[-1].time}
        calls = {(turn.time, _comparable(turn.text.partition("\n")[0])) for turn in earlier if turn.who == logs.TOOL}
        turns: list[Turn] = []
        time, cut = began, 0
        for n, utterance in enumerate(conversation.turns):
            time = utterance.time or time
            # Releases differ in what they keep of how a call ended, and agree on its first line.
            opening = utterance.text.partition("\n")[0] if utterance.who == logs.TOOL else utterance.text
            # They differ in whom they take a prompt to be from, too.
            who = PERSON if utterance.who == PROGRAM else utterance.who
            event = spool.key_of(f"{utterance.event or (key, n)} {who} {opening[:200]}")
            if utterance not in wanted or event in self._events:
                continue
            # Without an id a turn is known by its place, which shifts when a release reads more or less of a file.
            is_by_place = not utterance.event and utterance.time and earlier
            if is_by_place and (time < earlier[-1].time or (time, _comparable(utterance.text)) in last):
                continue
            # A call's key is made from its redacted line, so it changes when a release redacts more.
            if _REDACTED in opening and (time.replace(microsecond=0), _comparable(opening)) in calls:
                continue
            self._events.add(event)
            text = "\n".join(line.rstrip() for line in as_logged(utterance.text).split("\n"))
            turns.append(Turn(0, utterance.who, time, text, event))
            cut += len(utterance.text) > MAX_TURN
        if all(turn.who in logs.NOT_SPEECH for turn in turns):
            raise Excluded(_KNOWN if len(turns) < len(standing) else "it is empty")
        self.counts["cut"] += cut
        if left_out := len(standing) - len(turns):
            self.skipped["a turn that is in the vault already, or that the hooks left out"] += left_out
        return [*turns, Turn(0, logs.END, time, "imported", spool.key_of(f"{key} {len(conversation.turns)}"))]

    def _missed_by_hooks(self, utterances: list[Utterance], hooks_logs: list[str]) -> set[Utterance]:
        """What the hooks' logs lack after a prompt that they have. For other prompts the person may have paused them.

        Hooks give their turns other ids, so the words are compared.
        """
        logged = self._turns_in(hooks_logs)
        prompts = Counter(_comparable(turn.text) for turn in logged if turn.speaker in (PERSON, PROGRAM))
        words = " ".join(_comparable(turn.text) for turn in logged)
        missed, was_logged = set(), False
        for utterance in utterances:
            text = _comparable(as_logged(utterance.text))
            if utterance.who in (PERSON, PROGRAM) and not utterance.is_aside:
                was_logged = prompts[text] > 0
                prompts[text] -= 1
            elif was_logged and utterance.who != logs.TOOL and text not in words:
                missed.add(utterance)
        times = [utterance.time for utterance in utterances if utterance.time]
        # What the person has erased from those logs must not come back this way.
        if not missed or ERASED in words or self.placing.was_chosen_anew(times):
            raise Excluded("the hooks have logged that session")
        return missed

    def _require_wanted(self, conversation: Conversation) -> None:
        """Raises Excluded for a session that was never meant for a log."""
        if spool.was_unlogged(str(self.store.state), conversation.format, conversation.id):
            raise Excluded(_WAS_OFF)
        first = next((turn.text for turn in conversation.turns if turn.who in (PERSON, PROGRAM)), "")
        if OPENING in first.splitlines():
            raise Excluded("it is a run of memtool's drafter")

    def _conversation(self, conversation: Conversation) -> None:
        self._require_wanted(conversation)
        agent, folder = conversation.format, conversation.folder
        self.skipped.update(
            "a turn that you took back, or its reply" for turn in conversation.turns if turn.is_taken_back
        )
        if _hide_private_words(conversation):
            self._with_private_words.add(conversation.id)
        for fact, when in conversation.saved_facts:
            note = note_of(agent, "its memory", "", fact, when.date().isoformat() if when else None)
            self.take(replace(note, folders=(folder,)))
        if conversation.folder_digest and not folder:
            project = self.placing.project_of_digest(conversation.folder_digest)
        else:
            project = self.placing.project(folder)
        key = _import_key(agent, conversation.id or str(conversation.turns[:1]))
        began = next((turn.time for turn in conversation.turns if turn.time), conversation.began) or self.store.clock()
        stem = f"sessions/{began:%Y/%m/%d-%H%M}-{agent}-{key}"
        self.placing.require_welcome(f"{stem}.md")
        self.placing.require_welcome(self.placing.hooks_key(folder, conversation.id))
        turns = self._new_turns(conversation, key, began)
        origin = one_line(redact(printable(f"{agent}: {conversation.title or conversation.id}")), 200)
        branch = one_line(printable(conversation.branch), 200)
        number = len(self._logs.get(key, ())) + 1
        for part in _parts(turns):
            while (path := spooled.part_path(stem, number)) in self.staged.paths or (self.store.root / path).exists():
                number += 1
            self._stage_log(path, {"by": agent, "from": origin, "project": project, "branch": branch}, part)
        self.counts.update(sessions=1, turns=len(turns) - 1)
        self.close_uses(_PART_BYTES)

    def _stage_log(self, path: str, header: dict[str, str], turns: list[Turn]) -> None:
        """Stage one file of a log, and note the uses of tools in it."""
        blocks = [fill("session.md", header | {"date": turns[0].time.date().isoformat()})]
        seal = logs.first_seal(blocks[0])
        for turn in turns:
            block, seal = logs.render(turn, seal)
            blocks.append(block)
            self.counts["redacted"] += _REDACTED in block
        self.staged.add(path, "".join(blocks).encode())
        for event in log_uses.uses_in(turns, 0, path, header["by"], header["project"]):
            time = turns[int(event["from"].rpartition("#")[2]) - 1].time
            filled = {name: value for name, value in event.items() if value}
            self._uses += json.dumps({"time": time.isoformat(), **filled}).encode() + b"\n"
            self.counts["uses"] += "tools" in event

    def close_uses(self, least: int) -> None:
        """Stage the noted uses as a file, if they fill at least so many bytes."""
        if len(self._uses) >= least:
            self.counts["files of uses"] += 1
            path = f"{USES}/import_{self.staged.id}-{self.counts['files of uses']:04}.jsonl"
            self.staged.add(path, bytes(self._uses))
            self._uses.clear()


def _id_of(text: str) -> str:
    return id_from(hashlib.sha256(text.encode()).digest())


def _import_key(format_: str, session: str) -> str:
    """The key in the name of an imported session's log."""
    return spool.key_of(f"{format_} {session}")


def _comparable(text: str) -> str:
    """The text in a form that is the same in every release. They differ in what they redact, and what they call it."""
    return one_line(re.sub(r"\[redacted: [^\]]*\]", "[redacted: a secret]", redact(text)))


def _hide_private_words(conversation: Conversation) -> bool:
    """Take the words of private spans out of a conversation, wherever they recur. Returns whether there were any."""
    private = PrivateWords()
    for position, turn in enumerate(conversation.turns):
        private.learn(turn.who, turn.text)
        if private.digests:
            # Redaction must see a secret whole, before some of its words are replaced.
            text = private.hidden_in_turn(turn.who, redact(without_spans(turn.text)))
            conversation.turns[position] = turn._replace(text=text)
    conversation.saved_facts = [(private.hidden(fact), when) for fact, when in conversation.saved_facts]
    if private.digests or without_spans(conversation.title) != conversation.title:
        # A model wrote the title, and may have put them into other words.
        conversation.title = ""
    return bool(private.digests)


def _parts(turns: list[Turn]) -> Iterator[list[Turn]]:
    """The turns, divided into the files of a log and numbered within each."""
    part, size = list[Turn](), 0
    for turn in turns:
        if size > _PART_BYTES and turn.who != logs.END:
            yield part
            part, size = [], 0
        part.append(replace(turn, number=len(part) + 1))
        size += len(turn.text.encode()) + 2 * turn.text.count("\n") + 80
    yield part


def import_from(inbox: Inbox, path: Path, dry_run: bool) -> Imported:
    index = inbox.index
    store, path = index.store, path.expanduser().absolute()
    if not dry_run:
        capture.flush(index, everything=True)
    with members_of(path, store.root) as members, staging(store, keep=not dry_run) as staged:
        work = _Import(index, staged, dry_run)
        total, read = sum(member.size for member in members), 0

        def advance(size: int) -> None:
            nonlocal read
            before, read = read, min(read + size, total)
            # Once for each 256 KB.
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
                why += f" Skipped: {'; '.join(f'{reason} ({n:,})' for reason, n in work.skipped.most_common())}."
            raise MemtoolError("refused", f"{why} Nothing was imported.", "`memtool import --help` lists the formats.")
        receipt = staged.commit(Operation(IMPORT, PERSON, f"Import {path.resolve().name}", id=staged.id))
    counts, missing = work.counts, [f"{damage}. What was whole has been read." for damage in work.damage]
    if counts["redacted"]:
        missing.append(f"Likely secrets were redacted in {counts['redacted']:,} of the notes and turns.")
    if counts["cut"]:
        missing.append(f"{count(counts['cut'], 'long turn')} kept only the first {MAX_TURN:,} characters.")
    if receipt.operation:
        if counts["uses"]:
            missing += derived.derive(store, with_traces=False).missing
        end_backlog(store)
        # Here it has a progress bar. Left to the next command, it would hold up an agent.
        index.catalog()
        if counts["rules"]:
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
