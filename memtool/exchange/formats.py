"""Telling from the content which tool wrote a file. A new importer is added here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from memtool.exchange import chats, stores
from memtool.exchange.folders import Folder, is_cursors
from memtool.exchange.origins import DAMAGE, Broken, Member, json_values
from memtool.exchange.records import Records
from memtool.exchange.transcripts import sessions_in
from memtool.hosts.conversation import UNKNOWN, Skipped
from memtool.hosts.known import HOSTS
from memtool.machine.files import is_markdown

_Reader = TypeVar("_Reader")
_LOOKED_AT = 50
# Formats whose records stand alone, each with the keys that give it away.
_BY_RECORD: dict[tuple[str, ...], Callable[[dict[str, Any]], Records]] = {
    ("mapping",): chats.chatgpt,
    ("chat_messages",): chats.claude_ai,
    ("prompt_template",): chats.claude_ai_project,
    ("docs", "name"): chats.claude_ai_project,
    ("conversations_memory",): chats.claude_ai_memories,
    ("project_memories",): chats.claude_ai_memories,
    ("memtool", "path", "text"): stores.exported,
    ("results",): stores.mem0,
    ("memory",): stores.mem0,
}
# Formats in which a whole file belongs together.
_BY_FILE: dict[tuple[str, ...], Callable[[Iterable[dict[str, Any]], str], Records]] = {
    **{keys: partial(sessions_in, host) for host in HOSTS.values() for keys in host.transcript_keys},
    ("entityType",): lambda records, _: stores.mcp_memory(records),
    ("relationType",): lambda records, _: stores.mcp_memory(records),
    ("entities",): lambda records, _: stores.mcp_memory(records),
}


def records_in(members: Sequence[Member], name: str, advance: Callable[[int], None]) -> Records:
    yield from (Skipped(member.why_not, str(member.name)) for member in members if member.why_not)
    members = [member for member in members if not member.why_not]
    folder = Folder(members, name)
    # While Codex packs or unpacks a rollout both forms are there, and it goes by the plain one.
    names = {member.name for member in members}
    copies = {member.name for member in members if member.is_compressed and member.plain_name in names}
    yield from (Skipped("a compressed copy of another file", str(copy)) for copy in sorted(copies))
    members = [member for member in members if member.name not in copies]
    # Codex's memories come last, since its sessions tell which of them draw on private words.
    members.sort(key=lambda member: folder.among_codex_memories(member) is not None)
    for member, *continued in _by_session(members):
        if member.plain_name.suffix.lower() in (".json", ".jsonl", ".ndjson"):
            yield from _of_json([member, *continued], advance)
            continue
        advance(member.size)
        if is_markdown(member.name.name) or is_cursors(member):
            yield from folder.records(member)
        else:
            yield Skipped("a file that is neither markdown nor JSON", str(member.name))


def _reader_for(record: dict[str, Any], readers: dict[tuple[str, ...], _Reader]) -> _Reader | None:
    return next((read for keys, read in readers.items() if record.keys() >= set(keys)), None)


def _by_session(members: Sequence[Member]) -> list[list[Member]]:
    """Each file by itself, but those that a host wrote for one session together, the earliest first."""
    groups: dict[object, list[Member]] = {}
    for number, member in enumerate(members):
        session = next(filter(None, (host.session_of_file(member.plain_name.name) for host in HOSTS.values())), None)
        groups.setdefault(session or number, []).append(member)
    return [sorted(group, key=lambda member: member.plain_name.name) for group in groups.values()]


def _of_json(members: Sequence[Member], advance: Callable[[int], None]) -> Records:
    """The records of files that belong together. What is whole in a damaged file is still taken."""
    skipped: list[Skipped] = []

    def damaged(member: Member, error: object) -> None:
        skipped.append(Skipped("a damaged part of a file", f"{member.name}: {error}", is_damage=True))

    def objects(member: Member) -> Iterator[dict[str, Any]]:
        try:
            for value in json_values(member, advance):
                if isinstance(value, dict):
                    yield value
                elif isinstance(value, Broken):
                    damaged(member, value)
                else:
                    skipped.append(Skipped(UNKNOWN))
        except (Broken, UnicodeError, *DAMAGE) as error:
            damaged(member, error)

    rest = chain.from_iterable(map(objects, members))
    seen = []
    for candidate in islice(rest, _LOOKED_AT):
        seen.append(candidate)
        if read_file := _reader_for(candidate, _BY_FILE):
            yield from read_file(chain(seen, rest), members[0].plain_name.stem)
            break
        if _reader_for(candidate, _BY_RECORD):
            for record in chain(seen, rest):
                read = _reader_for(record, _BY_RECORD)
                yield from read(record) if read else [Skipped(UNKNOWN)]
            break
    else:
        damage = [part for part in skipped if part.is_damage]
        skipped = damage[:1] or [Skipped("JSON of no known format", str(members[0].name))]
    yield from skipped
