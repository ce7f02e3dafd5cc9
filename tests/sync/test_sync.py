import os
import subprocess

import pytest
from hosts import eventually
from machines import TRIP, all_objects, bare, settle
from support import MEMTOOL, TOKEN, Terminal, git, git_hook, posix_only, read, refused, tree, write

from memtool import Reader, Vault


def tip(repository):
    return git(repository, "rev-parse", "main")


@pytest.mark.long
def test_a_second_machine_from_the_terminal(memtool, remote, home):
    memtool("sync", code=1)
    assert "--remote URL" in memtool.errors
    assert "Synced with" in memtool("sync", "--remote", os.path.relpath(remote, memtool.folder))
    Terminal(home)("clone", remote, "second")
    second = Terminal(home / "second")
    second("remember", "From the second machine.")
    assert "1 ahead, 0 behind" in second("status")
    assert second.json("sync")["commit"] == tip(remote)
    assert memtool.json("sync")["changed"] == ["memories/from-the-second-machine.md"]


def test_reading_makes_no_commit(laptop, desktop, remote):
    before = tip(remote)
    for vault in (laptop, desktop):
        vault.recall("When do we leave?"), vault.wake(), vault.status(), vault.show("trip.md")
    assert settle(laptop, desktop).commit == before


def test_nothing_goes_to_a_remote_that_was_not_confirmed_here(laptop, remote, tmp_path):
    git(tmp_path, "clone", "-q", "-b", "main", remote, "plain")
    plain, elsewhere = Vault(tmp_path / "plain"), bare(tmp_path / "elsewhere.git")
    plain.remember("Mine.")
    with refused("refused", "not confirmed"):
        plain.sync()
    Terminal(plain.path)("sync", "--yes", code=1)
    assert "Mine." not in all_objects(remote)
    plain.sync("origin")
    for setting in ("remote.origin.url", "remote.origin.pushurl", f"url.{elsewhere}.insteadOf"):
        git(plain, "config", setting, remote if "instead" in setting else elsewhere)
        with refused("refused", "now leads to"):
            plain.sync()
        git(plain, "config", "--unset", setting)
        git(plain, "config", "remote.origin.url", remote)
    assert all_objects(elsewhere) == ""
    with refused("refused", "Only the person"):
        Vault(laptop.path, reader=Reader("agent")).sync()


@posix_only
def test_a_terminal_asks_for_that_word(rough, memtool, remote):
    git(rough, "remote", "add", "origin", remote)
    assert memtool.on_terminal("sync", typed=b"y\n", after=b"[y/N]")[0] == 0
    assert tip(remote) == tip(rough)


def test_a_secret_stays_here_and_is_named(laptop, desktop, remote):
    text = TRIP + f"token {TOKEN}\n"
    write(laptop, "trip.md", text)
    laptop.remember("Harmless.")
    done = laptop.sync()
    assert done.held == ["trip.md"]
    assert "trip.md:8" in done.missing[0]
    assert "Harmless" in all_objects(remote)
    desktop.edit("trip.md", replace=("Monday", "Friday"))
    desktop.sync()
    with refused("secret", "trip.md"):
        laptop.sync()
    assert read(laptop, "trip.md") == text
    assert TOKEN not in all_objects(remote) + all_objects(laptop)


def test_an_ignored_file_is_not_overwritten(laptop, desktop):
    write(laptop, ".git/info/exclude", "diary.md\n")
    write(laptop, "diary.md", "Only here.")
    write(desktop, "diary.md", "From there.")
    desktop.sync()
    with refused("refused", "diary.md"):
        laptop.sync()
    assert read(laptop, "diary.md") == "Only here."


