"""Lessons in `prune`, with a model's reading and without one. The sessions are invented."""

from unittest.mock import patch

import pytest
from exports import Transcript, refusal
from readers import TableDrafter
from support import NOW, git, read, refused, write

from memtool import MemtoolError, Vault
from memtool.store import logs

CENTS = "we never keep prices as floats, use integer cents instead"
LINTER = "Please run the linter before you commit."
RULE = {"kind": "rule", "matter": "how prices are kept", "says": "As integer cents."}


def lessons(vault, kind="lesson"):
    return [proposal for proposal in vault.findings().proposals if proposal.kind == kind]


@pytest.fixture
def log(vault):
    session = Transcript("one").person("Can you add a discount to the cart?").agent("I will change the total.")
    return session.edit("src/cart.py", refused=f"no, {CENTS}").agent("Done.").person("thanks").into(vault)


@pytest.fixture
def reads(vault, tmp_path):
    def reading(table):
        TableDrafter(tmp_path / "drafter").knows(table).serves(vault)
        return vault.consolidate(everything=True).readings

    return reading


def test_what_a_model_has_read_holds_before_its_card_and_a_yes_marks_it_as_reviewed(vault, log, reads, shop):
    reads({"integer cents": RULE})
    assert "(as read by" in vault.wake(folder=shop).text
    assert vault.inbox().proposals == []
    (card,) = lessons(vault)
    vault.accept(card.id)
    assert 'Rule (reviewed by the person): "how prices are kept' in vault.wake(folder=shop).text
    assert lessons(vault) == []
    assert vault.list().memories == []


def test_every_new_decision_can_be_vetoed_and_an_unattended_prune_points_to_it(vault, reads, memtool):
    Transcript("one", day=NOW[:10]).person("Photos get 800 pixels.").into(vault)
    reads({"800 pixels": {"kind": "decision", "matter": "photo size"}})
    assert [card.quote for card in lessons(vault)] == ["Photos get 800 pixels."]
    shown = memtool("prune") + memtool.errors
    assert "prune --list" in shown
    assert "Nothing to prune" not in shown


def test_a_matter_that_is_a_question_heads_its_rule_without_the_question_mark(vault, log, reads):
    reads({"integer cents": RULE | {"matter": "how are prices kept?"}})
    vault.accept(lessons(vault)[0].id, form="rule")
    assert "- How are prices kept: As integer cents." in read(vault, "charter.md")


def test_a_promoted_turn_is_quoted_with_its_last_word(vault):
    log = Transcript("one").person("Never run `git push` with --force").into(vault)
    assert vault.promote(f"{log}#1").proposals[0].quote == "Never run `git push` with --force"


def test_a_veto_takes_it_from_the_briefing_and_undo_brings_it_back(vault, log, reads, shop):
    reads({"integer cents": RULE})
    vault.reject([lessons(vault)[0].id])
    assert vault.wake(folder=shop).advice == []
    assert lessons(vault) == []
    vault.undo()
    assert len(vault.wake(folder=shop).advice) == 1


@pytest.mark.parametrize(("options", "in_the_blog"), [(["--as", "rule"], False), (["--everywhere"], True)])
def test_a_rule_in_the_charter_is_told_once(vault, log, reads, memtool, shop, tmp_path, options, in_the_blog):
    reads({"integer cents": RULE})
    memtool("accept", lessons(vault)[0].id, *options)
    briefing = vault.wake(folder=shop)
    assert "integer cents" in briefing.charter
    assert briefing.advice == []
    assert ("integer cents" in vault.wake(folder=tmp_path).charter) == in_the_blog


@pytest.mark.parametrize(
    ("stops", "passes", "is_offered"),
    [
        (["npm install"], ["pnpm install"], True),
        (["npm install", "npx jest"], ["pnpm install"], False),
        (["npm install"], ["npm test"], False),
        (["npm install"], [], False),
    ],
)
def test_a_models_check_is_offered_only_if_it_passes_its_trial(vault, reads, stops, passes, is_offered):
    Transcript("one").person("That other package manager has to go.").into(vault)
    check = {"check": "deny command: `npm *`", "stops": stops, "passes": passes}
    reads({"has to go": {"kind": "rule", "matter": "package manager"} | check})
    (card,) = lessons(vault)
    assert [offer.check for offer in card.checks] == ["deny command: `npm *`"] * is_offered


