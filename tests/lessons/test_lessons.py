"""Lessons by all three routes. The sessions are invented."""

import json
import sys

import pytest
from exports import Transcript, refusal
from hosts import serving
from readers import write_reading
from support import git, read, refused, write

from memtool import Reader, Vault

CENTS = "we never keep prices as floats, use integer cents instead"
LINTER = "Always run the linter before you commit.", "please always run the linter before committing"
PLAN = "Implement the following plan:\n\n# Plan: Faster cart\n\nWe must never cache the basket because prices change."


def lessons(vault):
    return [each for each in vault.findings().proposals if each.kind == "lesson"]


def as_agent(vault, project="shop"):
    return Vault(vault.path, reader=Reader("claude-code", project))


@pytest.fixture
def log(vault):
    session = Transcript("one").person("Can you add a discount to the cart?").agent("I will change the total.")
    return session.edit("src/cart.py", refused=f"no, {CENTS}").agent("Done.").person("thanks").into(vault)


def test_words_on_a_refusal_become_a_card_and_nothing_is_saved_unasked(vault, log):
    (card,) = vault.prune().proposals
    assert (card.kind, card.refs, card.quote) == ("lesson", [log], f"no, {CENTS}")
    assert "on refusing an edit of src/cart.py" in card.why and vault.list().memories == []
    (path,) = vault.accept(card.id).paths
    kept = vault.show(path)
    assert kept.text.startswith("We never keep prices as floats, use integer cents instead.")
    assert (kept.source, kept.from_, kept.project, str(kept.date)) == ("heard", f"{log}#4", "shop", "2025-03-10")
    assert lessons(vault) == []
    vault.undo()
    assert [each.id for each in lessons(vault)] == [card.id]


@pytest.mark.parametrize(("form", "where"), [("rule", "charter.md"), ("correction", "register/")])
def test_it_can_be_kept_as_a_rule_or_in_the_register(vault, log, memtool, monkeypatch, form, where):
    (card,) = vault.prune().proposals
    monkeypatch.setenv("MEMTOOL_NOW", "2027-02-03T10:00:00+00:00")
    (path,) = memtool.json("accept", card.id, "--as", form)["paths"]
    assert path.startswith(where) and "integer cents" in read(vault, path) and lessons(vault) == []
    assert vault.register().corrections == (form == "correction") and vault.check().problems == []
    assert ("(project: shop)" in read(vault, path) and "promoted 2027-02-03" in read(vault, path)) == (form == "rule")


def test_an_unknown_form_names_the_others(vault, log):
    with refused("usage", "cannot be accepted as", "rule"):
        vault.accept(lessons(vault)[0].id, form="rules")


def test_the_cards_keys(vault, log, memtool):
    _, shown = memtool.on_terminal("prune", typed=b"p", after=b"quit")
    assert "Keep this lesson?" in shown and "drop" in shown and "integer cents" in read(vault, "charter.md")


def test_what_recurs_comes_first_and_a_dropped_one_stays_away(vault, log):
    for n, said in enumerate(LINTER):
        Transcript(f"s{n}", day=f"2025-03-1{n + 1}").person(said).into(vault)
    first, second = lessons(vault)
    assert first.quote in LINTER and len(first.refs) == 2 and "2 times in 2 sessions" in first.why
    vault.reject([first.id])
    assert [each.id for each in lessons(vault)] == [second.id]


def test_opposites_and_other_projects_are_not_one_lesson(vault):
    said = [
        ("/w/shop", "We use tabs in Makefiles and shell scripts."),
        ("/w/blog", "We use tabs in Makefiles and shell scripts!"),
    ]
    said += [("/w/shop", "We don't use tabs in Makefiles and shell scripts.")]
    for n, (folder, text) in enumerate(said):
        Transcript(f"s{n}", folder).person(text).into(vault)
    assert [len(each.refs) for each in lessons(vault)] == [1, 1, 1]


