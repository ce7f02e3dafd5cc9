"""A person's bytes and git state are theirs, however their git is set up."""

import os
import shutil
import subprocess
from datetime import datetime

import pytest
from hosts import Host, repository
from machines import all_objects, clone, settle
from support import TOKEN, git, git_hook, posix_only, read, refused, write

from memtool import Vault


def set_aside(vault):
    found = {place: place.read_text() for place in vault.path.glob(".git/memtool/unsynced/*")}
    assert all(str(place) in " ".join(vault.status().missing) for place in found)
    return sorted(found.values())


@pytest.mark.parametrize("hidden_by", ["a secret", "--assume-unchanged", "--skip-worktree"])
def test_going_back_refuses_to_overwrite_what_no_commit_holds(rough, hidden_by):
    saved = rough.remember("The key is in the blue tin.")
    rough.snapshot("early")
    edit = rough.edit(saved.id, replace=("blue", "green"))
    typed = read(rough, saved.path).replace("green", "red") + (TOKEN if hidden_by == "a secret" else "")
    if hidden_by != "a secret":
        git(rough, "update-index", hidden_by, saved.path)
    write(rough, saved.path, typed)
    with refused("overlap"):
        rough.undo(edit.operation)
    with refused("refused", saved.path, "would be lost"):
        rough.rollback("early", reason="a test")
    assert read(rough, saved.path) == typed


def test_a_sync_does_not_overwrite_an_edit_that_git_is_told_to_skip(laptop, desktop):
    git(desktop, "update-index", "--assume-unchanged", "trip.md")
    write(desktop, "trip.md", "Only here.\n")
    laptop.edit("trip.md", append="Bring boots.")
    laptop.sync()
    with refused("refused", "trip.md"):
        desktop.sync()
    assert read(desktop, "trip.md") == "Only here.\n"


@posix_only
@pytest.mark.parametrize("place", ["Diary/.gitattributes", ".git/info/attributes", "../attributes"])
def test_a_filter_applies_wherever_it_is_named(laptop, desktop, place):
    for key, value in (("clean", "base64"), ("smudge", "base64 -d")):
        git(laptop, "config", "--global", f"filter.box.{key}", value)
    git(laptop, "config", "--global", "core.attributesFile", laptop.path.parent / "attributes")
    for vault in (laptop,) if place.startswith("Diary") else (laptop, desktop):
        write(vault, place, "day*.md filter=box\n")
    write(laptop, "Diary/day.md", "Cardamom and rye.\n")
    settle(laptop, desktop)
    laptop.undo(laptop.forget("Diary/day.md").operation)
    assert read(laptop, "Diary/day.md") == read(desktop, "Diary/day.md") == "Cardamom and rye.\n"
    assert "Cardamom" not in all_objects(laptop)


@posix_only
def test_what_is_staged_outlasts_a_rejecting_hook(vault):
    write(vault, "s.md", "The staged version.\n")
    git(vault, "add", "s.md")
    write(vault, "s.md", "The working version.\n")
    hook = git_hook(vault, "pre-commit", "exit 1")
    for text in ("Lunch is at noon.", "Tea is at four."):
        assert "What you have staged stays" in vault.remember(text).missing[0]
        assert git(vault, "show", ":s.md") == "The staged version."
    hook.unlink()
    assert vault.remember("Supper is late.").commit
    assert "+The staged version." in git(vault, "log", "-p")
    assert [change.operation for change in vault.log().entries].count("remember") == 3


def test_a_staged_version_that_cannot_be_committed_is_set_aside(vault):
    write(vault, "s.md", f"The staged version. {TOKEN}\n")
    git(vault, "add", "s.md")
    write(vault, "s.md", "The working version.\n")
    assert "Set aside" in vault.remember("Lunch is at noon.").missing[0]
    assert set_aside(vault) == [f"The staged version. {TOKEN}\n"]
    assert TOKEN not in git(vault, "log", "-p")


@pytest.mark.long
def test_the_line_ends_of_a_checkout_are_no_edit(laptop, remote, tmp_path):
    write(laptop, "wide.md", "Saved\r\nwith CRLF.\r\n")
    laptop.sync()
    git(tmp_path, "clone", "-q", "-b", "main", "-c", "core.autocrlf=true", remote, "windows")
    with Vault(tmp_path / "windows") as windows:
        for place in windows.path.glob("*.md"):
            os.utime(place, (1, 1))
        assert windows.status().edited == []
        assert windows.sync("origin").pushed == 0
        for path in ("trip.md", "wide.md"):
            windows.edit(path, append="Bring boots.")
        windows.sync()
        laptop.sync()
        assert "\r" not in read(laptop, "trip.md")
        assert read(laptop, "wide.md").count("\r\n") == 3
        laptop.edit("trip.md", append="And a hat.")
        laptop.sync()
        windows.sync()
        assert read(windows, "trip.md") == read(laptop, "trip.md").replace("\n", "\r\n")
        (windows.path / "trip.md").rename(windows.path / "alps.md")
        windows.undo(windows.forget("alps.md").operation)
        assert b"\r\n" in (windows.path / "alps.md").read_bytes()
        assert git(windows, "status", "--porcelain") == ""
        windows.sync()
        laptop.sync()
        assert "\r" not in read(laptop, "alps.md")


