"""What the tests of privacy share. All text is invented."""

from memtool import Reader, Vault

RULES = "format: 1\nmodel: none\nrules:\n  - {folder: Diary, private: true}\n  - {tag: health, private: true}\n"
SECRET = "The wombat year was the worst of my life.\n"


def served(vault, project=None):
    """All that an agent can get."""
    with Vault(vault.path, reader=Reader("helper", project)) as agent:
        found = [agent.show(item.path).content for item in agent.manifest().items]
        return str([*found, agent.recall("wombat year").hits, agent.wake().text])


def move(vault, old, new):
    (vault.path / new).parent.mkdir(exist_ok=True)
    (vault.path / old).rename(vault.path / new)
