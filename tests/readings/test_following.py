"""Readings follow their sources through forgetting, undo and privacy. All text is invented."""

import json

import pytest
from readers import TableDrafter, edit_fact, reading_in, write_reading
from support import git, note, read, refused, tree, write

from memtool import Reader, Vault

LETTER = "Booked in at the Quokka clinic for my knee.\nThe bins go out on Monday.\n"
MATTER, ASKED = "the day of my quokka visit", "What is the day of my visit?"
TABLE = {"Quokka clinic": MATTER, "to Friday": {"matter": MATTER, "says": "Quokka on Friday."}, "Monday": "my bin day"}
READING = "readings/letter.md.yaml"
RULES = "format: 2\nmodel: none\nrules: [{folder: Diary, private: true}]\n"


@pytest.fixture
def model(vault, tmp_path):
    """It has read a letter, and a later note in the letter's words."""
    write(vault, "memtool.yaml", RULES)
    write(vault, "letter.md", LETTER)
    write(vault, "2026-05-01.md", "Moved the visit to Friday.\n")
    drafter = TableDrafter(tmp_path / "model").knows(TABLE).serves(vault)
    vault.consolidate()
    return drafter


def told(vault, project=None):
    with Vault(vault.path, reader=Reader("coder", project)) as agent:
        return [f"{fact.matter}: {fact.says}" for fact in agent.recall(ASKED).facts if "Friday" in fact.text]


def last(vault, operation):
    return next(entry.id for entry in vault.log(everything=True).entries if entry.operation == operation)


def hide(vault):
    note(vault, "letter.md", LETTER, private="true")


def forget(vault):
    hide(vault)
    vault.forget("letter.md")


def delete_after_a_look(vault):
    hide(vault)
    vault.list()
    (vault.path / "letter.md").unlink()


def rename_and_rewrite(vault):
    hide(vault)
    vault.snapshot()
    (vault.path / "letter.md").unlink()
    write(vault, "other.md", "Nothing of that is left here now.\n")


def move_away_and_use_the_name(vault):
    write(vault, "Diary/knee.md", LETTER)
    write(vault, "letter.md", "A letter to the council about the fence.\n")


def move_the_sentence(vault):
    write(vault, "Diary/knee.md", LETTER.splitlines()[0])
    write(vault, "letter.md", LETTER.splitlines()[1])


def veto_first(vault):
    edit_fact(vault, "letter.md", "Quokka clinic")
    hide(vault)


def narrow_and_delete(vault):
    note(vault, "letter.md", LETTER, project="shop")
    vault.snapshot()
    (vault.path / "letter.md").unlink()


def bring_the_borrower_back(vault):
    gone = vault.forget("2026-05-01.md")
    hide(vault)
    vault.consolidate()
    vault.undo(gone.operation)


def write_the_borrower_again(vault):
    text = read(vault, "2026-05-01.md")
    vault.forget("2026-05-01.md")
    forget(vault)
    write(vault, "2026-05-01.md", text)


def delete_the_reading(vault):
    hide(vault)
    (vault.path / READING).unlink()


def delete_the_reading_with_git(vault):
    git(vault, "rm", "-q", READING)
    git(vault, "commit", "-qm", "Tidy up")
    hide(vault)


def delete_both(vault):
    delete_after_a_look(vault)
    (vault.path / READING).unlink()


def delete_the_reading_and_forget(vault):
    delete_the_reading(vault)
    vault.forget("letter.md")


def empty_the_reading_first(vault):
    hide(vault)
    write(vault, READING, "")
    vault.snapshot()
    assert told(vault) == []
    (vault.path / READING).unlink()


WAYS = [forget, delete_after_a_look, rename_and_rewrite, move_away_and_use_the_name, move_the_sentence, veto_first]
WAYS += [narrow_and_delete, bring_the_borrower_back, write_the_borrower_again]
WAYS += [delete_the_reading, delete_the_reading_with_git, delete_both, delete_the_reading_and_forget]
WAYS += [empty_the_reading_first]


@pytest.mark.parametrize("way", [way if way is forget else pytest.param(way, marks=pytest.mark.long) for way in WAYS])
def test_borrowed_wording_is_kept_from_agents_and_the_drafter_until_it_is_read_again(vault, model, way):
    assert told(vault)
    way(vault)
    assert told(vault) == []
    model.knows({"to Friday": "the day of my visit"})
    vault.consolidate()
    assert told(vault) == ["the day of my visit: to Friday"]
    assert "quokka" not in "".join(model.prompts[1:]).lower()


