"""In a vault that two people sync, each one's words keep their name. The people are invented."""

import pytest
from hosts import Host
from machines import clone
from support import git, read, write

from memtool import Reader, Vault

RULE = "From now on we always indent with tabs, because spaces drift."


@pytest.fixture
def theirs(laptop, remote, tmp_path):
    with clone(remote, tmp_path / "theirs") as opened:
        git(opened, "config", "user.name", "Teammate")
        git(opened, "config", "user.email", "teammate@example.invalid")
        yield opened


def take_in(mine, theirs):
    theirs.sync()
    mine.sync()


@pytest.mark.long
def test_a_teammates_session_is_served_under_their_name_and_teaches_nothing(laptop, theirs, shop):
    host = Host(theirs, shop)
    host.prompt(RULE)
    host.prompt("correction: the Zinnia contract names May as its month")
    host.end()
    Vault(theirs.path, reader=Reader("claude-code", "shop")).propose("lesson", [], "A rule.", text=RULE)
    take_in(laptop, theirs)
    assert len(theirs.findings(kind="lesson").proposals) == len(theirs.wake(folder=shop).advice) == 1
    assert laptop.findings(kind="lesson").proposals == laptop.wake(folder=shop).advice == []
    assert laptop.recall("How do we indent?").hits[0].by == "Teammate"
    assert laptop.sessions().sessions[0].teammate == "Teammate"
    assert f'Teammate: "{RULE}"' in laptop.wake(folder=shop).text
    assert "Teammate's" in Host(laptop, shop).prompt("Which month does the Zinnia contract name?")
    with Vault(laptop.path, reader=Reader("helper", "shop")) as agents:
        assert agents.claims('You said "we always indent with tabs".').claims != []


def test_a_teammates_note_keeps_their_name_through_a_move_and_an_export(laptop, theirs):
    path = theirs.remember("I am allergic to walnuts.").path
    take_in(laptop, theirs)
    assert theirs.show(path).by == "person"
    assert "by Teammate" in laptop.show(path).origin
    git(laptop, "mv", path, "moved.md")
    git(laptop, "commit", "-m", "Move it")
    assert laptop.recall("Who is allergic?").hits[0].by == "Teammate"
    assert [record["header"].get("by") for record in laptop.export().records] == ["Teammate", None]


def test_a_line_that_a_teammate_adds_to_my_note_is_theirs(laptop, theirs):
    write(theirs, "trip.md", read(theirs, "trip.md") + "\n## Food\n\nI am allergic to walnuts.\n")
    take_in(laptop, theirs)
    assert laptop.recall("allergic to walnuts").hits[0].by == "Teammate"
    assert laptop.recall("When do we leave?").hits[0].by == "person"


@pytest.mark.long
@pytest.mark.parametrize("joined_by", ["name", "address", "mailmap"])
def test_my_other_identity_is_me(laptop, theirs, joined_by):
    if joined_by == "mailmap":
        write(laptop, ".mailmap", "Test <test@example.invalid> <teammate@example.invalid>\n")
    elif joined_by == "name":
        git(theirs, "config", "user.name", "Test")
    else:
        git(theirs, "config", "user.email", "test@example.invalid")
    path = theirs.remember("I am allergic to walnuts.").path
    take_in(laptop, theirs)
    assert laptop.show(path).by == "person"
