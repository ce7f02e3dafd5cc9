"""A vault that holds a reading has format 2, which the last release of format 1 stops at. All text is invented."""

import os
import subprocess

import pytest
from erasures import traces
from machines import all_text, clone, settle
from readers import TableDrafter, write_reading
from releases import restore, unpack
from support import MEMTOOL, git, read, refused, write

from memtool import Vault

OLD = "\ufeff# Mine.\r\nmodel: none\r\nformat: 1  # as it came\r\nrules: [{folder: Diary, private: true}]\r\n"
NEW = OLD.replace("format: 1", "format: 2")


@pytest.fixture
def old(vault):
    write(vault, "memtool.yaml", OLD)
    write(vault, "bins.md", "The bins go out on Monday.\n")
    vault.snapshot("early")
    return vault


def test_a_new_vault_has_format_2_and_an_old_one_keeps_1_without_readings(vault):
    assert vault.status().format == 2
    write(vault, "memtool.yaml", OLD)
    write(vault, "readings/list.yaml", "- A book of my own.\n")
    vault.remember("The bins go out on Monday.")
    vault.consolidate()
    assert read(vault, "memtool.yaml") == OLD


@pytest.mark.parametrize("way", ["drafter", "editor", "git"])
def test_the_first_reading_raises_it_and_nothing_lowers_it(old, tmp_path, way):
    if way == "drafter":
        TableDrafter(tmp_path / "drafter").knows({"on Monday": "my bin day"}).serves(old)
    else:
        write_reading(old, "bins.md", ("on Monday", "my bin day"))
    if way == "git":
        git(old, "add", "-A")
        git(old, "commit", "-qm", "By hand")
    old.consolidate() if way == "drafter" else old.snapshot()
    assert read(old, "memtool.yaml") == NEW
    assert git(old, "status", "--porcelain") == ""

    entries = old.log(everything=True).entries
    with refused("refused", "never lowered"):
        old.undo(next(entry.id for entry in entries if entry.operation == "migrate"))
    old.undo(next(entry.id for entry in entries if "readings/bins.md.yaml" in entry.paths))
    write(old, "memtool.yaml", NEW + "chain_cap: 4\r\n")
    old.rollback("early", reason="a test")
    assert read(old, "memtool.yaml") == NEW
    assert not (old.path / "readings").exists()


def test_joining_an_older_vault_keeps_the_higher_format(old, remote, tmp_path):
    old.sync(remote)
    with Vault(Vault.init(tmp_path / "new").path) as new:
        new.sync(remote, join=True)
        assert new.status().format == 2
        assert "Diary" in read(new, "memtool.yaml")


@pytest.mark.long
@pytest.mark.parametrize("way", ["sync", "pull", "erase"])
def test_a_machine_on_the_last_release_stops_and_loses_nothing(remote, tmp_path, way):
    source = unpack(tmp_path / "release", "0.2.0")

    def released(*arguments):
        environment = os.environ | {"PYTHONPATH": str(source)}
        return subprocess.run([*MEMTOOL, *arguments], cwd=behind.path, env=environment, capture_output=True, text=True)

    ahead = restore(tmp_path / "ahead", "0.2.0")
    write(ahead, "clinic.md", "I go to the Quokka clinic for my knee.\n")
    ahead.sync(remote)
    behind = clone(remote, tmp_path / "behind")
    behind.close()
    assert released("sync").returncode == released("remember", "Saved on the old release.").returncode == 0
    if way == "erase":
        assert released("forget", "clinic.md", "--erase", "--yes").returncode == 0
    write(behind, "typed.md", "Typed on the old release.\n")
    write_reading(ahead, "clinic.md", ("Quokka clinic", "my clinic"))
    ahead.sync()

    if way == "pull":
        git(behind, "pull", "-q", "--no-rebase", "origin", "main")
    stopped = released("sync", "--publish-erase")
    said = " ".join(stopped.stderr.split())
    assert stopped.returncode
    assert "format 2" in said
    assert "Upgrade memtool" in said
    assert "Traceback" not in said
    assert git(remote, "rev-parse", "main") == git(ahead, "rev-parse", "HEAD")
    assert (released("remember", "Saved after the stop.").returncode == 0) == (way != "pull")

    behind.sync(publish_erase=True)
    settle(ahead, behind)
    assert all(f"{words} on the old release." in all_text(ahead) for words in ("Saved", "Typed"))
    assert ("Saved after the stop." in all_text(ahead)) == (way != "pull")
    assert behind.status().format == 2
    assert (traces(ahead) + traces(behind) == []) == (way == "erase")
