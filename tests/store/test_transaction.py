import errno
import subprocess
import sys

import pytest
from support import TOKEN, git, git_hook, paths, posix_only, read, refused, tree, write

from memtool import Vault
from memtool.machine import files
from memtool.store import journal


def operations(vault):
    return [entry.operation for entry in vault.log().entries]


def test_hand_edits_get_a_commit_of_their_own(vault):
    write(vault, "hand.md", "By hand.")
    assert vault.status().edited == ["hand.md"]
    saved = vault.remember("By memtool.")
    ours, theirs, _ = vault.log().entries
    assert (ours.paths, theirs.paths, theirs.actor) == ({saved.path: "added"}, {"hand.md": "added"}, "outside")


def test_reading_changes_nothing(vault):
    write(vault, "n.md", "---\ntitle: Garden: spring\nzip: 0123\n---\nBeans\r\n")
    before = tree(vault.path), git(vault, "rev-parse", "HEAD")
    for act in (vault.index, vault.list, vault.status, vault.check, vault.log, lambda: vault.recall("beans")):
        act()
    assert (tree(vault.path), git(vault, "rev-parse", "HEAD")) == before


def test_a_hand_edited_secret_is_held_back_even_when_staged(vault):
    write(vault, "keys.md", f"First line\n{TOKEN}\n")
    git(vault, "add", "keys.md")
    assert "keys.md:2" in vault.remember("Something else.").missing[0]
    assert "kept out of commits" in vault.edit("keys.md", append="More.").missing[0]
    assert TOKEN not in git(vault, "log", "-p")
    assert TOKEN in read(vault, "keys.md")
    assert [problem.path for problem in vault.status().held] == ["keys.md"]
    assert vault.edit("keys.md", replace=(TOKEN, "in the safe")).commit


@pytest.mark.parametrize(("path", "text"), [("drafts/idea.md", "Only here.\n"), ("idea.md", f"{TOKEN}\n")])
def test_changes_to_text_that_no_commit_holds_can_be_undone_too(rough, path, text):
    write(rough, ".gitignore", "drafts/\n")
    write(rough, path, text)
    other = rough.remember("Something else.")
    rough.edit(path, append="More.")
    rough.forget(path)
    assert [rough.undo().paths, rough.undo().paths] == [[path], [path]]
    assert read(rough, path) == text
    assert rough.show(other.id)
    assert "idea" not in git(rough, "log", "-p")


def test_what_the_person_staged_is_kept(vault):
    write(vault, "untrack.md", "x")
    vault.snapshot()
    write(vault, "n.md", "staged")
    git(vault, "add", "n.md")
    write(vault, "n.md", "later")
    write(vault, ".gitignore", "untrack.md\n")
    git(vault, "rm", "-q", "--cached", "untrack.md")
    vault.remember("A fact.")
    assert "+staged" in git(vault, "log", "-p")
    assert "untrack.md" not in git(vault, "ls-files")


def test_a_conflict_is_left_to_the_person_and_their_resolution_stands(vault):
    write(vault, "a.md", "base\n")
    vault.snapshot()
    write(vault, "a.md", "stashed\n")
    git(vault, "stash", "-q")
    write(vault, "a.md", "committed\n")
    git(vault, "commit", "-qam", "Mine")
    subprocess.run(["git", "stash", "pop"], cwd=vault.path, capture_output=True)
    assert "unresolved conflict" in vault.edit("a.md", append="extra").missing[0]
    assert vault.list()
    assert git(vault, "status", "--porcelain") == "UU a.md"
    write(vault, "a.md", "resolved\n")
    git(vault, "commit", "-qam", "Resolve")
    vault.list()
    assert git(vault, "show", "HEAD:a.md") == "resolved"
    assert vault.status().uncommitted == []


@posix_only
def test_one_rejected_text_does_not_block_everything_after_it(vault):
    git_hook(vault, "pre-commit", "! git diff --cached | grep -q '^+.*TODO'")
    rejected = vault.remember("TODO buy milk", title="Milk")
    vault.forget(rejected.id)
    assert vault.remember("Fine.").commit
    assert vault.status().uncommitted == []


@pytest.mark.long
def test_with_git_locked_the_text_is_saved_and_later_commits_catch_up_in_order(vault):
    write(vault, "n.md", "one\n")
    lock = write(vault, ".git/index.lock", "")
    saved = vault.remember("Saved all the same.")
    vault.edit("n.md", append="two")
    write(vault, "n.md", "one\ntwo\nthree\n")
    assert saved.commit is None
    assert "index.lock" in saved.missing[0]
    status = vault.status()
    assert len(status.uncommitted) == 2
    assert "index.lock" in status.missing[0]
    lock.unlink()
    assert operations(vault) == ["edit", "outside", "remember", "init"]
    vault.undo()
    assert read(vault, "n.md") == "one\nthree\n"


@posix_only
def test_a_rejecting_git_hook_loses_nothing(vault):
    hook = git_hook(vault, "pre-commit", "echo not today >&2; exit 1")
    assert "not today" in vault.remember("First.").missing[0]
    hook.unlink()
    vault.remember("Second.")
    assert operations(vault) == ["remember", "remember", "init"]


