"""What the person has restricted on a machine stays so when the record of it is lost. All data is invented."""

import shutil

import pytest
from hosts import Host
from readers import TableDrafter
from support import write

from memtool.sessions import consent


def lose_the_file(vault):
    (vault.path / ".git/memtool/choices.json").unlink()


def lose_the_folder(vault):
    vault.close()
    shutil.rmtree(vault.path / ".git/memtool")


@pytest.mark.parametrize("lose", [lose_the_file, lose_the_folder])
def test_a_project_without_memory_and_a_pause_outlast_their_record(vault, memtool, shop, lose):
    vault.remember("The spare key is in the blue tin.")
    memtool("project", shop, "--use", "none")
    memtool("capture", "pause")
    lose(vault)
    assert "spare-key" not in Host(vault, shop).start()
    assert memtool.json("capture")["capture"] == "paused"
    memtool("capture", "on")
    assert memtool.json("capture")["projects"] == {str(shop): "none"}


def test_damaged_choices_can_be_deleted_at_no_loss(vault, memtool, host):
    vault.remember("The spare key is in the blue tin.")
    memtool("connect", "claude-code", "--share", "own", "--yes")
    write(vault, ".git/memtool/choices.json", "{")
    memtool("capture", code=1)
    assert "spare copy" in memtool.errors
    lose_the_file(vault)
    assert "spare-key" not in host.start()
    assert "failed" not in host.start()


def test_a_folder_without_git_keeps_its_project(vault, tmp_path):
    essay = write(tmp_path, "essay/draft.txt", "x").parent
    vault.handoff("Begun.", folder=essay)
    (vault.path / ".git/memtool/projects.json").unlink()
    assert vault.wake(folder=essay).project == "essay"


def test_the_drafter_is_still_kept_from_the_projects_below_a_folder(vault, memtool, shop, tmp_path):
    vault.handoff("Begun.", folder=shop)
    vault.remember("The till rounds down.", project="shop")
    memtool("project", shop.parent, "--use", "none")
    (vault.path / ".git/memtool/folders.json").unlink()
    model = TableDrafter(tmp_path / "model").serves(vault)
    vault.remember("The bins go out on Monday.")
    vault.consolidate(everything=True)
    assert "Monday" in str(model.prompts)
    assert "till rounds" not in str(model.prompts)


def test_choices_from_before_there_were_spare_copies_get_one(vault, memtool, shop):
    memtool("project", shop, "--use", "none")
    shutil.rmtree(vault.path / ".git/memtool-spare")
    damaged = write(vault, ".git/memtool/team.json", "{")
    vault.remember("The spare key is in the blue tin.")
    damaged.unlink()
    lose_the_file(vault)
    assert memtool.json("capture")["projects"] == {str(shop): "none"}


def test_the_end_of_a_pause_is_still_known(vault, memtool):
    memtool("capture", "pause")
    memtool("capture", "on")
    state = str(vault.path / ".git/memtool")
    ended = consent.last_chosen(state)
    lose_the_file(vault)
    assert consent.last_chosen(state) == pytest.approx(ended, abs=5)
