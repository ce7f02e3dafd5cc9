"""The copies that this machine keeps beside the repository."""

import glob
import json
import shutil
from pathlib import Path

from memtool.charter.checks import SEEN, Check
from memtool.charter.team_checks import TEAM
from memtool.erase import copies
from memtool.erase.scrub import Scrubber
from memtool.errors import MemtoolError
from memtool.history import authors
from memtool.machine import files
from memtool.machine.database import remove_databases
from memtool.machine.state import read_disposable, write_json
from memtool.search.index import Index
from memtool.sessions import projects, spool
from memtool.sessions.spooled import key_in, session_of
from memtool.store import aside, logs
from memtool.store.store import Store


def clear(index: Index, scrubber: Scrubber) -> None:
    store, target = index.store, scrubber.target
    copies.remove(store, scrubber)
    for place in store.state.glob("sessions/*.injected"):
        # How a prompt began cannot be matched against whole sentences, so all beginnings go.
        records = (json.loads(line) for line in place.read_text(encoding="utf-8").splitlines() if line.endswith("}"))
        is_own = place.stem == key_in(target.log or "none")
        kept = (
            json.dumps(each | {"prompt": "", "why": scrubber.injection(each["why"], is_own)}) + "\n"
            for each in records
            if scrubber.text(each["what"]) == each["what"]
        )
        files.write_file(place, "".join(kept).encode())
    if target.projects:
        _clear_projects(store, scrubber)
    for place in store.state.glob("sessions/*.mark"):
        _reseal(index, place)
    if messages := store.local("channel").get("messages"):
        with store.changing_local("channel") as channel:
            channel["messages"] = [each | {"text": scrubber.text(each["text"])} for each in messages]
    (store.state / "hook-failures.json").unlink(missing_ok=True)
    for place in (store.state / "view.html", store.cache / authors.CACHE):
        place.unlink(missing_ok=True)
    if seen := read_disposable(store.state / SEEN):
        checks = [Check.from_data(each) for each in seen.get("checks", ()) if isinstance(each, list)]
        kept_checks = [
            each._replace(rule=scrubber.text(each.rule)) for each in checks if scrubber.text(str(each)) == str(each)
        ]
        write_json(store.state / SEEN, seen | {"checks": kept_checks})
    for folder in (store.state / "staged", store.cache / "checks"):
        shutil.rmtree(folder, ignore_errors=True)
    # Prompts that wait for an answer go. So does each mark in a transcript, whose unread end may repeat the words.
    prompts = (place for place in store.state.glob("owed/*/*") if "prompt" in read_disposable(place))
    for place in (*prompts, *store.state.glob("sessions/*.tail"), *store.state.glob("sessions/*.triggers")):
        place.unlink(missing_ok=True)
    _clear_caches(index)


def _clear_projects(store: Store, scrubber: Scrubber) -> None:
    """Forgets the sessions and folders of erased projects. Turns that have come in meanwhile are set aside."""
    target = scrubber.target
    keys = {key_in(path) for path in target.paths if path.startswith("sessions/")}
    for key, places in spool.waiting(str(store.state)).items():
        project = projects.name_of(store, session_of(store, key).place) or ""
        if key in keys or project.casefold() in target.projects:
            keys.add(key)
            turns = filter(None, map(read_disposable, places))
            said = "".join(f"## {turn['who']}, {turn['time']}\n\n{turn['text']}\n\n" for turn in turns)
            aside.keep(store, "turns.md", scrubber.text(said).encode(errors="replace"))
            for spooled in places:
                Path(spooled).unlink(missing_ok=True)
    for key in keys:
        for place in store.state.glob(f"sessions/{glob.escape(key)}.*"):
            place.unlink()
    for name in ("projects", "folders", TEAM):
        with store.changing_local(name) as known:
            for project in [project for project in known if project.casefold() in target.projects]:
                del known[project]


def _reseal(index: Index, cursor: Path) -> None:
    """A running session goes on from its log's new last seal."""
    session = session_of(index.store, cursor.stem)
    if session.seal and (entry := index.catalog().entries.get(session.path)) and not entry.skipped:
        seals = [turn.seal for turn in logs.turns(index.store.read(session.path))]
        if seals and session.seal not in seals:
            write_json(cursor, read_disposable(cursor) | {"seal": seals[-1]})


def _clear_caches(index: Index) -> None:
    """A keyword index keeps deleted words until it is merged, so it is made anew. Vectors are dear, and stay."""
    # numpy is imported here, so that a sync without an erase never pays for it.
    from memtool.readings.finding import table_of
    from memtool.readings.shelf import shelf_of

    index.close()
    index.guard.start_over()
    if [place for prefix in ("index-", "readings-", "uses-") for place in remove_databases(index.store.cache, prefix)]:
        hint = "End your agents' sessions, and run `memtool watch --stop`."
        raise MemtoolError("disk", "The index still holds the text, and another program has it open.", hint)
    of_notes = index.search().meanings([], download=False)
    in_use = [of_notes, table_of(index, shelf_of(index)).vectors(of_notes)] if of_notes else []
    for vectors in in_use:
        vectors.drop_unused()
        vectors.database.sql.executescript("DELETE FROM texts; VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
    kept = tuple(vectors.database.place.name for vectors in in_use if vectors.database.place)
    for place in index.store.cache.glob("*vectors-*"):
        if not place.name.startswith(kept):
            place.unlink()
