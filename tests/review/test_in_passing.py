"""A rule that the agent takes down, and the dialog in which the person makes it bind. The sessions are invented."""

import pytest
from exports import Transcript
from mcp.types import ElicitResult
from support import read, refused

from memtool import Reader, Vault

CENTS = "we never keep prices as floats, use integer cents instead"
PLAN = "Implement the following plan:\n\n# Plan: Faster cart\n\nWe must never cache the basket because prices change."


def as_agent(vault, project="shop"):
    return Vault(vault.path, reader=Reader("claude-code", project))


def test_its_quotation_is_checked(vault):
    Transcript("one").person(CENTS).person(PLAN).agent("We never round before summing.").into(vault)
    for project, words, why in [
        ("shop", "we always keep prices as floats", "no logged turn"),
        ("shop", "We never round before summing", "no logged turn"),
        ("shop", "never cache the basket", "no logged turn"),
        ("shop", "as floats", "a whole sentence"),
        ("blog", CENTS, "no logged turn"),
    ]:
        with refused("refused", why):
            as_agent(vault, project).propose("lesson", [], "", text=words)


def test_it_holds_at_once_and_a_clipped_quotation_is_told_in_its_whole_sentence(vault, shop):
    Transcript("one").person("Fine. I don't agree that we should always squash commits.").into(vault)
    as_agent(vault).propose("lesson", [], "A rule.", text="always squash commits")
    assert "I don't agree that we should always squash commits." in vault.wake(folder=shop).text.partition("Last")[0]
    assert vault.inbox().proposals == []


def test_a_rule_of_two_words_is_replaced_under_its_name(vault, shop):
    Transcript("one").person("Use pnpm.").into(vault)
    as_agent(vault).propose("lesson", [], "", text="Use pnpm", matter="package manager")
    Transcript("two", day="2025-03-11").person("Drop pnpm, the package manager is bun now.").into(vault)
    words = {"text": "the package manager is bun now"}
    assert "package manager: Use pnpm" in as_agent(vault).propose("lesson", [], "", **words).near
    assert as_agent(vault).propose("lesson", [], "", **words, matter="package manager").near == []
    settled = vault.wake(folder=shop).text.partition("=== Settled")[2].partition("\n===")[0]
    assert "bun now" in settled
    assert "Use pnpm" not in settled
    assert settled.count("Rule (") == 1


def test_a_veto_cannot_be_talked_over(vault):
    Transcript("one").person(CENTS).into(vault)
    vault.reject([as_agent(vault).propose("lesson", [], "", text=CENTS).id])
    with refused("refused", "decided on these words"):
        as_agent(vault).propose("lesson", [], "", text="use integer cents instead", matter="prices")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_only_an_explicit_yes_in_the_dialog_makes_it_bind(rough, host, mode):
    answers = [("accept", {}), ("accept", {"yes": False}), ("accept", {"yes": "true"}), ("decline", {"yes": True})]
    asked = []

    async def dialog(_, question):
        asked.append(question.message)
        action, content = answers.pop(0) if answers else ("accept", {"yes": True})
        return ElicitResult(action=action, content=content)

    host.prompt(CENTS)
    with host.serving(elicitation_callback=dialog, mode=mode) as agent:
        agent.call("propose", kind="lesson", refs=[], text=CENTS, why="A rule.")
        promoting = {"kind": "promote", "refs": [agent.data["id"]], "value": "everywhere", "why": "They asked."}
        while answers:
            assert "does not bind" in agent.call("propose", **promoting)
        assert "integer cents" not in read(rough, "charter.md")
        agent.call("propose", **promoting)
    assert "integer cents" in read(rough, "charter.md")
    assert "(project:" not in read(rough, "charter.md")
    assert len(asked) == 5
    assert all("every project" in text and CENTS in text for text in asked)


def test_without_a_dialog_it_stays_advice(rough, host):
    host.prompt(CENTS)
    with host.serving() as agent:
        agent.call("propose", kind="lesson", refs=[], text=CENTS, why="A rule.")
        assert "memtool prune" in agent.call("propose", kind="promote", refs=[agent.data["id"]], why="They asked.")
    assert "integer cents" not in read(rough, "charter.md")