def test_without_a_drafter_it_stays_hidden_only_while_its_lender_is(vault):
    write(vault, "memtool.yaml", RULES)
    write(vault, "letter.md", LETTER)
    write(vault, "2026-05-01.md", "Moved the visit to Friday.\n")
    write_reading(vault, "letter.md", ("Quokka clinic", MATTER))
    write_reading(vault, "2026-05-01.md", ("to Friday", MATTER))
    vault.snapshot("public")
    (vault.path / "Diary").mkdir()
    git(vault, "mv", "letter.md", "Diary/letter.md")
    vault.consolidate()
    assert told(vault) == []
    write(vault, "memtool.yaml", "format: 2\nmodel: none\n")
    assert told(vault)


def test_a_note_that_moves_into_a_project_lends_without_its_reading(vault, model):
    note(vault, "letter.md", LETTER, project="shop")
    (vault.path / READING).unlink()
    assert told(vault) == []
    assert told(vault, "shop")


def test_a_note_that_is_read_afresh_still_lends_what_it_once_named(vault, model):
    (vault.path / READING).unlink()
    assert told(vault)
    model.knows({"Monday": "my bin day"})
    vault.consolidate()
    assert [fact.quote for fact in reading_in(vault, "letter.md").facts] == ["Monday"]
    assert told(vault)
    hide(vault)
    assert told(vault) == []


def test_a_broken_reading_goes_on_hiding(rough, tmp_path, model):
    before = read(rough, "readings/letter.md.yaml")
    write(rough, "readings/letter.md.yaml", before.replace("facts:", "facts: ["))
    hide(rough)
    assert told(rough) == []
    write(rough, "readings/letter.md.yaml", before)


@pytest.mark.long
def test_a_note_that_leaves_its_project_takes_no_wording_of_the_others_along(vault, model):
    note(vault, "letter.md", LETTER, project="shop")
    note(vault, "2026-05-01.md", "Moved the visit to Friday.", project="shop")
    vault.consolidate()
    write(vault, "2026-05-01.md", "Moved the visit to Friday.\n")
    assert told(vault) == []
    assert told(vault, "shop")
    model.knows({"to Friday": "the day of my visit"})
    vault.consolidate()
    assert told(vault) == ["the day of my visit: to Friday"]


@pytest.mark.parametrize("way", ["forget", "editor"])
def test_removing_a_public_note_hides_nothing_and_costs_nothing(vault, model, way):
    vault.forget("letter.md") if way == "forget" else (vault.path / "letter.md").unlink()
    assert told(vault)
    vault.consolidate()
    assert told(vault)
    assert len(model.prompts) == 1
    assert not (vault.path / "readings/letter.md.yaml").exists()


def test_forget_takes_the_reading_and_undo_brings_both_back(vault, model):
    edit_fact(vault, "letter.md", "Monday")
    before = tree(vault.path)
    vault.forget("letter.md")
    assert list(vault.log().entries[0].paths) == ["letter.md", "readings/letter.md.yaml"]
    vault.undo()
    vault.consolidate()
    assert tree(vault.path) == before
    assert len(model.prompts) == 1


def test_undo_keeps_what_was_read_and_decided_later(vault, model):
    first_reading = last(vault, "read")
    edit_fact(vault, "letter.md", "Quokka clinic")
    write(vault, "letter.md", "The boiler is a Wren.\n" + LETTER.replace("Monday.", "Monday, early."))
    vault.snapshot("vetoed")
    edit = last(vault, "outside")
    model.knows(TABLE | {"Wren": "my boiler"})
    vault.consolidate()

    def quotes():
        return sorted(fact.quote for fact in reading_in(vault, "letter.md").facts)

    undone = vault.undo(edit)
    assert read(vault, "letter.md") == LETTER
    assert "Quokka clinic" in quotes()
    vault.undo(undone.operation)
    assert quotes() == ["Monday", "Wren"]
    assert "readings/2026-05-01.md.yaml" in vault.undo(first_reading).paths
    assert quotes() == ["Monday", "Wren"]
    vault.rollback("vetoed", reason="a test")
    vault.consolidate()
    assert quotes() == ["Monday", "Wren"]
    assert reading_in(vault, "letter.md").vetoes


def test_no_door_gives_a_reading_away(vault, model, tmp_path):
    hide(vault)
    vault.export(tmp_path / "out")
    assert "quokka" not in f"{json.dumps(vault.export().records)} {tree(tmp_path / 'out')}".lower()
    with Vault(vault.path, reader=Reader("coder")) as agent:
        for path in ("readings/letter.md.yaml", "readings/2026-05-01.md.yaml"):
            with refused("not-found"):
                agent.show(path)
