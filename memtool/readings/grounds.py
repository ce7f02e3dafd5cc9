"""Each fact with the statement that it rests on, kept in the index so that a recall parses no file for it."""

import json
from datetime import date, datetime
from typing import Any, NamedTuple

from memtool.readings.file import Fact
from memtool.readings.shelf import Shelf
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.store.logs import Turn


class Grounded(NamedTuple):
    fact: Fact
    statement: SourceStatement
    read_by: str
    day: int
    """From when it holds. 0 for what an undated note has always said, which is earlier than any day."""


def _name(source: Entry) -> str:
    """The name that a source's grounds are stored under. It holds for one version of the source."""
    return f"{source.path} {source.version} {source.changed}"


def stored_grounds(shelf: Shelf, reading: Entry, source: Entry) -> list[Grounded] | None:
    query = "SELECT data FROM kept WHERE row = ? AND name = ?"
    stored = shelf.database.sql.execute(query, (reading.row, _name(source))).fetchone()
    return stored and [_from_data(*item) for item in json.loads(stored[0])]


def sources_without_grounds(shelf: Shelf) -> list[Entry]:
    stored = dict(shelf.database.sql.execute("SELECT row, name FROM kept"))
    pairs = ((reading, shelf.sources[reading.path]) for reading in shelf.by_source.values() if reading.passages)
    return [source for reading, source in pairs if stored.get(reading.row) != _name(source)]


def store_grounds(shelf: Shelf, grounds: list[tuple[Entry, list[Grounded]]]) -> None:
    sql = shelf.database.sql
    with shelf.database.writing():
        for source, of_source in grounds:
            row, data = shelf.by_source[source.path].row, json.dumps([_to_data(*item) for item in of_source])
            sql.execute("DELETE FROM kept WHERE row = ?", (row,))
            # Another process may have dropped the reading meanwhile.
            sql.execute("INSERT INTO kept SELECT row, ?, ? FROM files WHERE row = ?", (_name(source), data, row))


def _to_data(fact: Fact, statement: SourceStatement, read_by: str, day: int) -> list[Any]:
    """A `Grounded` as JSON data, without the text of its turn."""
    turn = statement.turn and [statement.turn.number, statement.turn.who, statement.turn.time.isoformat()]
    of_fact = {name: getattr(fact, name) for name in Fact.__match_args__} | {"day": fact.day and fact.day.toordinal()}
    return [_without_blanks(of_fact), _without_blanks(vars(statement) | {"turn": turn}), read_by, day]


def _without_blanks(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value or name in ("above", "block")}


def _from_data(of_fact: dict[str, Any], of_statement: dict[str, Any], read_by: str, day: int) -> Grounded:
    if "day" in of_fact:
        of_fact["day"] = date.fromordinal(of_fact["day"])
    of_fact |= {name: tuple(value) for name, value in of_fact.items() if isinstance(value, list)}
    if "turn" in of_statement:
        number, who, time = of_statement["turn"]
        of_statement["turn"] = Turn(number, who, datetime.fromisoformat(time), "", "")
    return Grounded(Fact(**of_fact), SourceStatement(**of_statement), read_by, day)