@pytest.mark.parametrize(
    "prompt",
    [
        PLAN,
        "I got this review comment: You should never swallow errors in handlers, because the caller cannot tell a "
        "failure from an empty result. Always wrap them instead.",
        "what does this mean?\n```\nAlways pin your base images, never use latest.\n```",
        "> We must never deploy on Fridays because nobody is on call.\nis that current?",
        "The parseBasketLine helper is never called anywhere, so it should be removed instead of being kept.",
        "can you check why the tests fail?",
        "correction: never cite a paper that you have not read.",
    ],
)
def test_plans_pastes_and_errands_are_no_lessons(vault, prompt):
    Transcript("one").person(prompt).into(vault)
    assert lessons(vault) == []


def test_german_and_an_answer_to_a_question(vault):
    question = {"questions": [{"question": "Where should uploads be stored?"}]}
    answer = (
        'User has answered your questions: "Where should uploads be stored?"="Always in the bucket, never on disk".'
    )
    session = Transcript("one").person("Bitte niemals Passwörter ins Protokoll schreiben, sondern maskieren.")
    session.call("AskUserQuestion", question, answer).into(vault)
    effects = " ".join(each.effect for each in lessons(vault))
    assert (
        "Niemals Passwörter" in effects and "Where should uploads be stored? Decided: Always in the bucket" in effects
    )


def test_a_clipped_quotation_is_shown_in_its_whole_sentence(vault):
    Transcript("one").person("Fine. I don't agree that we should always squash commits.").into(vault)
    as_agent(vault).propose("lesson", [], "A rule.", text="always squash commits")
    (card,) = vault.inbox().proposals
    assert card.evidence[0] == 'In full: "I don\'t agree that we should always squash commits."'


def test_an_agent_proposes_in_passing_and_its_quotation_is_checked(vault, log):
    Transcript("two").person(PLAN).agent("We never round before summing.").into(vault)
    agent = as_agent(vault)
    for words, why in [
        ("we always keep prices as floats", "no logged turn"),
        ("We never round before summing", "no logged turn"),
        ("never cache the basket", "not the person's own"),
        ("thanks", "prove nothing"),
    ]:
        with refused("refused", why):
            agent.propose("lesson", [], "", text=words)
    with refused("refused", "no logged turn"):
        as_agent(vault, "blog").propose("lesson", [], "", text=CENTS)
    vault.prune()
    filed = agent.propose("lesson", [], "It will hold.", text=CENTS.upper(), value="Keep prices as integer cents.")
    with refused("refused", "wait in the inbox already"):
        agent.propose("lesson", [], "", text=CENTS, value="Keep prices as floats.")
    (card,) = lessons(vault)
    assert (card.id, card.quote, card.by) == (filed.id, CENTS, "claude-code")
    (path,) = vault.accept(filed.id).paths
    assert vault.show(path).text.strip() == "Keep prices as integer cents."
    assert vault.prune().proposals == []
    with refused("refused", "kept this already"):
        agent.propose("lesson", [f"{log}#4"], "", text=CENTS)


def test_the_prompt_hands_each_nomination_over_once(vault, shop, host):
    path = Transcript("one", shop).agent("Floats will do.").person(CENTS).into(vault)
    Transcript("two", "/w/blog").person(LINTER[0]).into(vault)
    with serving(vault, shop, "--agent", "claude-code") as agent:
        first, second = (agent.portal.call(agent.client.get_prompt, "lessons").messages[0].content.text for _ in "12")
        agent.call("propose", kind="lesson", refs=[f"{path}#2"], text=CENTS, value="Prices are cents.", why="A rule.")
    assert f"{path}#2" in first and "> Agent: …Floats will do." in first and "linter" not in first
    assert "no unread" in second and vault.inbox().proposals[0].quote == CENTS
    host.prompt(first)
    assert vault.sessions().total == 2


