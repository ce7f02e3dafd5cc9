import re
from unittest.mock import patch

import pytest
from readers import TableDrafter, write_reading
from support import TOKEN, commit_on, git, note, posix_only, read, tree, write

from memtool.readings.matters import Matters

LATER, MATTER = "2026-03-01.md", "my dentist"
TABLE = {"Dr Lind": MATTER, "Dr Sung": MATTER}


def kinds(vault):
    return [card.kind for card in vault.findings().proposals]


def answers(vault):
    return [(fact.says, [old.says for old in fact.earlier]) for fact in vault.recall("Who is my dentist?").facts]


@pytest.fixture
def drafter(vault, tmp_path):
    return TableDrafter(tmp_path / "drafter").knows(TABLE).serves(vault)


def with_change(vault, first, by_hand=False):
    commit_on(vault, "2026-01-10", first, "- dentist Dr Lind\n")
    commit_on(vault, "2026-03-01", LATER, "- emergency slot with Dr Sung\n")
    if by_hand:
        write_reading(vault, first, ("Dr Lind", MATTER, "Dr Lind"))
        write_reading(vault, LATER, ("Dr Sung", MATTER, "Dr Sung"))
    else:
        vault.consolidate(everything=True)
    assert answers(vault) == [("Dr Sung", ["Dr Lind"])]
    (card,) = vault.findings().proposals
    return card


@pytest.mark.parametrize("first, form, by_hand", [("health.md", "veto", False), ("2026-01-10.md", None, True)])
def test_a_veto_changes_no_note_can_be_undone_and_outlives_rereading(vault, drafter, first, form, by_hand):
    card = with_change(vault, first, by_hand)
    before = tree(vault.path)
    assert vault.accept(card.id, form=form).paths == [f"readings/{LATER}.yaml"]
    assert (answers(vault), kinds(vault)) == ([("Dr Lind", [])], [])
    vault.undo()
    assert tree(vault.path) == before
    vault.accept(card.id, form=form)
    commit_on(vault, "2026-03-02", LATER, "- emergency slot with Dr Sung, ouch\n")
    vault.consolidate(everything=True)
    assert "ouch" in drafter.prompts[-1]
    assert (answers(vault), kinds(vault)) == ([("Dr Lind", [])], [])


def test_parting_lets_both_hold_also_after_rereading(vault, drafter):
    vault.accept(with_change(vault, "health.md").id, form="part")
    commit_on(vault, "2026-03-02", LATER, "- emergency slot with Dr Sung, ouch\n")
    vault.consolidate(everything=True)
    assert (answers(vault), kinds(vault)) == ([("Dr Lind", [])], [])
    (parted,) = vault.recall("emergency slot with Dr Sung").facts[:1]
    assert parted.path == LATER
    assert "dentist" not in parted.claim


def test_only_matters_with_two_answers_are_looked_into(vault):
    for day, dentist, town in (("2026-01-10", "Dr Lind", "Leeds"), ("2026-03-01", "Dr Sung", "LEEDS")):
        commit_on(vault, day, f"{day}.md", f"- dentist {dentist}\n- still in {town}\n")
        write_reading(vault, f"{day}.md", (town, "my town", town), (dentist, MATTER, dentist))
    with patch.object(Matters, "histories", autospec=True, side_effect=Matters.histories) as histories:
        assert kinds(vault) == ["veto"]
    assert {call.args[1] for call in histories.call_args_list} == {MATTER}


def test_a_parted_name_takes_no_secret_from_its_statement(vault):
    commit_on(vault, "2026-01-10", "2026-01-10.md", "- dentist Dr Lind\n")
    commit_on(vault, "2026-03-01", LATER, f"- Dr Sung has a portal, and its key is {TOKEN}\n")
    write_reading(vault, "2026-01-10.md", ("Dr Lind", MATTER, "Dr Lind"))
    write_reading(vault, LATER, ("Dr Sung", MATTER, "Dr Sung"))
    vault.accept(vault.findings(kind="veto").proposals[0].id, form="part")
    reading = read(vault, f"readings/{LATER}.yaml")
    assert "has a portal" in reading
    assert TOKEN[:12] not in reading


def test_the_offer_of_a_veto_never_waits_in_the_inbox_and_a_no_ends_it(vault):
    card = with_change(vault, "2026-01-10.md", by_hand=True)
    assert (card.kind, vault.prune().proposals) == ("veto", [])
    vault.reject([card.id])
    assert (answers(vault), kinds(vault)) == ([("Dr Sung", ["Dr Lind"])], [])


@posix_only
@pytest.mark.parametrize("first, typed", [("health.md", b"v"), ("2026-01-10.md", b"av")])
def test_one_key_vetoes_and_it_is_not_the_key_for_yes(vault, memtool, first, typed):
    with_change(vault, first, by_hand=True)
    _, output = memtool.on_terminal("prune", typed=typed, after=b"quit", env={"COLUMNS": "120"})
    assert "1 vetoed." in re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", output)
    assert answers(vault) == [("Dr Lind", [])]


class TestJoining:
    def read_apart(self, vault, drafter, machine="other"):
        drafter.knows(TABLE | {"Dr Sung": "my regular dentist", "Fennel": "my broadband provider"})
        commit_on(vault, "2026-01-10", "2026-01-10.md", "- dentist Dr Lind\n")
        commit_on(vault, "2026-03-01", LATER, "- first visit to Dr Sung\n- Fennel is live\n")
        vault.consolidate(everything=True)
        path = f"readings/{LATER}.yaml"
        if machine:
            write(vault, path, re.sub("(?m)^machine: .*", f"machine: {machine}", read(vault, path)))

    @pytest.mark.parametrize("settings", ["", "model: none\n"])
    def test_two_machines_names_become_one_matter(self, vault, drafter, settings):
        write(vault, "memtool.yaml", read(vault, "memtool.yaml") + settings)
        self.read_apart(vault, drafter)
        (card,) = vault.findings().proposals
        assert card.why == 'Two machines have named "my dentist" and "my regular dentist". Are they one matter?'
        vault.accept(card.id)
        assert answers(vault) == [("Dr Sung", ["Dr Lind"])]
        assert vault.recall("Who is my dentist?").facts[0].read_by != "person"
        assert "dentist" not in git(vault, "log", "-1")
        vault.undo()
        vault.reject([card.id])
        assert (sorted(answers(vault)), kinds(vault)) == ([("Dr Lind", []), ("Dr Sung", [])], [])

    def test_one_machines_names_are_left_apart(self, vault, drafter):
        self.read_apart(vault, drafter, machine=None)
        assert kinds(vault) == []

    def test_a_name_goes_no_further_than_its_source(self, vault, drafter):
        self.read_apart(vault, drafter)
        note(vault, "2026-01-10.md", "- dentist Dr Lind", project="shop")
        vault.accept(vault.findings(kind="join").proposals[0].id)
        assert "matter: my regular dentist" in read(vault, "readings/2026-01-10.md.yaml")
