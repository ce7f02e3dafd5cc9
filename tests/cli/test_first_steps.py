"""From an empty home with a host's history to the first lesson. The history is invented."""

import pytest
from exports import claude_transcript
from support import Terminal, posix_only, write

from memtool import Vault

RULE = "From now on always keep prices in integer cents, because floats round badly."


@pytest.fixture
def newcomer(home, shop):
    write(home, ".claude/projects/-shop/s1.jsonl", claude_transcript("s1", shop, RULE))
    return Terminal(home)


@posix_only
@pytest.mark.long
def test_init_offers_the_history_and_the_host(newcomer, home):
    status, shown = newcomer.on_terminal("init", "memory", typed=b"y\ny\n\n\n\n", after=b"Import them")
    assert status == 0
    assert "1 past session" in shown
    assert "Claude Code is connected" in shown
    assert "memtool" in (home / ".claude/settings.json").read_text()
    assert "integer cents" in newcomer("recall", "How do we keep prices?")


@pytest.mark.parametrize("more", [[], ["--yes"]])
def test_unless_the_person_says_yes_it_only_names_the_commands(newcomer, home, more):
    shown = newcomer("init", "memory", *more)
    assert "memtool import" in shown
    assert "memtool connect claude-code" in shown
    assert "codex" not in shown
    assert not (home / ".claude/settings.json").exists()
    assert Vault(home / "memory").sessions().total == 0
