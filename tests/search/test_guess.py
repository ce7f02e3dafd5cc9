"""What recall adds where no model has read: a guess at a later word, and the days of lines and headings."""

from datetime import date

import pytest
from exports import Transcript, import_chat
from readers import write_reading
from support import commit_on, git, note, read, write

from memtool import Reader, Vault

RUNBOOK = "# Runbook\n\nThe staging database listens on port 5432.\n\nBackups run every night.\n"
MOVED = "Moved the staging database to port 5433."
PORT = "Which port does the staging database listen on?"


def guesses(vault, **options):
    first, *others = vault.recall(PORT, **options).hits
    assert first.path == "old.md"
    assert not any(hit.later for hit in others)
    assert all(word.guess for word in first.later)
    return [word.path for word in first.later]


@pytest.fixture
def moved(vault):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    write(vault, "2026-03-01.md", f"- Lunch with the team\n- {MOVED}\n")
    return vault


def test_it_stands_under_the_hit_and_is_called_a_guess(moved, memtool):
    shown = memtool("recall", PORT)
    assert shown.index("5432") < shown.index("A guess") < shown.index("5433")
    assert "Lunch" not in shown
    assert moved.recall(PORT).unread == 2


def test_it_needs_no_embeddings(moved):
    write(moved, "memtool.yaml", read(moved, "memtool.yaml") + "model: none\n")
    assert guesses(moved) == ["2026-03-01.md"]


def test_there_are_two_at_most_the_newest_first_and_none_from_after_as_of(moved):
    write(moved, "2026-05-01.md", "Moved the staging database to port 5440.\n")
    assert guesses(moved) == ["2026-05-01.md", "2026-03-01.md"]
    assert guesses(moved, as_of="2026-04") == ["2026-03-01.md"]
    assert guesses(moved, as_of="2026-02") == []
    write(moved, "2026-05-02.md", "Moved the staging database to port 5441.\n")
    assert len(guesses(moved)) == 2


def test_what_a_model_has_read_is_no_guess(moved):
    write_reading(moved, "2026-03-01.md")
    assert guesses(moved) == []


def test_a_correction_on_the_same_day_follows_by_its_commit(vault):
    first = vault.remember("The staging database listens on port 5432.").path
    second = vault.remember("Staging database: moved to port 5433.").path
    assert [(hit.path, [word.path for word in hit.later]) for hit in vault.recall(PORT, 1).hits] == [(first, [second])]


def test_the_person_s_turn_counts_for_offers_too_but_no_agent_s_and_no_paste(vault, host, shop):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    log = import_chat(vault, "Ports", "2026-03-01", MOVED, "Noted.")
    import_chat(vault, "Help", "2026-04-01", "Hello.", "Moved the staging database to port 9999.")
    import_chat(vault, "Page", "2026-04-02", "Sum up:\n```\nMoved the staging database to port 6001.\n```", "Done.")
    assert guesses(vault) == [log]
    Transcript("ports", str(shop), "2026-03-02").person(MOVED).agent("Noted.").into(vault)
    assert "5433" in host.prompt("The staging database listens on which port?")


def test_it_says_where_it_came_from(vault):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    note(vault, "new.md", MOVED, date="2026-03-01", by="coder", source="read", from_="https://example.org/forum")
    assert "example.org/forum" in vault.recall(PORT).hits[0].later[0].origin


@pytest.mark.parametrize("header", [{"private": "true"}, {"project": "other"}])
def test_an_agent_gets_none_that_it_may_not_read(vault, header):
    commit_on(vault, "2026-01-10", "old.md", RUNBOOK)
    note(vault, "new.md", MOVED, date="2026-03-01", **header)
    assert guesses(vault) == ["new.md"]
    with Vault(vault.path, reader=Reader("coder", "shop")) as agent:
        assert guesses(agent) == []
        assert agent.recall(PORT).unread == 1


def test_a_secret_in_it_is_redacted(moved):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    write(moved, "2026-03-01.md", f"{MOVED} Token {token}\n")
    with Vault(moved.path, reader=Reader("coder")) as agent:
        (word,) = agent.recall(PORT).hits[0].later
    assert "5433" in word.text
    assert token not in word.text
    (moved.path / "2026-03-01.md").unlink()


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
        assert guesses(moved) == ["2026-03-01.md"]
        assert moved.recall("How often do backups run?").hits[0].written == date(2026, 5, 1)

    def test_a_line_that_was_edited_since_has_no_later_word(self, moved):
        commit_on(moved, "2026-05-01", "old.md", RUNBOOK.replace("5432", "5440"))
        assert guesses(moved) == []

    def test_an_adopted_note_is_earlier_than_any_dated_one(self, tmp_path):
        write(tmp_path / "notes", "old.md", RUNBOOK)
        write(tmp_path / "notes", "2026-03-01.md", MOVED)
        with Vault(Vault.init(tmp_path / "notes").path) as vault:
            assert guesses(vault) == ["2026-03-01.md"]

    @pytest.mark.parametrize(
        "heading",
        ["2026-02-17", "Tue 17 Feb", "17. Februar 2026", "February 17th, 2026: a walk", "Walk [[2026-02-17]]"],
    )
    def test_a_heading_dates_what_is_under_it(self, vault, heading):
        write(vault, "diary.md", f"# Diary\n\n## {heading}\nSaw otters.\n\n## 2026-05-30\nPainted the hall.\n")
        write(vault, "2026-02-19.md", "- returned the drill\n")
        (hit,) = vault.recall("What happened on 17 February?").hits
        assert hit.date == date(2026, 2, 17)
        assert "otters" in hit.text
        assert "Painted" not in hit.text
        assert "Painted" not in str(vault.recall("Painted the hall", as_of="2026-03").hits)

    @pytest.mark.parametrize("heading", ["Wedding on 12 June 2026", "2026", "May", "Step 3"])
    def test_a_heading_that_only_mentions_a_day_dates_nothing(self, vault, heading):
        write(vault, "plans.md", f"# Plans\n\n## {heading}\nBook the hall.\n")
        assert vault.recall("Book the hall").hits[0].date is None
