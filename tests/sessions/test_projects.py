import shutil

import pytest
from hosts import repository
from support import git, read, write

from memtool import Vault
from memtool.sessions.place import _remote, place_of


def project(vault, folder):
    return vault.wake(folder=folder).project


def test_a_project_survives_a_move_a_worktree_and_another_machine(vault, shop, tmp_path):
    assert vault.handoff("Begun.", folder=shop).project == "shop"
    moved = shop.rename(tmp_path / "renamed")
    git(moved, "worktree", "add", "-q", "-b", "feature", str(tmp_path / "tree"))
    (tmp_path / "tree" / "deep").mkdir()
    git(tmp_path, "clone", "-q", str(moved), "checkout")
    git(tmp_path, "clone", "-q", str(vault.path), "other-machine")
    assert project(vault, moved) == project(vault, tmp_path / "tree" / "deep") == "shop"
    assert project(Vault(tmp_path / "other-machine"), tmp_path / "checkout") == "shop"
    assert str(tmp_path) not in read(vault, "projects.yaml")


def test_an_unrelated_repository_in_the_same_place_is_another_project(vault, shop):
    vault.handoff("Begun.", folder=shop)
    shutil.move(shop, shop.with_name("old"))
    write(shop, "other", "x")
    assert project(vault, repository(shop)) == "shop-2"


def test_projects_from_one_template_stay_apart(vault, shop, tmp_path):
    for name, url in {"a": "git@example.invalid:me/blog.git", "b": "https://example.invalid/you/blog"}.items():
        git(tmp_path, "clone", "-q", str(shop), name)
        git(tmp_path / name, "remote", "set-url", "origin", url)
    assert [vault.handoff("x", folder=tmp_path / name).project for name in "ab"] == ["blog", "blog-2"]


def test_a_plain_folder_keeps_its_name_when_it_gains_a_repository(vault, tmp_path, home):
    write(tmp_path, "My Essay/draft.txt", "x")
    assert vault.handoff("Begun.", folder=tmp_path / "My Essay").project == "my-essay"
    assert project(vault, repository(tmp_path / "My Essay")) == "my-essay"
    assert project(vault, home) is project(vault, vault.path) is None


def test_the_person_can_name_a_project(vault, memtool, shop):
    vault.handoff("x", folder=shop)
    assert memtool.json("project", shop, "--name", "store")["name"] == project(vault, shop) == "store"


@pytest.mark.parametrize(
    "url", ["git@host.example:Me/Shop.git", "https://me:pw@host.example/me/shop/", "ssh://git@host.example:22/me/shop"]
)
def test_a_remote_is_the_same_in_every_spelling_and_holds_no_password(url):
    assert _remote(url) == "host.example/me/shop"


@pytest.mark.parametrize("path", ["/srv/shop.git", "../shop", "C:/code/shop", "file:///srv/shop"])
def test_a_local_path_is_no_remote(path):
    assert _remote(path) == ""


def test_project_tells_of_a_pause_in_the_vault_that_it_uses(memtool, shop, tmp_path):
    work = Vault.init(tmp_path / "work").path
    assert memtool.json("project", shop, "--use", work)["recorded"]
    memtool("--vault", work, "capture", "pause")
    assert not memtool.json("project", shop)["recorded"]


def test_a_repository_is_known_by_its_first_commit_as_soon_as_it_has_one(vault, tmp_path):
    git(tmp_path, "init", "-q", "new")
    places = [place_of(str(tmp_path / "new"), str(vault.path), str(vault.path / ".git/memtool")) for _ in range(2)]
    git(tmp_path / "new", "commit", "-q", "--allow-empty", "-m", "Begin")
    places.append(place_of(str(tmp_path / "new"), str(vault.path), str(vault.path / ".git/memtool")))
    assert [len(place.identifiers) for place in places] == [1, 1, 2]
