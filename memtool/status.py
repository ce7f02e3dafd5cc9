"""How the vault stands: with its notes, with git, with its agents and with its remote."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from memtool.briefing.charter_changes import charter_changes
from memtool.charter import lingering
from memtool.charter.check_lines import check_checks, checks_in
from memtool.charter.checks import Check
from memtool.charter.in_force import in_force
from memtool.charter.sections import check_project_names
from memtool.charter.team_checks import accepted_checks
from memtool.errors import MemtoolError, Problem, count, some
from memtool.history import log
from memtool.history.log import LogEntry
from memtool.inbox import inbox
from memtool.machine.locate import user_file
from memtool.machine.state import names_in, read_disposable
from memtool.privacy.check import dead_rules
from memtool.readings.passes import unread
from memtool.readings.results import Unread
from memtool.readings.standing import DrafterStanding, standing_of
from memtool.schedule import Schedule, schedule
from memtool.search.index import Index
from memtool.sessions import consent, spool
from memtool.store import aside, journal, uncommitted
from memtool.store.documents import CHARTER, MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.sync import remote

_FAILURE_DAYS = 7


@dataclass(frozen=True)
class Agent:
    name: str
    share: str
    connected: bool
    """False for one that runs hooks without `connect` having set them up."""
    has_hooks: bool
    fired: dict[str, datetime]
    """When each kind of hook last ran."""


@dataclass(frozen=True)
class HookFailure:
    time: datetime
    host: str
    reason: str

    def __str__(self) -> str:
        return f"{self.time:%Y-%m-%d %H:%M} {self.host}: {self.reason}"


@dataclass(frozen=True)
class ListedCheck:
    check: str
    projects: list[str] | None
    """`None` where it holds in all."""
    is_teams: bool
    """The person has accepted it from a project's repository. The others are the charter's."""
    works: bool
    """False for one that no call can match."""


@dataclass(frozen=True)
class Standing:
    remote: str
    ahead: int
    behind: int
    """As of the last exchange."""
    synced: datetime | None
    failure: str | None
    """Why the last sync failed, unless one has succeeded since."""
    every_minutes: float | None
    unpublished_erase: bool


@dataclass(frozen=True, kw_only=True)
class Status:
    path: str
    format: int
    memories: int
    by_source: dict[str, int]
    unasked: int
    due: int
    """Promises whose date has come."""
    sources: dict[str, str]
    edited: list[str]
    """Changed outside memtool; the next write commits them."""
    held: list[Problem]
    withheld: dict[str, str]
    """Notes that no agent sees until the person releases them, each with where its text comes from."""
    uncommitted: list[str]
    """Operations that are on disk while git could not commit them."""
    last: LogEntry | None
    passages: int
    embedded: int
    missing: list[str]
    agents: list[Agent]
    checks: list[ListedCheck]
    bad_checks: list[Problem]
    """Lines of the charter that were meant as a check, and stop nothing."""
    capture: str
    spooled: int
    """Events that wait for their capture commit."""
    hook_failures: list[HookFailure]
    proposals: int
    """Those that wait in the inbox."""
    ledgers: int
    consolidation: Schedule
    sync: Standing | None
    """`None` until a remote is named on this machine."""
    drafter: DrafterStanding | None
    unread: Unread
    """What a drafter may read, and no model has."""


def drafter_trouble(drafter: DrafterStanding | None) -> list[tuple[str, str]]:
    """Why it has stopped reading in the background, and how it last failed."""
    rows = []
    if drafter and drafter.stopped:
        rows.append(("Not reading", drafter.stopped))
    if drafter and drafter.failure:
        rows.append(("Last failed", f"{drafter.failed_at:%Y-%m-%d %H:%M} {drafter.failure}"))
    return rows


def to_do(state: Status) -> list[tuple[str, str]]:
    """What needs the person, beside `missing`. The terminal and the page both show this."""
    sync = state.sync
    rows = [
        ("Sync failed", sync and sync.failure),
        ("Erase", sync and sync.unpublished_erase and "an erase waits for `memtool sync --publish-erase`"),
        ("Inbox", state.proposals and f"{count(state.proposals, 'proposal')}; see `memtool inbox` or `memtool prune`"),
        ("Unasked", state.unasked and f"{state.unasked:,}; see `memtool list --unasked`"),
        ("Due", state.due and f"{count(state.due, 'promise')}; see `memtool list --due`"),
        ("Edited", state.edited and f"{some(state.edited)}; see `git diff` in the vault. The next write commits them."),
        *(("Uncommitted", summary) for summary in state.uncommitted),
        *(("Held back", problem) for problem in state.held),
        *(("Bad check", problem) for problem in state.bad_checks),
        *(("Hook failed", failure) for failure in state.hook_failures),
    ]
    return [(label, str(text)) for label, text in rows if text]


def hook_failures(folder: str | None, now: datetime) -> list[HookFailure]:
    """The last days' failures of hooks, the newest first: in this state folder, and before they reached any vault."""
    places = [user_file("hook-failures")]
    if folder:
        places.append(f"{folder}/hook-failures.json")
    failures = []
    for place in places:
        for time, host, reason in read_disposable(place).get("failures", []):
            failures.append(HookFailure(datetime.fromisoformat(time), host, reason))
    failures.sort(key=lambda failure: failure.time)
    return [failure for failure in reversed(failures) if (now - failure.time).days < _FAILURE_DAYS]


