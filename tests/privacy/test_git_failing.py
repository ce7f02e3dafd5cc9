"""What only history shows to be private stays hidden while git cannot be asked. All text is invented."""

import os
import shutil
from contextlib import contextmanager

import pytest
from diaries import RULES, move, served
from readers import write_reading
from support import git, note, posix_only, write

from memtool import Reader, Vault

pytestmark = posix_only
LETTER, MATTER = (
    "Booked in at the Quokka clinic for my knee.\nThe bins go out on Monday.\n",
    "the day of my quokka visit",
)


@pytest.fixture(params=["log", ""], ids=["history", "everything"])
def failing_git(request, tmp_path, monkeypatch):
    """Inside this, git fails for `log`, as with a damaged object, or for everything, as in another user's folder."""
    script = f'case "$*" in *--version) ;; *" {request.param}"*) echo "fatal: no luck" >&2; exit 128;; esac\n'
    program = write(tmp_path, "bin/git", f'#!/bin/sh\n{script}exec {shutil.which("git")} "$@"\n')
    program.chmod(0o755)

    @contextmanager
    def failing():
        with monkeypatch.context() as patch:
            patch.setenv("PATH", str(program.parent), prepend=os.pathsep)
            yield

    return failing


def delete_the_reading(vault):
    git(vault, "rm", "-q", "readings/letter.md.yaml")
    note(vault, "letter.md", LETTER, private="true")


def move_the_sentence(vault):
    write(vault, "Diary/knee.md", LETTER.splitlines()[0])
    write(vault, "letter.md", LETTER.splitlines()[1])


@pytest.mark.parametrize("hide", [delete_the_reading, move_the_sentence])
def test_borrowed_wording_stays_hidden(vault, failing_git, hide):
    write(vault, "memtool.yaml", RULES)
    write(vault, "letter.md", LETTER)
    write(vault, "2026-05-01.md", "Moved the visit to Friday.\nThe fence is green.\n")
    write_reading(vault, "letter.md", ("Quokka clinic", MATTER))
    write_reading(vault, "2026-05-01.md", ("to Friday", MATTER), ("is green", "the colour of my fence"))
    vault.snapshot()
    assert vault.recall("What is the day of my visit?").facts
    hide(vault)
    vault.snapshot()
    with Vault(vault.path, reader=Reader("coder")) as agent:
        with failing_git():
            answer = agent.recall("What is the day of my visit?")
            assert MATTER not in [fact.matter for fact in answer.facts]
            assert "2026-05-01.md" in [hit.path for hit in answer.hits]
            assert "git" in " ".join(answer.missing)
            assert MATTER in [fact.matter for fact in vault.recall("What is the day of my visit?").facts]
        assert MATTER not in [fact.matter for fact in agent.recall("What is the day of my visit?").facts]
        assert agent.recall("What colour is my fence?").facts


def test_a_fresh_clone_serves_no_agent_before_its_history_has_been_read(diary, failing_git, tmp_path):
    move(diary, "Diary/w.md", "w.md")
    diary.snapshot()
    git(diary, "clone", "-q", ".", tmp_path / "clone")
    with failing_git(), Vault(tmp_path / "clone") as person, Vault(person.path, reader=Reader("coder")) as agent:
        assert agent.recall("wombat year").hits == []
        assert "agents get no note" in " ".join(agent.recall("wombat year").missing)
        assert person.recall("wombat year").hits
        assert "no luck" in " ".join(person.status().missing)
    assert "fence" in served(person)
    assert "wombat" not in served(person)


def test_a_vault_whose_history_has_been_read_goes_on_serving(diary, failing_git):
    move(diary, "Diary/w.md", "w.md")
    diary.snapshot()
    with failing_git(), Vault(diary.path, reader=Reader("coder")) as agent:
        assert [hit.path for hit in agent.recall("wombat year, or the fence").hits] == ["plans.md"]


def test_a_source_serves_no_agent_before_its_history_has_been_read(diary, failing_git, tmp_path):
    move(diary, "Diary/w.md", "w.md")
    diary.snapshot()
    git(diary, "clone", "-q", ".", tmp_path / "clone")
    with Vault(Vault.init(tmp_path / "other").path) as other:
        other.remember("The wombat is a marsupial.")
        other.add_source(tmp_path / "clone", name="old")
        with failing_git(), Vault(other.path, reader=Reader("coder")) as agent:
            answer = agent.recall("wombat year")
            assert [hit.text for hit in answer.hits] == ["The wombat is a marsupial."]
            assert "in a source" in " ".join(answer.missing)


def test_a_teammates_note_does_not_pass_for_the_persons(vault, failing_git):
    write(vault, "fence.md", "The fence is green.\n")
    git(vault, "add", "fence.md")
    git(vault, "commit", "-qm", "Add the fence", "--author", "A teammate <mate@example.invalid>")
    assert "A teammate" in vault.recall("fence").hits[0].by
    vault.remember("The gate is red.")
    with failing_git(), Vault(vault.path) as opened:
        assert "A teammate" in opened.recall("fence").hits[0].by