@pytest.mark.parametrize(
    "time", ["1969-12-31T19:05:00-05:00", "1970-01-01T00:00:07+09:00", "2106-02-07T07:00:00+00:00"]
)
def test_a_dead_clock_blocks_no_commit(vault, time):
    assert Vault(vault.path, clock=lambda: datetime.fromisoformat(time)).remember("Written after a boot.").commit
    assert vault.remember("The clock is right again.").commit
    assert len(vault.log().entries) == 3


@posix_only
def test_a_link_and_a_folder_can_take_each_others_place(laptop, desktop, tmp_path):
    outside = write(tmp_path, "outside/o.md", "Outside.\n").parent
    (laptop.path / "notes").symlink_to(outside)
    laptop.sync(), desktop.sync()
    (desktop.path / "notes").unlink()
    write(desktop, "notes/o.md", "Inside.\n")
    desktop.sync(), laptop.sync()
    assert read(laptop, "notes/o.md") == "Inside.\n"
    assert (outside / "o.md").read_text() == "Outside.\n"
    shutil.rmtree(desktop.path / "notes")
    (desktop.path / "notes").symlink_to(outside)
    desktop.sync()
    ignored = write(laptop, "notes/draft.md~", "git ignores this.")
    with refused("refused", "draft.md~"):
        laptop.sync()
    ignored.unlink()
    laptop.sync()
    assert (laptop.path / "notes").is_symlink()
    assert git(laptop, "status", "--porcelain") == ""


@pytest.mark.parametrize("act", ["rebase", "merge", "cherry-pick"])
@pytest.mark.long
def test_an_acknowledged_edit_outlasts_an_abort(vault, act):
    saved = vault.remember("The key is in the blue tin.")
    for branch in ("", "side", "main"):
        git(vault, "switch", "-q", *(["-c", "side"] if branch == "side" else ["main"]))
        write(vault, "x.md", f"On {branch}.\n")
        vault.snapshot()
    assert subprocess.run(["git", act, "side~"], cwd=vault.path, capture_output=True).returncode
    vault.edit(saved.id, append="A neighbour has another.")
    vault.edit(saved.id, replace=("A neighbour", "The porter"))
    vault.edit("x.md", append="Typed into the conflict.")
    git(vault, "add", "-A")
    git(vault, act, "--abort")
    assert vault.show(saved.id).text == "The key is in the blue tin.\nThe porter has another."
    assert read(vault, "x.md") == "On main.\n"
    assert "Typed into the conflict." in set_aside(vault)[0]
    assert git(vault, "status", "--porcelain") == ""
    assert vault.undo().paths == [saved.path]


@posix_only
def test_a_git_that_is_too_old_is_named_and_the_text_is_saved(vault, memtool, tmp_path):
    write(tmp_path, "bin/git", "#!/bin/sh\necho git version 2.27.0\n").chmod(0o755)
    old = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    memtool("init", tmp_path / "new", code=1, env=old)
    assert "needs git 2.30 or later, and this is git 2.27" in memtool.errors
    assert "needs git 2.30" in memtool.json("remember", "Saved all the same.", env=old)["missing"][0]
    assert vault.remember("And later committed.").commit
    assert vault.list().total == 2


@pytest.fixture
def reftable(monkeypatch, tmp_path):
    if newer := os.environ.get("NEWER_GIT"):
        monkeypatch.setenv("PATH", f"{newer}{os.pathsep}{os.environ['PATH']}")
    if subprocess.run(["git", "init", "--ref-format=reftable", tmp_path / "probe"], capture_output=True).returncode:
        pytest.skip("needs git 2.45 or later, or NEWER_GIT set to the folder of one")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")


def test_gits_reftable_format(reftable, remote, tmp_path):
    with Vault(Vault.init(tmp_path / "one").path) as one:
        saved = one.remember("The zebra clinic sent a letter.")
        one.sync(remote)
        with clone(remote, tmp_path / "two") as two:
            assert (two.path / ".git/reftable").is_dir()
            one.remember("Meanwhile.")
            two.erase(saved.id, confirm=True)
            two.sync(publish_erase=True)
            settle(one, two)
            for vault in (one, two):
                assert "zebra" not in all_objects(vault)
                assert not any(b"zebra" in place.read_bytes() for place in vault.path.glob(".git/reftable/*"))
        host = Host(one, repository(tmp_path / "shop"))
        assert one.handoff("The cart is half done.", folder=host.folder).branch == "main"
        assert "cart" in host.start()
        git(host.folder, "switch", "-q", "-c", "fix")
        assert "half done" not in host.another().start()
        git(one, "switch", "-q", "--detach")
        assert "detached HEAD" in one.remember("Waits.").missing[0]