def status(index: Index) -> Status:
    store, search = index.store, index.search()
    catalog, indexed = search.catalog, search.state()
    entries, today = catalog.visible(Reader(), MEMORY_KINDS), store.today().toordinal()
    missing = indexed.missing + search.language_advice() + aside.remarks(store)
    missing += map(str, dead_rules(tuple(rule for rule in store.settings().rules if rule.private), catalog.entries))
    waiting = [journal.load(place) for place in journal.waiting(store)]
    pending, last = _from_git(store, bool(waiting), missing)
    journalled = {change.path for entry in waiting for change in entry.changes}
    missing += charter_changes(store) + lingering.remarks(store)
    if (store.state / "erasing.json").exists():
        missing.append("An erase was interrupted; `memtool forget --erase` finishes it.")
    checks, bad_checks = _checks(store, missing)
    chosen = consent.choices(str(store.state))
    return Status(
        path=str(store.root),
        format=catalog.settings.format,
        memories=len(entries),
        by_source=dict(Counter(entry.source for entry in entries).most_common()),
        unasked=sum(entry.asked == 0 for entry in entries),
        due=sum(0 < entry.due <= today for entry in catalog.standing(Reader())),
        sources=store.sources(),
        edited=[path for path in pending.paths if path not in journalled],
        held=pending.held,
        withheld=catalog.withheld,
        uncommitted=[entry.operation.summary for entry in waiting],
        last=last,
        passages=indexed.passages,
        embedded=indexed.embedded,
        missing=missing,
        agents=_agents(store, chosen["agents"]),
        checks=checks,
        bad_checks=bad_checks,
        capture=chosen["capture"],
        spooled=sum(map(len, spool.waiting(str(store.state)).values())),
        hook_failures=hook_failures(str(store.state), store.clock()),
        proposals=len(inbox.pending_paths(catalog)),
        ledgers=sum(entry.kind == "ledger" for entry in catalog.entries.values()),
        consolidation=schedule(store),
        sync=_standing(store),
        drafter=standing_of(store),
        unread=unread(index),
    )


def _checks(store: Store, missing: list[str]) -> tuple[list[ListedCheck], list[Problem]]:
    """The charter's and the teams' checks, and the charter's lines that only look like one."""
    checks, problems = list[Check](), list[Problem]()
    try:
        checks += checks_in(in_force(store, []))
        charter = [store.read(CHARTER)]
        problems += [*check_checks(store, charter), *check_project_names(store, charter)]
    except MemtoolError as error:
        # A vault needs no charter.
        if (store.root / CHARTER).exists():
            missing.append(f"The charter's checks are not known. {error.message}")
    try:
        checks += accepted_checks(str(store.state))
    except MemtoolError as error:
        missing.append(f"The team's checks are not known. {error.message}")
    return [_listed(store, check) for check in checks], problems


def _listed(store: Store, check: Check) -> ListedCheck:
    """The check, which works if `memtool check` would pass a charter with only its line."""
    works = not any(check_checks(store, [Document.parse(CHARTER, str(check).encode())]))
    return ListedCheck(str(check), None if check.projects is None else list(check.projects), check.is_teams, works)


def _from_git(store: Store, is_behind: bool, missing: list[str]) -> tuple[uncommitted.Uncommitted, LogEntry | None]:
    """What is not committed, and the last operation. `is_behind` says that the journal still waits for git."""
    if is_behind:
        missing.append(f"Not committed yet. {store.local('obstacle').get('why', '')}".strip())
    pending, last = uncommitted.Uncommitted([], [], [], set()), None
    try:
        pending, last = uncommitted.pending(store), next(iter(log.log(store, None, 1, False).entries), None)
        if not is_behind:
            uncommitted.require_branch(store)
    except MemtoolError as error:
        missing.append(str(error))
    return pending, last


def _agents(store: Store, connected: dict[str, Any]) -> list[Agent]:
    fired: dict[str, dict[str, datetime]] = {}
    for name in names_in(store.state / "fired"):
        if moment := read_disposable(store.state / "fired" / name).get("time"):
            host, _, kind = name.partition(".")
            fired.setdefault(host, {})[kind] = datetime.fromisoformat(moment)
    agents = []
    for name in sorted({*connected, *fired}):
        choice = connected.get(name, {})
        share = choice.get("share", "all")
        if share != "none":
            agents.append(Agent(name, share, bool(choice), choice.get("hooks", True), fired.get(name, {})))
    return agents


def _standing(store: Store) -> Standing | None:
    """How this machine stands with its remote, which is not asked."""
    if (chosen := remote.chosen(store)) is None:
        return None
    git, noted = store.git, store.local("sync")
    ahead, behind = git.ahead_and_behind(chosen.tracking) or (int(git.text("rev-list", "--count", "HEAD", "--")), 0)
    return Standing(
        remote=chosen.url,
        ahead=ahead,
        behind=behind,
        synced=datetime.fromisoformat(noted["synced"]) if "synced" in noted else None,
        failure=noted.get("failure"),
        every_minutes=noted.get("every"),
        unpublished_erase=bool(store.local("unpublished")),
    )