def test_corrections_are_offered_together_and_one_yes_files_them_word_for_word(vault, reads):
    said = ["You never ran those tests.", "Nobody asked for a logo.", "Again: did you even try it?"]
    for n, words in enumerate(said):
        Transcript(f"s{n}").person("Go on.").agent("All is well.").person(words).into(vault)
    unchecked, unasked = ({"kind": "correction", "matter": name} for name in ("claimed unchecked", "did extra work"))
    reads({"never ran": unchecked, "a logo": unasked, "even try it": unchecked, "All is well": unasked})
    (card,) = lessons(vault, "corrections")
    assert vault.register().modes == []
    vault.accept(card.id)
    filed = "".join(place.read_text() for place in vault.path.glob("register/*.md"))
    assert len(vault.register().modes) == 2
    assert all(words in filed for words in said)
    assert "All is well" not in filed
    assert lessons(vault, "corrections") == []


def test_with_no_model_words_on_a_refusal_become_a_card_and_nothing_is_saved_unasked(vault, log):
    (card,) = vault.prune().proposals
    assert (card.kind, card.refs, card.quote) == ("lesson", [log], f"no, {CENTS}")
    assert "on refusing an edit of src/cart.py" in card.why
    assert vault.list().memories == []
    (path,) = vault.accept(card.id).paths
    kept = vault.show(path)
    assert CENTS[1:] in kept.text
    assert (kept.source, kept.from_, kept.project, str(kept.date)) == ("heard", f"{log}#4", "shop", "2025-03-10")
    assert lessons(vault) == []
    vault.undo()
    assert [proposal.id for proposal in lessons(vault)] == [card.id]


@pytest.mark.parametrize(("form", "where"), [("rule", "charter.md"), ("correction", "register/")])
def test_it_can_be_kept_as_a_rule_or_in_the_register(vault, log, memtool, monkeypatch, form, where):
    (card,) = vault.prune().proposals
    monkeypatch.setenv("MEMTOOL_NOW", "2027-02-03T10:00:00+00:00")
    (path,) = memtool.json("accept", card.id, "--as", form)["paths"]
    assert path.startswith(where)
    assert "integer cents" in read(vault, path)
    assert lessons(vault) == []
    assert vault.register().corrections == (form == "correction")
    assert vault.check().problems == []
    assert ("(project: shop)" in read(vault, path) and "promoted 2027-02-03" in read(vault, path)) == (form == "rule")


def test_an_unknown_form_names_the_others(vault, log):
    with refused("usage", "cannot be accepted as", "rule"):
        vault.accept(lessons(vault)[0].id, form="rules")


def test_the_cards_keys(vault, log, memtool):
    _, shown = memtool.on_terminal("prune", typed=b"p", after=b"quit")
    assert "veto" in shown
    assert "integer cents" in read(vault, "charter.md")


@pytest.mark.parametrize("is_read", [False, True])
def test_only_a_card_that_saves_a_memory_can_be_edited(vault, log, reads, memtool, is_read):
    if is_read:
        reads({"integer cents": RULE})
    _, shown = memtool.on_terminal("prune", typed=b"q", after=b"quit")
    keys = shown[shown.index("put") :]
    assert "veto" in keys
    assert ("edit" in keys) != is_read


def test_with_no_model_only_what_recurs_in_one_project_is_shown(vault):
    for n, folder in enumerate(["/w/shop", "/w/blog", "/w/shop"]):
        Transcript(f"s{n}", folder).person(LINTER).person(f"We never deploy on day {n}.").into(vault)
    (card,) = lessons(vault)
    assert card.quote == LINTER
    assert len(card.refs) == 2
    vault.reject([card.id])
    assert lessons(vault) == []