@pytest.mark.parametrize("how", ["unrelated", "amended", "wound back", "emptied"])
def test_10_a_rewritten_remote_stops_the_sync(laptop, desktop, remote, tmp_path, how):
    if how == "emptied":
        git(remote, "update-ref", "-d", "refs/heads/main")
    else:
        source = Vault.init(tmp_path / "other").path if how == "unrelated" else desktop
        git(
            source,
            *(("reset", "-q", "--hard", "HEAD^") if how == "wound back" else ("commit", "--amend", "-qm", "Other")),
        )
        git(source, "push", "-qf", remote, "main")
    git(laptop, "fetch", "-q")
    laptop.remember("New here.")
    files, refs = tree(laptop.path), git(remote, "for-each-ref")
    for _ in range(2):
        with refused("refused", "--join"):
            laptop.sync()
    assert (tree(laptop.path), git(remote, "for-each-ref")) == (files, refs)
    assert "--join" in laptop.status().sync.failure
    laptop.sync(join=True)
    assert tree(laptop.path) == files
    assert tip(remote) == tip(laptop)
    assert laptop.status().sync.failure is None


@posix_only
def test_a_push_that_loses_the_race_is_tried_again(laptop, desktop, remote):
    desktop.remember("Quicker.")
    laptop.remember("Slower.")
    git_hook(laptop, "pre-push", f'rm "$0"; env -u GIT_DIR git -C "{desktop.path}" push -q')
    assert laptop.sync().commit == tip(remote)
    assert laptop.list().total == 3


@posix_only
@pytest.mark.parametrize(
    ("hook", "script", "said"),
    [
        ("pre-receive", "echo over quota; exit 1", "over quota"),
        ("pre-receive", "sleep 60", "did not answer"),
        ("post-receive", 'read old new ref; git update-ref "$ref" "$old"', "does not show it"),
    ],
)
@pytest.mark.long
def test_synced_is_said_only_when_the_remote_holds_it(laptop, remote, monkeypatch, hook, script, said):
    place = write(remote, f"hooks/{hook}", f"#!/bin/sh\n{script}\n")
    place.chmod(0o755)
    monkeypatch.setenv("MEMTOOL_GIT_TIMEOUT", "3")
    laptop.remember("Safe here.")
    with refused("git", said):
        laptop.sync()
    assert laptop.status().sync.ahead == 1
    place.unlink()
    assert laptop.sync().commit == tip(remote)


def test_a_remote_that_is_not_there_changes_no_choice(laptop, remote, tmp_path):
    for url, code in ((tmp_path / "typo", "git"), ("--upload-pack=x", "usage"), (laptop.path, "usage")):
        with refused(code):
            laptop.sync(url)
    assert laptop.sync().remote == str(remote)


def test_a_password_in_a_url_is_not_shown():
    from memtool.sync.remote import shown

    assert shown("https://me:pw@example.invalid/a ssh://git@example.invalid/a https://tok@example.invalid") == (
        "https://example.invalid/a ssh://git@example.invalid/a https://example.invalid"
    )


def test_clone_refuses_clearly_and_leaves_nothing(laptop, remote, shop, tmp_path):
    empty, before = bare(tmp_path / "empty.git"), sorted(os.listdir(tmp_path))
    for url, folder, code in (
        (empty, "a", "not-found"),
        (shop, "a", "no-vault"),
        (remote, "shop", "refused"),
        (tmp_path / "x", "a", "git"),
    ):
        with refused(code):
            Vault.clone(url, tmp_path / folder)
    assert sorted(os.listdir(tmp_path)) == before


def test_a_newer_format_is_not_taken_in(laptop, desktop):
    write(desktop, "memtool.yaml", "format: 99\n")
    git(desktop, "commit", "-qam", "Upgrade")
    git(desktop, "push", "-q")
    with refused("settings", "cannot be used here"):
        laptop.sync()
    assert laptop.list().total == 1


def test_plain_git_by_the_person(laptop, desktop):
    saved = laptop.remember("By memtool.")
    git(laptop, "push", "-q")
    git(desktop, "pull", "-q")
    git(desktop, "revert", "--no-edit", "HEAD")
    laptop.remember("Another.")
    settle(laptop, desktop)
    assert not (laptop.path / saved.path).exists()
    assert laptop.list().total == 2


