from datetime import date

import pytest
from exports import Transcript, import_chat
from support import commit_on, git, note, write

from memtool import Reader, Vault
from memtool.search.results import Recalled
from memtool.text.data import to_data

RUNBOOK = "# Runbook\n\nThe staging database listens on port 5432.\n\nBackups run every night.\n"
MOVED = "Moved the staging database to port 5433."
PORT = "Which port does the staging database use?"


def hit_in(found, path):
    return next(hit for hit in found.hits if hit.path == path)


def later_of(vault, question, path="old.md", **options):
    return [each.path for each in hit_in(vault.recall(question, **options), path).later]


@pytest.fixture
def moved(vault):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    write(vault, "2026-03-01.md", f"- Lunch with the team\n- {MOVED}\n")
    return vault


@pytest.mark.parametrize(
    "old, new, question, is_later",
    [
        ("I live at 14 Elm Street.", "Moving day! Got the keys to 9 Oak Road.", "What is my address?", True),
        ("Priya is my manager.", "Alice is my manager.", "Who is my manager?", True),
        ("We use Jest for testing.", "We migrated the tests to Vitest.", "Which test runner do we use?", True),
        ("Ich wohne in der Gartenstraße 4.", "Wir wohnen jetzt im Lindenweg 9.", "Wo wohne ich?", True),
        ("I am allergic to peanuts.", "I am allergic to shellfish.", "What am I allergic to?", False),
        ("Ran 5 km in 28 minutes.", "Ran 8 km in 47 minutes.", "How far did I run?", False),
        ("Staging uses port 8081.", "Production now uses port 8080.", "What port is staging on?", False),
        ("Priya is my manager.", "Had lunch with Priya, my manager.", "Who is my manager?", False),
    ],
)
def test_a_change_is_a_later_word_and_a_look_alike_is_not(vault, old, new, question, is_later):
    note(vault, "old.md", old, date="2026-01-10")
    note(vault, "new.md", new, date="2026-03-01")
    found = vault.recall(question)
    assert not found.weak and hit_in(found, "new.md").later == []
    assert later_of(vault, question) == (["new.md"] if is_later else [])


@pytest.mark.long
def test_every_door_shows_both_with_their_dates_the_newer_first(moved, memtool, host):
    word = {"path": "2026-03-01.md", "line": 2, "text": f"- {MOVED}", "date": "2026-03-01", "by": "person"}
    assert next(hit for hit in memtool.json("recall", PORT)["hits"] if hit["path"] == "old.md")["later"] == [word]
    assert Recalled.from_data(to_data(moved.recall(PORT))) == moved.recall(PORT)
    with host.serving() as agent:
        shown = [memtool("recall", PORT), agent.call("recall", question=PORT)]
    for text in [*shown, host.prompt("The staging database listens on which port?")]:
        assert text.index("2026-03-01") < text.index("5433") < text.index("2026-01-10") < text.index("5432")
    assert [text.count("5433") for text in shown] == [1, 1]


def test_it_needs_no_model(moved):
    write(moved, "memtool.yaml", "format: 1\nmodel: none\n")
    assert later_of(moved, PORT) == ["2026-03-01.md"]


def test_the_newest_comes_first_and_none_from_after_as_of(moved):
    note(moved, "again.md", "The staging database now listens on port 5440.", date="2026-05-01")
    assert later_of(moved, PORT) == ["again.md", "2026-03-01.md"]
    assert later_of(moved, PORT, as_of="2026-04") == ["2026-03-01.md"]
    assert later_of(moved, PORT, as_of="2026-02") == []


def test_a_session_counts_for_offers_too_and_the_person_outweighs_the_agent(vault, host, shop):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    log = import_chat(vault, "Ports", "2026-03-01", MOVED, "Noted.")
    import_chat(vault, "Help", "2026-04-01", "Hello.", "The staging database now listens on port 9999.")
    assert later_of(vault, PORT) == [log]
    Transcript("ports", str(shop), "2026-03-02").person(MOVED).agent("Noted.").into(vault)
    assert "5433" in host.prompt("The staging database listens on which port?")


@pytest.mark.parametrize("header", [{"private": "true"}, {"project": "other"}])
def test_an_agent_gets_no_later_word_that_it_may_not_read(vault, header):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    note(vault, "new.md", MOVED, date="2026-03-01", **header)
    vault.prune()
    assert later_of(vault, PORT) == ["new.md"]
    with Vault(vault.path, reader=Reader("coder", "shop")) as agent:
        (hit,) = agent.recall(PORT).hits
    assert hit.later == [] and hit.waiting == []


def test_a_secret_in_a_later_word_is_redacted(moved):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    write(moved, "2026-03-01.md", f"{MOVED} Token {token}\n")
    with Vault(moved.path, reader=Reader("coder")) as agent:
        (word,) = hit_in(agent.recall(PORT), "old.md").later
    assert "5433" in word.text and token not in word.text
    (moved.path / "2026-03-01.md").unlink()


def test_of_two_equal_fits_the_newer_is_first_unless_the_past_is_asked_for(vault):
    note(vault, "a.md", "The standup is at 9:30.", date="2026-01-10")
    note(vault, "b.md", "The standup is at 10:00.", date="2026-03-01")
    for question, first in (("When is the standup?", "b.md"), ("When was the standup before?", "a.md")):
        hits = vault.recall(question).hits
        assert hits[0].path == first and hits[0].score > hits[1].score
        assert sum(hits[0].signals.values()) == pytest.approx(hits[0].score, abs=0.001)


def test_a_change_that_waits_is_mentioned(moved):
    (proposal,) = moved.prune().proposals
    assert f"A change to old.md waits in the inbox: update {proposal.id}." in moved.recall(PORT).missing
    moved.reject([proposal.id])
    assert moved.recall(PORT).missing == []


class TestAge:
    def test_it_comes_from_git_through_a_move_and_a_clone(self, moved, tmp_path):
        git(moved, "mv", "old.md", "runbook.md")
        git(moved, "commit", "-m", "Rename")
        git(tmp_path, "clone", moved.path, "copy")
        with Vault(tmp_path / "copy") as copy:
            hit = copy.recall(PORT).hits[0]
        assert (hit.date, hit.written, hit.age_days) == (None, date(2026, 1, 10), 156)

    def test_an_edit_elsewhere_makes_a_line_no_younger(self, moved):
        commit_on(moved, "2026-05-01", "old.md", RUNBOOK.replace("every night", "every hour"))
        assert later_of(moved, PORT) == ["2026-03-01.md"]
        assert moved.recall("How often do backups run?").hits[0].written == date(2026, 5, 1)

    def test_a_line_that_was_edited_since_has_no_later_word(self, moved):
        commit_on(moved, "2026-05-01", "old.md", RUNBOOK.replace("5432", "5440"))
        assert later_of(moved, PORT) == []

    def test_an_adopted_note_is_outdated_by_an_announced_change_and_outdates_none(self, tmp_path):
        write(tmp_path / "notes", "old.md", RUNBOOK)
        write(tmp_path / "notes", "2026-03-01.md", MOVED)
        with Vault(Vault.init(tmp_path / "notes").path) as vault:
            assert later_of(vault, PORT) == ["2026-03-01.md"] and later_of(vault, PORT, "2026-03-01.md") == []
