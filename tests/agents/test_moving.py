"""A home folder that gets another path, and leaving."""

import os
import shutil
import sys

import pytest
from support import Terminal, posix_only, tree, write
from watchers import watching

from memtool import Vault
from memtool.hosts.known import HOSTS
from memtool.machine.locate import user_file

pytestmark = posix_only


@pytest.fixture
def person(tmp_path):
    """A terminal outside the home folder and every vault."""
    return Terminal(tmp_path)


@pytest.fixture
def move(home, tmp_path, monkeypatch):
    def to_new_home(how=shutil.move):
        how(home, tmp_path / "node")
        monkeypatch.setenv("HOME", str(tmp_path / "node"))
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "node/.gitconfig"))
        return (tmp_path / "node").resolve()

    return to_new_home


def outside_the_vault(home):
    return {path: data for path, data in tree(home).items() if not path.startswith("memory/")}


@pytest.mark.parametrize("name", ["claude-code", "codex", "opencode"])
@pytest.mark.long
def test_after_a_move_the_vault_is_found_and_status_names_the_host(person, home, move, name):
    person("init", home / "memory")
    person("connect", name)
    assert "memtool connect" not in str(person.json("status")["missing"])
    moved = move()
    found = person.json("status")
    assert found["path"] == str(moved / "memory")
    assert f"names {home / 'memory'} as its vault; run `memtool connect {name}`" in str(found["missing"])
    person("connect", name)
    assert "memtool connect" not in str(person.json("status")["missing"])
    assert str(home) not in "".join(file.read_text() for file in HOSTS[name].files)


def test_status_names_a_python_that_is_gone(memtool):
    memtool("connect", "cursor")
    file = HOSTS["cursor"].server_file
    file.write_text(file.read_text().replace(sys.executable, "/gone/python"))
    assert "/gone/python, which is gone" in str(memtool.json("status")["missing"])


@pytest.mark.long
def test_a_default_vault_that_has_moved_alone_is_not_made_anew(person, home):
    person("init", home / "memory")
    (home / "memory").rename(home / "notes")
    person("status", code=1)
    assert "If it has moved" in person.errors
    person("init", home / "notes")
    assert person.json("status")["path"] == str(home / "notes")


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
@pytest.mark.long
def test_leaving_after_a_move_restores_the_new_home_and_says_what_stays(person, home, move, model_cache, how):
    write(home, ".claude/settings.json", '{"permissions": {"allow": ["Bash(ls)"]}}')
    before = tree(home)
    person("init", home / "memory")
    for name in HOSTS:
        person("connect", name)
    moved = move(how)
    notes = person.json("disconnect", "--all")["notes"]
    assert outside_the_vault(moved) == before
    assert notes[-2] == f"Your vault stays in {moved / 'memory'}."
    assert str(model_cache) in notes[-1]


@pytest.mark.long
def test_leaving_without_the_records_leaves_nothing_of_memtool(person, home):
    person("init", home / "memory")
    for name in HOSTS:
        person("connect", name)
    shutil.rmtree(os.path.dirname(user_file()))
    person("--vault", home / "memory", "disconnect", "--all")
    assert [path for path, data in outside_the_vault(home).items() if b"memtool" in data] == []
    assert person.json("--vault", home / "memory", "status")["agents"] == []


@pytest.mark.long
def test_leaving_after_a_move_ends_the_watchers_of_all_vaults_in_use(person, home, move, rough, shop, monkeypatch):
    monkeypatch.delenv("MEMTOOL_WATCH")
    person("init", home / "memory", "--default")
    person("connect", "claude-code")
    person("project", shop, "--use", rough.path)
    with Vault(home / "memory") as vault, watching(vault) as in_home, watching(rough) as of_the_project:
        move()
        person("disconnect", "--all")
        assert (in_home.wait(30), of_the_project.wait(30)) == (0, 0)
    assert not home.exists()