@posix_only
@pytest.mark.long
def test_a_git_that_waits_is_stopped(vault, monkeypatch):
    hook = git_hook(vault, "pre-commit", "sleep 600")
    monkeypatch.setenv("MEMTOOL_GIT_TIMEOUT", "2")
    assert "did not finish" in vault.remember("First.").missing[0]
    hook.unlink()
    assert vault.remember("Second.").commit


def test_any_git_configuration_will_do(vault, home):
    settings = (
        "[core]\nautocrlf=true\n[user]\nuseConfigOnly=true\n[status]\nshowUntrackedFiles=no\n[color]\nui=always\n"
    )
    write(
        home, ".gitconfig", settings + "[log]\nshowSignature=true\n[diff]\nrenames=copies\n[grep]\npatternType=fixed\n"
    )
    git(vault, "config", "--unset", "core.autocrlf")
    write(vault, "é [1].md", "a\r\nb\n")
    assert vault.forget("é [1].md").commit
    vault.undo(vault.log().entries[0].id)
    assert read(vault, "é [1].md") == "a\r\nb\n"


def test_the_persons_unfinished_git_work_is_not_committed_into(vault):
    git(vault, "switch", "-q", "--detach")
    assert "detached HEAD" in vault.remember("Waits.").missing[0]
    with refused("git", "detached HEAD"):
        vault.undo()
    git(vault, "switch", "-q", "main")
    assert operations(vault)[0] == "remember"


def test_a_full_disk_leaves_no_half_change(vault, monkeypatch):
    for name in "ab":
        write(vault, f"{name}.md", "old")
    vault.snapshot("old")
    for name in "ab":
        write(vault, f"{name}.md", "new")
    before, real = tree(vault.path), files.write_file

    def filling(place, data, **options):
        if place.name == "b.md":
            raise OSError(errno.ENOSPC, "No space left on device")
        real(place, data, **options)

    monkeypatch.setattr(files, "write_file", filling)
    with refused("disk", "No space left", "Nothing was written"):
        vault.rollback("old", reason="test")
    assert tree(vault.path) == before


CRASH = """
import os, sys
from memtool import Vault
from memtool.git import run as git
from memtool.machine import files
from memtool.store import journal
left = int(sys.argv[2])
def dying(real):
    def step(*arguments, **options):
        global left
        result = real(*arguments, **options)
        left -= 1
        if not left:
            os._exit(9)
        return result
    return step
files.write_file, files.remove_file = dying(files.write_file), dying(files.remove_file)
journal.JournalEntry.mark_written = dying(journal.JournalEntry.mark_written)
git.Git.stage, git.Git.commit = dying(git.Git.stage), dying(git.Git.commit)
Vault(sys.argv[1]).rollback("old", reason="test")
"""


def crash_in_rollback(vault, step):
    write(vault, "a.md", "old")
    write(vault, "b.md", "old")
    vault.snapshot("old")
    old = tree(vault.path)
    for name in "abc":
        write(vault, f"{name}.md", "new")
    vault.snapshot("new")
    assert subprocess.run([sys.executable, "-c", CRASH, vault.path, str(step)]).returncode == 9
    return old


@pytest.mark.parametrize("step", range(1, 8))
def test_the_next_command_finishes_what_a_crash_began(vault, step):
    old = crash_in_rollback(vault, step)
    assert paths(vault.list()) == ["a.md", "b.md"]
    assert tree(vault.path) == old
    assert operations(vault).count("rollback") == 1
    assert git(vault, "status", "--porcelain") == ""


def test_a_crashed_change_is_discarded_whole_if_the_person_has_since_edited(vault):
    crash_in_rollback(vault, 3)
    write(vault, "b.md", "edited since")
    vault.list()
    assert [read(vault, f"{name}.md") for name in "abc"] == ["new", "edited since", "new"]


@pytest.mark.long
def test_three_processes_append_and_every_line_survives(vault):
    write(vault, "n.md", "")
    script = (
        "import sys, memtool\nfor n in range(15): memtool.Vault(sys.argv[1]).edit('n.md', append=f'{sys.argv[2]} {n}')"
    )
    workers = [subprocess.Popen([sys.executable, "-c", script, vault.path, name]) for name in "abc"]
    assert [worker.wait() for worker in workers] == [0, 0, 0]
    assert sorted(read(vault, "n.md").splitlines()) == sorted(f"{name} {n}" for name in "abc" for n in range(15))
    assert [entry.operation for entry in Vault(vault.path).log(limit=99).entries].count("edit") == 45


def test_an_editor_that_saves_at_the_last_moment_wins(vault, monkeypatch):
    write(vault, "n.md", "one\n")
    real = journal.record
    monkeypatch.setattr(journal, "record", lambda *a, **k: write(vault, "n.md", "saved\n") and real(*a, **k))
    with refused("changed"):
        vault.edit("n.md", append="two")
    assert read(vault, "n.md") == "saved\n"
    assert vault.status().uncommitted == []