@pytest.mark.parametrize("answer", ["none yet", "yes", "no"])
def test_words_that_are_said_again_get_no_second_card(vault, answer):
    for n in range(2):
        Transcript(f"s{n}").person(LINTER).into(vault)
    (card,) = vault.prune().proposals
    if answer != "none yet":
        vault.accept(card.id) if answer == "yes" else vault.reject([card.id])
    for n in range(2):
        Transcript(f"later{n}", day=f"2025-04-0{n + 1}").person(LINTER).into(vault)
    assert [other.id for other in vault.prune().proposals] == [card.id] * (answer == "none yet")


def test_a_later_listing_gives_the_same_cards_without_reading_a_log(vault):
    for name in ("one", "two"):
        Transcript(name).person(LINTER).into(vault)
    (card,) = lessons(vault)
    with Vault(vault.path) as later, patch.object(logs, "unaltered_turns", wraps=logs.unaltered_turns) as reading:
        assert [(again.id, again.evidence, again.diff) for again in lessons(later)] == [
            (card.id, card.evidence, card.diff)
        ]
    assert not reading.called


def test_a_card_goes_when_its_turn_is_altered_after_the_listing(rough):
    log = Transcript("one").person("Add a discount.").edit("src/cart.py", refused=f"no, {CENTS}").into(rough)
    (card,) = lessons(rough)
    write(rough, log, read(rough, log).replace("Add a discount.", "Add no discount at all."))
    assert lessons(rough) == []
    with pytest.raises(MemtoolError):
        rough.accept(card.id)


def test_a_private_or_altered_log_teaches_nothing(rough):
    log = Transcript("one").edit("cart.py", refused=CENTS).into(rough)
    (card,) = rough.prune().proposals
    settings = read(rough, "memtool.yaml")
    write(rough, "memtool.yaml", f"{settings}\nrules:\n  - folder: sessions\n    private: true\n")
    with refused("refused", "is private"):
        rough.accept(card.id)
    assert lessons(rough) == []
    assert rough.show(rough.remember(f"{log}#2").path).private
    other = Vault(Vault.init(rough.path.parent / "other").path)
    log = Transcript("two").edit("cart.py", refused="Hello there, how are you?").into(other)
    write(other, log, read(other, log).replace("Hello there, how are you?", CENTS))
    assert lessons(other) == []


@pytest.mark.parametrize("is_read", [False, True])
def test_erasing_a_log_takes_its_cards_along(vault, log, reads, is_read):
    if is_read:
        reads({"integer cents": RULE})
    vault.prune()
    vault.erase(log, confirm=lambda _: True)
    assert "integer cents" not in git(vault, "log", "--all", "-p")
    assert not any(
        b"integer cents" in file.read_bytes() for file in (vault.path / ".git/memtool").rglob("*") if file.is_file()
    )


def test_a_turn_is_remembered_or_promoted_by_its_reference(vault, log, memtool):
    kept = vault.show(memtool.json("remember", f"{log}#4")["path"])
    assert (kept.text.strip(), kept.from_, kept.project) == (f"no, {CENTS}", f"{log}#4", "shop")
    assert lessons(vault) == []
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
    assert [proposal.effect for proposal in vault.findings().proposals] == [f"Puts into charter.md: {rule}"]
    vault.promote(filed.path)
    assert f"- {rule} <!--" in read(vault, "charter.md")


@pytest.mark.parametrize(("what", "is_kept"), [("#2", True), ("#4", False), ("", False)])
def test_an_erase_takes_the_rule_of_its_turn_and_leaves_other_decisions(vault, log, memtool, what, is_kept):
    vault.accept(lessons(vault)[0].id, form="rule")
    memtool("forget", log + what, "--erase", "--yes")
    assert ("integer cents" in git(vault, "log", "--all", "-p")) == is_kept
    assert lessons(vault) == []
    assert not is_kept or list(vault.path.glob("proposals/decided/*"))


def test_a_wording_holds_no_argument_of_a_refused_command(vault):
    Transcript("one").person("Ship it.").call("Bash", {"command": "deploy --customer Acme"}, refusal(CENTS), True).into(
        vault
    )
    (card,) = lessons(vault)
    assert "`deploy" in card.why
    assert "Acme" not in str(card)