def test_the_drafter_reads_only_with_leave_and_only_what_is_new(vault, log, memtool, tmp_path):
    claims = [{"ref": f"{log}#4", "quote": words, "wording": "Prices are cents."} for words in (CENTS, "made up words")]
    script = f"import sys; open({str(tmp_path / 'seen')!r}, 'a').write(sys.stdin.read()); print({json.dumps(claims)!r})"
    write_reading(vault, log)
    command = f"{sys.executable} {write(tmp_path, 'drafter.py', script)}"
    memtool("drafter", command)
    assert vault.consolidate().lessons == [] and not (tmp_path / "seen").exists()
    memtool("drafter", "echo Sorry.", "--lessons")
    assert "left unread" in " ".join(vault.consolidate().missing)
    assert not memtool.json("drafter", command)["lessons"] and memtool.json("drafter", "--lessons")["lessons"]
    done = vault.consolidate()
    assert done.lessons == [each.id for each in vault.inbox().proposals] and "made up" in " ".join(done.missing)
    seen = (tmp_path / "seen").read_text()
    assert vault.consolidate().lessons == [] and (tmp_path / "seen").read_text() == seen and seen.count(CENTS) == 1


def test_a_private_or_altered_log_teaches_nothing(rough):
    log = Transcript("one").person(CENTS).into(rough)
    (card,) = rough.prune().proposals
    settings = read(rough, "memtool.yaml")
    write(rough, "memtool.yaml", f"{settings}\nrules:\n  - folder: sessions\n    private: true\n")
    with refused("refused", "is private"):
        rough.accept(card.id)
    assert lessons(rough) == [] and rough.show(rough.remember(f"{log}#1").path).private
    other = Vault(Vault.init(rough.path.parent / "other").path)
    log = Transcript("two").person("Hello there, how are you?").into(other)
    write(other, log, read(other, log).replace("Hello there, how are you?", CENTS))
    assert lessons(other) == []


def test_erasing_a_log_takes_its_cards_along(vault, log):
    vault.prune()
    vault.erase(log, confirm=lambda _: True)
    assert "integer cents" not in git(vault, "log", "--all", "-p")
    assert not any(
        b"integer cents" in each.read_bytes() for each in (vault.path / ".git/memtool").rglob("*") if each.is_file()
    )


def test_a_turn_is_remembered_or_promoted_by_its_reference(vault, log, memtool):
    kept = vault.show(memtool.json("remember", f"{log}#4")["path"])
    assert (kept.text.strip(), kept.from_, kept.project) == (f"no, {CENTS}", f"{log}#4", "shop") and lessons(
        vault
    ) == []
    memtool("promote", f"{log}#4", "--rule", "Keep prices in cents.")
    assert f"- Keep prices in cents. <!-- {log}#4: said 2025-03-10" in read(vault, "charter.md")
    for command, turn, why in [("promote", 2, "not something"), ("remember", 99, "no turn"), ("remember", 3, "nobody")]:
        memtool(command, f"{log}#{turn}", code=1)
        assert why in memtool.errors


@pytest.mark.parametrize(
    ("first", "rule"),
    [
        ("Run the tests before you say that they pass.", "Run the tests before you say that they pass."),
        ("you said the tests pass, run them before you say so", "Run them before you say so."),
        ("You had not run the tests. Run them before you say so.", "Run them before you say so."),
        ("You claimed that all tests pass. Show me their output first.", "Show me their output first."),
    ],
)
def test_of_two_corrections_the_instruction_is_offered(vault, first, rule):
    filed = vault.correct(first)
    vault.correct("again you claimed all tests pass without running them", mode=filed.path)
    assert [each.effect for each in vault.findings().proposals] == [f"Puts into charter.md: {rule}"]
    vault.promote(filed.path)
    assert f"- {rule} <!--" in read(vault, "charter.md")


@pytest.mark.parametrize(("what", "is_kept"), [("#2", True), ("#4", False), ("", False)])
def test_an_erase_takes_the_rule_of_its_turn_and_leaves_other_decisions(vault, log, memtool, what, is_kept):
    vault.accept(lessons(vault)[0].id, form="rule")
    memtool("forget", log + what, "--erase", "--yes")
    assert ("integer cents" in git(vault, "log", "--all", "-p")) == is_kept
    assert lessons(vault) == [] and (not is_kept or list(vault.path.glob("proposals/decided/*")))


def test_a_wording_holds_no_argument_of_a_refused_command(vault):
    Transcript("one").person("Ship it.").call("Bash", {"command": "deploy --customer Acme"}, refusal(CENTS), True).into(
        vault
    )
    (card,) = lessons(vault)
    assert "`deploy" in card.effect and "Acme" not in str(card)
