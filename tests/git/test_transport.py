import subprocess
import sys

import pytest
from hosts import repository
from machines import clone
from support import git, git_hook, posix_only, refused, tree

STRAY = {
    "GIT_DIR": ".git",
    "GIT_WORK_TREE": "",
    "GIT_INDEX_FILE": ".git/index",
    "GIT_COMMON_DIR": ".git",
    "GIT_OBJECT_DIRECTORY": ".git/objects",
    "GIT_NAMESPACE": "other",
}


@pytest.mark.parametrize("names", [["GIT_DIR"], ["GIT_WORK_TREE"], list(STRAY)])
def test_inside_another_repositorys_hook_it_keeps_to_the_vault(rough, remote, tmp_path, monkeypatch, names):
    other = repository(tmp_path / "other")
    before = tree(other / ".git")
    with monkeypatch.context() as inside:
        for name in names:
            inside.setenv(name, str(other / STRAY[name]))
        rough.sync(remote)
        with clone(remote, tmp_path / "second") as second:
            saved = second.remember("The kiln is fired on Fridays.")
            second.sync()
        assert rough.sync().changed == [saved.path]
    assert tree(other / ".git") == before
    assert not git(second, "status", "--porcelain")
    assert "worktree" not in git(second, "config", "--local", "--list")
    assert git(second, "fsck") == ""


@posix_only
@pytest.mark.long
def test_a_push_that_hangs_is_ended_with_its_children(laptop, monkeypatch):
    laptop.remember("Unsent.")
    git_hook(laptop, "pre-push", "sleep 600")
    monkeypatch.setenv("MEMTOOL_GIT_TIMEOUT", "2")
    with refused("git", "did not answer within 2 seconds"):
        laptop.sync()


def test_only_traffic_loads_gitpython_and_only_exchange_frontmatter(laptop):
    script = "import sys; from memtool import Vault; v = Vault(sys.argv[1]); v.sync(); v.status(); v.wake(); v.check()"
    script += "; v.remember('New.'); print('git' in sys.modules, 'frontmatter' in sys.modules)"
    script += "; v.sync(); print('git' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, laptop.path]).split() == [b"False", b"False", b"True"]
