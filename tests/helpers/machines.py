"""Real clones of one bare remote."""

from support import git, tree

from memtool import Vault

TRIP = "---\nid: trip0001\ntags: [travel]\n---\nWe leave on Monday.\nThe hotel is booked.\nPack the maps.\n"


def bare(folder):
    folder.mkdir()
    git(folder, "init", "-q", "--bare")
    return folder


def clone(remote, folder):
    return Vault(Vault.clone(remote, folder).path)


def settle(*vaults):
    """Sync until all agree. Returns the last one's first sync, which is the one that merges."""
    done = [vault.sync() for vault in vaults]
    for vault in vaults[:-1]:
        assert vault.sync().pushed == 0
    assert len({git(vault, "rev-parse", "HEAD") for vault in vaults}) == 1
    for vault in vaults:
        assert git(vault, "status", "--porcelain") == ""
        assert tree(vault.path) == tree(vaults[0].path)
        assert [problem for problem in vault.check().problems if problem.severity == "damage"] == []
    return done[-1]


def all_text(vault):
    return b"\n".join(tree(vault.path).values()).decode(errors="replace")


def all_objects(repository):
    return git(repository, "cat-file", "--batch-all-objects", "--batch")