@pytest.mark.long
def test_in_the_middle_of_a_merge_and_on_a_detached_head(laptop, desktop, host):
    for vault, word in ((desktop, "tabs"), (laptop, "spaces")):
        write(vault, "charter.md", f"- Use {word}.\n")
        write(vault, "trip.md", TRIP.replace("Monday", word))
        git(vault, "commit", "-qam", "By hand")
    desktop.sync()
    assert subprocess.run(["git", "pull", "--no-rebase"], cwd=laptop.path, capture_output=True).returncode
    assert laptop.remember("During the merge.").commit is None
    with refused("git", "middle of a git merge"):
        laptop.sync()
    with host.serving() as agent:
        served = agent.call("wake") + agent.call("read", ref="trip.md") + agent.call("recall", question="We leave")
    assert "<<<<" not in served
    assert ">>>>" not in served
    assert "Use spaces" in served
    assert "Use tabs" not in served
    git(laptop, "merge", "--abort")
    laptop.status()
    git(laptop, "checkout", "-q", "--detach")
    with refused("git", "detached"):
        laptop.sync()
    git(laptop, "switch", "-qc", "trial")
    with refused("refused", "branch trial"):
        laptop.sync()
    git(laptop, "switch", "-q", "main")
    assert laptop.sync().conflicts == ["charter.md", "trip.md"]
    assert desktop.sync().changed
    assert desktop.recall("During the merge").hits


@posix_only
@pytest.mark.long
def test_another_program_commits_and_pulls_on_a_timer(laptop, desktop):
    script = "while [ ! -e .git/stop ]; do git add -A; git commit -qm backup; git pull -q --no-rebase; sleep 0.3; done"
    with subprocess.Popen(["sh", "-c", script], cwd=laptop.path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        try:
            for n in range(6):
                for vault in (desktop, laptop):
                    vault.remember(f"Note {n} of {vault.path.name}.")
                    vault.sync()
        finally:
            write(laptop, ".git/stop", "")
    settle(laptop, desktop)
    assert desktop.list().total == 13


@posix_only
def test_a_synced_file_never_runs(laptop, desktop, home):
    write(desktop, "hooks/pre-commit", f"#!/bin/sh\ntouch {home}/ran\n").chmod(0o755)
    write(desktop, "mnestome/executors/greet.py", "print('{}')")
    write(desktop, "mnestome/executors/greet.yaml", "purpose: Greet.")
    desktop.approve("greet")
    desktop.sync()
    git(laptop, "config", "core.hooksPath", "hooks")
    with refused("refused", "git would run hooks/pre-commit"):
        laptop.sync()
    git(laptop, "config", "--unset", "core.hooksPath")
    laptop.sync()
    with refused("refused", "not approved"):
        laptop.run(["greet"])
    assert not (home / "ran").exists()


@posix_only
@pytest.mark.long
def test_the_watcher_syncs_only_where_it_was_asked_to(laptop, desktop, memtool):
    memtool("sync", "--every", "0.01")
    saved = desktop.remember("From the desktop.")
    desktop.sync()
    environment = {**os.environ, "MEMTOOL_WATCH": "1"}
    with subprocess.Popen([*MEMTOOL, "watch"], cwd=laptop.path, env=environment, stderr=subprocess.DEVNULL) as watcher:
        try:
            eventually((laptop.path / saved.path).exists)
        finally:
            watcher.terminate()
    assert laptop.status().sync.every_minutes == 0.01
    assert desktop.status().sync.every_minutes is None


def test_what_stays_on_this_machine_is_named(laptop, remote):
    write(laptop, ".git/info/exclude", "*draft*\n")
    for path in ("draft.md", f"{TOKEN}.md", "plain.md"):
        write(laptop, path, "A note.")
    done = laptop.sync()
    assert done.held == [f"{TOKEN}.md"]
    assert "another repository: draft.md." in done.missing[-1]
    assert TOKEN not in git(remote, "log", "--name-only", "main")
