"""An erase takes what a model has read, and the wording that other facts have from it. All text is invented."""

import re
import sqlite3

import pytest
from erasures import traces
from machines import clone, settle
from readers import TableDrafter, reading_in, write_reading
from support import git, read, write

pytestmark = pytest.mark.long

CLINIC = "Booked in at the Quokka clinic for my knee, says the letter.\n"
LATER = "Moved the appointment to Friday.\nThe bins go out on Monday.\n"
MATTER = "the day of my quokka visit"
TABLE = {
    "Quokka clinic": {"matter": MATTER, "says": "It is booked."},
    "appointment to Friday": {"matter": MATTER, "says": "The quokka visit is on Friday.", "asked": "quokka when?"},
    "bins go out on Monday": "my bin day",
}


@pytest.fixture
def drafter(tmp_path):
    return TableDrafter(tmp_path / "drafter").knows(TABLE)


def fact_vectors(vault):
    (place,) = vault.path.glob(".git/memtool/cache/facts-vectors-*.sqlite")
    with sqlite3.connect(place) as database:
        return database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_every_version_goes_under_every_name_and_borrowed_wording_is_read_again(vault, drafter, memtool):
    drafter.serves(vault)
    write(vault, "letter.md", CLINIC)
    write(vault, "later.md", LATER)
    vault.consolidate()
    git(vault, "mv", "letter.md", "knee.md")
    vault.consolidate()
    assert fact_vectors(vault) == 3

    preview = vault.erase("knee.md")
    assert preview.readings == ["readings/knee.md.yaml", "readings/letter.md.yaml"]
    assert preview.reworded == ["later.md"]
    assert "until they are read again:\n   later.md" in memtool("forget", "knee.md", "--erase", code=1)
    vault.erase("knee.md", confirm=True)
    assert traces(vault) == traces(vault, "knee") == traces(vault, "letter.md") == []
    assert fact_vectors(vault) == 1
    left = reading_in(vault, "later.md")
    assert not left.vetoes
    assert {left.reader_of(fact) for fact in left.facts} == {left.by}

    asked = len(drafter.prompts)
    drafter.knows({"appointment to Friday": "my appointment"})
    vault.consolidate()
    assert drafter.lines_given(asked) == ["Moved the appointment to Friday."]
    assert [fact.matter for fact in reading_in(vault, "later.md").facts] == ["my appointment", "my bin day"]


@pytest.mark.parametrize("state", ["committed", "edited", "ignored", "broken"])
def test_readings_that_were_written_by_hand(vault, drafter, state):
    write(vault, ".gitignore", "readings/\n" * (state == "ignored"))
    write(vault, "letter.md", CLINIC)
    write(vault, "later.md", LATER)
    write(vault, "third.md", "It went well.\n")
    write_reading(vault, "letter.md", ("Quokka clinic", MATTER, "My knee is seen at Quokka."))
    place = write_reading(vault, "later.md", ("appointment to Friday", MATTER.upper()), ("bins go out", "my bin day"))
    write_reading(vault, "third.md", ("went well", "how it went", "Well: my knee is seen at Quokka"), by="person")
    if state == "broken":
        place.write_text(place.read_text() + "  - [")
    if state != "edited":
        vault.snapshot()
    vault.recall("When is the visit?")
    vault.erase("letter.md", confirm=True)
    assert traces(vault) == []
    assert state == "broken" or [fact.matter for fact in reading_in(vault, "later.md").facts] == ["", "my bin day"]
    drafter.knows({}).serves(vault)
    vault.consolidate()
    assert "Moved the appointment to Friday." in drafter.lines_given()


@pytest.mark.parametrize("kind", ["veto", "join"])
@pytest.mark.parametrize("answer", ["none", "yes", "no"])
def test_a_card_on_two_other_notes_loses_the_name_of_its_matter(vault, drafter, kind, answer):
    last_name = "quokka day" if kind == "veto" else "quoka day"
    drafter.knows({"Quokka clinic": "quokka day", "Monday": "quokka day", "Sunday": last_name}).serves(vault)
    write(vault, "memtool.yaml", read(vault, "memtool.yaml") + "model: none\n")
    write(vault, "2026-01-01.md", CLINIC)
    write(vault, "2026-02-01.md", "The visit is on Monday.\n")
    write(vault, "2026-03-01.md", "The visit is on Sunday.\n")
    vault.consolidate()
    last = "readings/2026-03-01.md.yaml"
    write(vault, last, re.sub("(?m)^machine: .*", "machine: other", read(vault, last)))
    vault.prune()
    (card,) = vault.findings(kind=kind).proposals
    assert "quokka day" in card.why
    assert "2026-01-01.md" not in card.refs
    if answer != "none":
        vault.accept(card.id) if answer == "yes" else vault.reject([card.id])
    vault.erase("2026-01-01.md", confirm=True)
    assert traces(vault) == []


def test_another_note_of_its_name_keeps_its_reading(vault, drafter):
    drafter.serves(vault)
    write(vault, "Untitled.md", CLINIC)
    vault.consolidate()
    git(vault, "mv", "Untitled.md", "knee.md")
    vault.snapshot()
    write(vault, "Untitled.md", "The bins go out on Monday.\n")
    vault.consolidate()
    before = read(vault, "readings/Untitled.md.yaml")
    vault.erase("knee.md", confirm=True)
    assert traces(vault) == []
    assert read(vault, "readings/Untitled.md.yaml") == before
    assert "bin day" in before


@pytest.mark.parametrize("what", ["turn", "passage", "memory", "project"])
def test_what_is_cut_from_a_log_leaves_its_reading(vault, host, drafter, what):
    drafter.knows(TABLE | {"Thanks": {"kind": "event", "says": "Thanked for quokka."}}).serves(vault)
    host.prompt(CLINIC)
    host.prompt("Thanks. The bins go out on Monday.")
    host.end()
    log = host.log().path
    vault.consolidate()
    assert len(reading_in(vault, log).facts) == 3
    if what == "memory":
        vault.erase(vault.remember(CLINIC).id, confirm=True)
    elif what == "project":
        vault.erase(project="shop", confirm=True)
    else:
        vault.erase(f"{log}#1", passage="Quokka" if what == "passage" else None, confirm=True)
    assert traces(vault) == []
    if what != "project":
        drafter.knows(TABLE)
        vault.consolidate()
        assert [fact.matter for fact in reading_in(vault, log).facts] == ["my bin day"]


@pytest.mark.parametrize("has_pushed", [False, True])
def test_a_machine_that_read_it_meanwhile_keeps_nothing(laptop, desktop, remote, drafter, tmp_path, has_pushed):
    write(laptop, "letter.md", CLINIC)
    write(laptop, "later.md", LATER)
    settle(laptop, desktop)
    drafter.serves(desktop)
    desktop.consolidate()
    third = clone(remote, tmp_path / "third")
    if has_pushed:
        settle(desktop, third)
        third.recall("When is the visit?")
    laptop.erase("letter.md", confirm=True)
    laptop.sync(publish_erase=True)
    settle(desktop, third, laptop)
    assert traces(laptop) == traces(desktop) == traces(third) == []
    assert [fact.matter for fact in reading_in(laptop, "later.md").facts] == ["", "my bin day"]


def test_a_short_turn_that_another_machine_has_read(laptop, desktop, host, drafter):
    host.prompt("Quokka clinic.")
    host.prompt("The bins go out on Monday.")
    host.end()
    settle(laptop, desktop)
    drafter.serves(desktop)
    desktop.consolidate()
    laptop.erase(f"{host.log().path}#1", confirm=True)
    laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    assert traces(laptop) == traces(desktop) == []
