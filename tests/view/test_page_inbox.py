"""A command on the page does what the page says of it. All text is invented."""

import shlex

import pytest
from exports import Transcript
from support import Terminal, read, write

from memtool import Reader, Vault

pytestmark = [pytest.mark.long, pytest.mark.usefixtures("as_default")]


def decisions(page):
    """The words beside each command, by what follows the proposal's id in it."""
    found = {}
    for row in page.locator(".decisions li").all():
        command = row.locator(".command").inner_text()
        verb, _, *options = shlex.split(command)[1:]
        found[" ".join([verb, *options])] = " ".join(row.inner_text().removeprefix(command).split())
    return found


def paste(page, ending, home):
    program, *arguments = shlex.split(page.locator(".decisions .command", has_text=ending).first.inner_text())
    assert program == "memtool"
    Terminal(home)(*arguments)


@pytest.fixture
def lesson(vault):
    session = Transcript("one").person("Fix the build.").agent("I will push.")
    session.edit("push.sh", refused="no, never run `git push --force` in this project").agent("Noted.").into(vault)
    (proposal,) = vault.prune().proposals
    assert proposal.kind == "lesson"
    return proposal


def test_a_list_of_memories_says_that_the_chosen_ones_are_forgotten(opened, vault, memtool, home):
    for text in ("The kettle is blue.", "Trains leave at nine.", "The cat sleeps upstairs."):
        Vault(vault.path, reader=Reader("codex")).remember(text, source="inferred", asked=False)
    vault.prune()
    page = opened(vault, "inbox")
    said = decisions(page)
    # With nothing ticked, a plain `accept` would be refused.
    assert list(said) == ["accept --only 1,2", "reject"]
    assert "forget the 2 ticked Forgets 2 ticked memories, and keeps the other 1." in said["accept --only 1,2"]
    assert said["reject"] == "keep all"
    last = page.locator("ol li").last.inner_text()
    paste(page, "--only", home)
    (kept,) = vault.list().memories
    assert last.removesuffix(" (inferred)") in read(vault, kept.path)


def test_a_lessons_commands_have_the_words_of_its_keys_and_their_own_effects(opened, vault, lesson, memtool, home):
    page = opened(vault, "inbox")
    said = decisions(page)
    _, screen = memtool.on_terminal("prune", typed=b"q", after=b"quit")
    for command, label, effect in [
        ("accept", "remember", "Remembers:"),
        ("accept --check", "make it a rule with the check", "Puts into charter.md:"),
        ("accept --as everywhere", "the same, for all projects", "for every project"),
        ("accept --as correction", "file in the register", "Files your words"),
        ("reject", "veto", ""),
    ]:
        assert said[command].startswith(label)
        assert label in screen
        assert effect in said[command]
    assert len(set(said.values())) == len(said)
    paste(page, "--check", home)
    assert "deny command" in read(vault, "charter.md")
    assert vault.list().total == 0


def test_a_lessons_link_opens_its_turn(opened, vault, lesson):
    page = opened(vault, "inbox")
    page.click(".card small a")
    assert "never run" in page.locator(".turns > li").last.inner_text()


def test_a_proposal_of_an_unknown_kind_can_only_be_rejected(opened, rough):
    write(rough, "proposals/abcdefgh.md", "---\nkind: proposal\naction: juggle\n---\nPut here by hand.\n")
    assert decisions(opened(rough, "inbox")) == {"reject": "take it out of the inbox"}


def test_every_command_reaches_a_vault_that_is_not_the_default(opened, vault, home):
    other = Vault(Vault.init(home / "Pat's $& work").path)
    other.remember("Always run the linter before pushing.")
    other.prune()
    for place in ("overview", "ledgers", "sessions", "inbox"):
        page = opened(other, place)
        commands = page.locator(".command", has_text="memtool").all_inner_texts()
        assert {shlex.split(command)[1] for command in commands} == {"--vault"}, place
    assert "Always run the linter" in page.locator(".added").last.inner_text()
    paste(page, "accept", home)
    assert "Always run the linter" in read(other, "charter.md")


def test_a_quoted_check_does_not_get_the_vaults_name(opened, vault, home):
    other = Vault(Vault.init(home / "work").path)
    other.propose("forget", [other.remember("Old words.").id], "It has deny command: `memtool sync` by now.")
    assert "deny command: memtool sync by now" in opened(other, "inbox").inner_text("main")
