"""Merge case 14: readings merge by statement, and the person's decisions on either side hold. All text is invented."""

import pytest
from erasures import day
from machines import settle
from readers import TableDrafter, edit_fact, reading_in, write_reading
from support import TOKEN, git, note, read, tree, write

from memtool import Reader, Vault

pytestmark = pytest.mark.long

HOME = "- Broadband is Corvo\n- Bins go out on Tuesday\n- The boiler is a Wren\n"
TABLE = {"Corvo": "my provider", "Tuesday": "my bin day", "Wren": "my boiler"}
OTHER_TABLE = {"is Corvo": "who gives me internet", "on Tuesday": "when bins go", "a Wren": "what heats the house"}


@pytest.fixture
def models(laptop, desktop, tmp_path):
    """The two machines' drafters, which word everything differently."""
    write(laptop, "memtool.yaml", "format: 1\nmodel: none\n")
    write(laptop, "home.md", HOME)
    settle(laptop, desktop)
    return [
        TableDrafter(tmp_path / f"model-{vault.path.name}").knows(table).serves(vault)
        for vault, table in ((laptop, TABLE), (desktop, OTHER_TABLE))
    ]


@pytest.fixture
def shared(laptop, desktop, models):
    """One reading, which both machines have."""
    laptop.consolidate()
    settle(laptop, desktop)
    return models


def at_rest(vaults, models, source="home.md"):
    """What the facts say once all have synced. That asks the person nothing, and no model, and then nothing moves."""
    asked = [len(model.prompts) for model in models]
    assert settle(*vaults).conflicts == []
    for vault in vaults:
        vault.consolidate()
    settle(*vaults)
    files = tree(vaults[0].path)
    for vault in vaults:
        vault.consolidate()
        assert vault.sync().pushed == 0
        assert vault.inbox().proposals == []
    assert [len(model.prompts) for model in models] == asked
    assert [path for path in files if path.startswith("readings/") and "trip" not in path] == [
        f"readings/{source}.yaml"
    ]
    return [fact.says for fact in reading_in(vaults[0], source).facts]


@pytest.fixture(params=["the laptop merges", "the desktop merges"])
def both(request, laptop, desktop):
    return (desktop, laptop) if "laptop" in request.param else (laptop, desktop)


def test_both_read_it_and_each_statement_keeps_one_side_s_facts(laptop, desktop, both, models):
    for vault in both:
        vault.consolidate()
    edit_fact(laptop, "home.md", "Corvo")
    edit_fact(desktop, "home.md", "on Tuesday", "It is Wednesday.")
    assert at_rest(both, models) in (["It is Wednesday.", "Wren"], ["It is Wednesday.", "a Wren"])


def test_each_edits_a_line_and_reads_it(laptop, desktop, both, shared):
    write(laptop, "home.md", HOME.replace("is Corvo", "is Corvo still"))
    write(desktop, "home.md", HOME.replace("a Wren", "a Wren too"))
    for vault in both:
        vault.consolidate()
    assert at_rest(both, shared) == ["Corvo", "Tuesday", "a Wren"]


def test_a_veto_and_a_correction_outlast_the_other_machine_s_reading_of_their_edited_lines(
    laptop, desktop, both, shared
):
    edit_fact(laptop, "home.md", "Corvo")
    edit_fact(laptop, "home.md", "Tuesday", "It is Wednesday.")
    write(desktop, "home.md", HOME.replace("\n", ", I think\n"))
    desktop.consolidate()
    assert at_rest(both, shared) == ["It is Wednesday.", "a Wren"]


def test_a_veto_follows_a_rename(laptop, desktop, both, shared):
    edit_fact(laptop, "home.md", "Corvo")
    git(desktop, "mv", "home.md", "house.md")
    desktop.consolidate()
    assert at_rest(both, shared, "house.md") == ["Tuesday", "Wren"]


def test_a_veto_against_a_forget_asks_nothing(laptop, desktop, both, shared):
    edit_fact(laptop, "home.md", "Corvo")
    desktop.forget("home.md")
    assert settle(*both).conflicts == []
    laptop.consolidate()
    assert not (laptop.path / "readings/home.md.yaml").exists()


def test_a_new_note_from_its_template_does_not_take_over_a_forgotten_one_s_reading(laptop, desktop, both, models):
    write(laptop, "monday.md", day("Broadband is Corvo."))
    laptop.consolidate()
    settle(laptop, desktop)
    edit_fact(desktop, "monday.md", "Corvo", "Corvo, sadly.")
    laptop.forget("monday.md")
    write(laptop, "friday.md", day("The boiler is a Wren."))
    laptop.consolidate()
    settle(*both)
    assert "Corvo" not in read(laptop, "readings/friday.md.yaml")


def test_a_reading_by_hand_that_one_machine_edits_and_the_other_takes_over(laptop, desktop, both, models):
    write_reading(laptop, "home.md", *((quote, matter, quote) for quote, matter in TABLE.items()))
    settle(laptop, desktop)
    write_reading(laptop, "home.md", ("Tuesday", "my bin day", "It is Wednesday."), ("Wren", "my boiler", "Wren"))
    git(desktop, "mv", "home.md", "house.md")
    desktop.consolidate()
    assert sorted(at_rest(both, models, "house.md")) == ["It is Wednesday.", "Wren"]


def test_a_broken_reading_stays_for_the_person_to_repair(laptop, desktop, shared):
    edit_fact(laptop, "home.md", "Corvo")
    laptop.sync()
    broken = read(desktop, "readings/home.md.yaml").replace("facts:", "facts: [")
    write(desktop, "readings/home.md.yaml", broken)
    done = desktop.sync()
    assert read(desktop, "readings/home.md.yaml") == broken
    assert not done.conflicts
    assert "not merged" in str(done.missing)


@pytest.mark.parametrize("then", ["a pass", "forget"])
def test_wording_borrowed_while_the_other_machine_made_its_source_private(laptop, desktop, both, shared, then):
    note(laptop, "home.md", HOME, private="true")
    laptop.consolidate() if then == "a pass" else laptop.forget("home.md")
    write(desktop, "later.md", "Switched to Fennel.\n")
    shared[1].knows({"Fennel": {"matter": "my provider", "says": "Fennel, after Corvo"}})
    desktop.consolidate()
    settle(*both)
    for vault in both:
        with Vault(vault.path, reader=Reader("coder")) as agent:
            assert vault.recall("Who is my provider?").facts
            assert not agent.recall("Who is my provider?").facts


@pytest.mark.parametrize("why", ["ignored", "held back"])
def test_the_reading_of_a_note_that_stays_here_stays_too(laptop, remote, why):
    write(laptop, ".gitignore", "diary.md\n" * (why == "ignored"))
    write(laptop, "diary.md", "I go to the Quokka clinic.\n" + TOKEN * (why == "held back"))
    write_reading(laptop, "diary.md", ("Quokka clinic", "my clinic"))
    assert "readings/diary.md.yaml" in laptop.sync().held
    assert "Quokka" not in git(remote, "log", "-p", "main")


def test_the_first_sync_counts_a_private_note_of_which_only_the_reading_goes(vault, remote):
    write(vault, ".gitignore", "diary.md\n")
    note(vault, "diary.md", "I go to the Quokka clinic.", private="true")
    write_reading(vault, "diary.md", ("Quokka clinic", "my clinic"))
    git(vault, "add", "-A")
    git(vault, "commit", "-qm", "By hand")
    assert vault.sync(remote).first_push.private_notes == 1
