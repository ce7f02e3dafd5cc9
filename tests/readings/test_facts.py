"""What recall serves from readings. These are written by hand, with the fewest keys that make one."""

import shutil
from datetime import date
from itertools import permutations

import pytest
from exports import import_chat
from readers import write_reading
from support import commit_on, git, note, read, write

from memtool import Reader, Vault
from memtool.search.reply import size_of, text_of
from memtool.search.results import Recalled
from memtool.text.data import to_data

HOME = "# Home\n\n- Broadband: Corvo, router under the stairs\n- Bins go out on Tuesday\n"
DAY, PROVIDER = "daily/2026-03-01.md", "my broadband provider"
ASKED = "Who is my broadband provider?"


@pytest.fixture
def switched(vault):
    commit_on(vault, "2026-05-20", "home.md", HOME)
    write(vault, DAY, "- lunch with the team\n- fibre crew came, Fennel is live\n")
    write_reading(vault, "home.md", ("Corvo", PROVIDER, "Corvo"), ("Tuesday", "my bin day", "Tuesday"))
    write_reading(vault, DAY, ("Fennel is live", PROVIDER, "Fennel"))
    return vault


def say(vault, path, text, quote, matter=PROVIDER, keys=None, **header):
    note(vault, path, text, **header)
    write_reading(vault, path, {"quote": quote, "matter": matter, "says": quote, **(keys or {})})


def answers(vault, question=ASKED, **options):
    """The first fact's answer, and those that it replaced."""
    facts = vault.recall(question, **options).facts
    return [fact.says for fact in (facts[0], *facts[0].earlier)] if facts else []


def as_agent(vault, project=None):
    return Vault(vault.path, reader=Reader("coder", project))


def test_the_present_comes_with_its_statement_its_day_and_what_it_replaced(switched):
    answer = switched.recall(ASKED)
    (fact,) = answer.facts
    assert (fact.matter, fact.says, fact.read_by) == (PROVIDER, "Fennel", "a-model")
    assert (fact.text, fact.path, fact.line, fact.date) == ("fibre crew came, Fennel is live", DAY, 2, date(2026, 3, 1))
    assert [(old.text, old.date) for old in fact.earlier] == [("Broadband: Corvo, router under the stairs", None)]
    (word,) = next(hit for hit in answer.hits if hit.path == "home.md").later
    assert (word.path, word.guess, answer.unread, answer.weak) == (DAY, False, 0, False)
    assert Recalled.from_data(to_data(answer)) == answer


def test_a_neighbour_in_the_same_list_is_not_outdated(switched):
    answer = switched.recall("When do the bins go out?")
    assert answer.facts[0].earlier == []
    assert not any(hit.later for hit in answer.hits)


def test_a_fact_warns_of_what_is_outdated_in_the_rest_of_its_statement(switched):
    write_reading(switched, "home.md", ("Corvo", PROVIDER, "Corvo"), ("under the stairs", "where the router is"))
    (fact,) = switched.recall("Where is the router?").facts
    assert "Corvo" in fact.text
    assert [word.says for word in fact.later] == ["Fennel"]


def test_a_fact_that_is_only_near_the_question_says_so(switched):
    (near,), (asked,) = (switched.recall(question).facts for question in ("What does my broadband cost?", ASKED))
    assert "may not be what was asked" in near.quoted
    assert "may not" not in asked.quoted


def test_nothing_is_served_for_another_question(switched):
    answer = switched.recall("What is the name of my dentist?")
    assert answer.facts == []
    assert answer.weak


@pytest.mark.long
def test_every_door_puts_the_present_first_under_its_label(switched, memtool, host):
    with host.serving() as agent:
        shown = [memtool("recall", ASKED), agent.call("recall", question=ASKED)]
    for text in [*shown, host.prompt(ASKED)]:
        assert text.index("as read by a-model") < text.index("Fennel is live") < text.index("Corvo")
        assert "2026-03-01" in text
    assert memtool.json("recall", ASKED)["facts"][0]["earlier"][0]["path"] == "home.md"


def test_it_needs_no_embeddings_and_no_cache(switched):
    write(switched, "memtool.yaml", read(switched, "memtool.yaml") + "model: none\n")
    assert answers(switched) == ["Fennel", "Corvo"]
    shutil.rmtree(switched.path / ".git/memtool/cache")
    assert answers(switched) == ["Fennel", "Corvo"]


@pytest.mark.parametrize("budget", [200, 300, 500])
def test_the_budget_holds(switched, budget):
    answer = switched.recall(ASKED, budget=budget)
    assert "Fennel is live" in text_of(answer, budget)
    assert size_of(text_of(answer, budget)) <= budget


def test_one_s_own_comes_before_a_sister_s(vault):
    say(vault, "a.md", "Cass lives in Leeds.", "Leeds", "where my sister lives")
    say(vault, "b.md", "Keys to 9 Oak Road!", "9 Oak Road", "where I live")
    assert answers(vault, "Where do I live?") == ["9 Oak Road"]
    assert answers(vault, "Where does my sister live?") == ["Leeds"]


class TestTime:
    def test_as_of_and_a_question_about_the_past_get_what_held_then(self, switched):
        say(switched, "daily/2026-06-01.md", "now with Quokka", "Quokka")
        assert answers(switched) == ["Quokka", "Fennel", "Corvo"]
        assert answers(switched, as_of="2026-04-01") == ["Fennel", "Corvo"]
        assert switched.recall(ASKED, as_of="2026-04-01").facts[0].later == []
        (then,) = switched.recall("Who was my broadband provider in April?").facts
        assert then.says == "Fennel"
        assert [word.says for word in then.later] == ["Quokka"]

    def test_what_holds_from_a_coming_day_is_not_the_present_yet(self, switched):
        say(switched, "daily/2026-06-01.md", "Quokka from 1 July", "Quokka", keys={"day": "2026-07-01"})
        (fact,) = switched.recall(ASKED).facts
        assert fact.says == "Fennel"
        assert [word.date for word in fact.later] == [date(2026, 7, 1)]

    def test_an_answer_that_is_only_still_to_come_is_served_with_its_day(self, vault):
        say(vault, "daily/2026-06-01.md", "Quokka from 1 July", "Quokka", keys={"day": "2026-07-01"})
        assert [(fact.says, fact.date) for fact in vault.recall(ASKED).facts] == [("Quokka", date(2026, 7, 1))]

    def test_a_repeat_replaces_nothing_and_a_return_does(self, switched):
        say(switched, "daily/2026-04-01.md", "paid fennel", "fennel")
        assert answers(switched) == ["Fennel", "Corvo"]
        say(switched, "daily/2026-05-01.md", "back to Corvo", "Corvo")
        assert answers(switched) == ["Corvo", "Fennel", "Corvo"]
        assert not any(hit.later for hit in switched.recall(ASKED).hits if hit.path == "home.md")

    @pytest.mark.parametrize("kind", ["event", "paid"])
    def test_an_occasion_replaces_nothing(self, switched, kind):
        say(switched, "daily/2026-04-01.md", "hotel had Quokka", "Quokka", keys={"kind": kind})
        assert answers(switched) == ["Fennel", "Corvo"]

    def test_a_heading_dates_its_facts(self, switched):
        write(switched, "log.md", "## 2026-04-02\nQuokka in\n\n## 2026-02-01\nTello in\n")
        write_reading(switched, "log.md", ("Quokka", PROVIDER, "Quokka"), ("Tello", PROVIDER, "Tello"))
        assert answers(switched) == ["Quokka", "Fennel", "Tello", "Corvo"]

    @pytest.mark.parametrize("names", list(permutations(["Tello", "Quokka"])))
    def test_within_a_day_the_later_commit_counts(self, vault, names):
        for name in names:
            write_reading(vault, vault.remember(f"Broadband is with {name}.").path, (name, PROVIDER, name))
        assert answers(vault) == list(names[::-1])

    def test_an_answer_changed_by_hand_holds_from_that_day_and_an_edit_beside_it_changes_nothing(self, switched):
        commit_on(switched, "2026-05-21", "home.md", HOME.replace("the stairs", "the desk"))
        assert answers(switched) == ["Fennel", "Corvo"]
        write_reading(switched, "home.md", ("Tello", PROVIDER, "Tello"))
        commit_on(switched, "2026-05-22", "home.md", HOME.replace("Corvo", "Tello"))
        assert answers(switched) == ["Tello", "Fennel"]
        assert switched.recall(ASKED).facts[0].date == date(2026, 5, 22)

    def test_an_undo_makes_nothing_newer(self, switched):
        switched.edit("home.md", replace=("Corvo", "Tello"))
        switched.undo()
        assert answers(switched) == ["Fennel", "Corvo"]


class TestWhoseWord:
    def test_an_agent_s_stands_beside_the_person_s(self, switched):
        say(switched, "x.md", "It is Quokka.", "Quokka", date="2026-05-01", by="coder", source="inferred")
        log = import_chat(switched, "Net", "2026-05-02", "Is it slow?", "Your Tello line is slow.")
        write_reading(switched, log, ("Tello", PROVIDER, "Tello"))
        (fact,) = switched.recall(ASKED).facts
        assert fact.says == "Fennel"
        assert [other.by for other in fact.beside] == ["claude-ai", "coder"]

    @pytest.mark.parametrize("is_indexed", [False, True])
    def test_the_person_s_turn_replaces(self, switched, is_indexed):
        log = import_chat(switched, "Net", "2026-05-02", "We are on Tello now.", "Noted.")
        write_reading(switched, log, ("Tello", PROVIDER, "Tello"))
        if is_indexed:
            switched.index()
        other = Vault(switched.path)
        assert len([card for card in other.findings().proposals if card.kind == "update"]) == 1
        (fact,) = other.recall(ASKED).facts
        assert (fact.says, fact.by, fact.source, fact.from_) == ("Tello", "person", "heard", "turn 1")

    def test_a_change_in_one_project_holds_there_and_for_the_person(self, switched):
        say(switched, "a.md", "on Tello", "Tello", date="2026-04-01", project="shop")
        say(switched, "b.md", "on Quokka", "Quokka", date="2026-05-01", project="blog")
        assert answers(as_agent(switched, "shop")) == ["Tello", "Fennel", "Corvo"]
        assert answers(as_agent(switched, "third")) == ["Fennel", "Corvo"]
        facts = switched.recall(ASKED).facts
        assert [(fact.says, fact.earlier[0].says) for fact in facts] == [("Quokka", "Fennel"), ("Tello", "Fennel")]

    def test_a_private_source_hides_its_facts_and_the_names_that_others_may_have_from_it(self, switched):
        note(switched, "home.md", HOME, private="true")
        assert answers(switched) == ["Fennel", "Corvo"]
        answer = to_data(as_agent(switched).recall("Is Fennel live, as broadband?"))
        assert answer["hits"]
        assert "Corvo" not in str(answer)
        assert "provider" not in str(answer)


class TestStanding:
    @pytest.mark.parametrize(
        "text",
        [
            "- fibre crew came\n",
            "- fibre crew came, ~~Fennel is live~~\n",
            "~~fibre crew came.\nFennel is live~~\n",
            "<!-- Fennel is live -->\n",
            "%% Fennel is live %%\n",
            "From their mail:\n\n> Fennel is live\n",
            "```\nFennel is live\n```\n",
            "- Fennel is lively\n",
        ],
    )
    def test_a_fact_is_void_once_its_words_do_not_stand(self, switched, text):
        assert answers(switched) == ["Fennel", "Corvo"]
        write(switched, DAY, text)
        assert answers(switched) == ["Corvo"]
        (switched.path / f"readings/{DAY}.yaml").unlink()

    def test_it_moves_with_its_line_and_the_edit_is_said_to_be_unread(self, switched):
        answers(switched)
        write(switched, DAY, "- one\n- two\n- three\n- fibre crew came, ~~Corvo~~ FENNEL  is live\n")
        answer = switched.recall(ASKED)
        assert (answer.facts[0].line, answer.unread) == (4, 1)
        assert "in 1 source that no" in answer.missing[0]

    def test_a_private_note_is_unread_for_the_person_alone_and_is_called_private(self, switched):
        note(switched, "secret.md", "Thinking of leaving.", private=True)
        assert switched.recall(ASKED).missing == [
            "Something may have changed in 1 private note that no model has read."
        ]
        write(switched, "new.md", "Bought a kettle.\n")
        assert "in 1 source and 1 private note that" in switched.recall(ASKED).missing[0]
        assert "in 1 source that" in Vault(switched.path, reader=Reader("codex")).recall(ASKED).missing[0]

    def test_a_deleted_fact_is_gone_and_a_corrected_one_holds(self, switched):
        write_reading(switched, DAY, ("Fennel is live", "my mother's broadband provider", "Fennel"))
        assert answers(switched) == ["Corvo"]
        write_reading(switched, "home.md")
        assert "Corvo" not in answers(switched)

    def test_it_follows_a_rename_with_or_without_an_edit(self, switched):
        answers(switched)
        git(switched, "mv", "home.md", "house.md")
        assert switched.recall(ASKED).facts[0].earlier[0].path == "house.md"
        write(switched, "house.md", f"{HOME}- Stopcock: behind the washer\n")
        assert switched.recall(ASKED).facts[0].earlier[0].path == "house.md"

    def test_an_unread_later_note_is_a_guess_under_the_fact(self, switched):
        write(switched, "daily/2026-05-01.md", "fibre crew came again, Quokka is our broadband provider\n")
        (fact,) = switched.recall(ASKED).facts
        assert fact.says == "Fennel"
        assert [(word.path, word.guess) for word in fact.later] == [("daily/2026-05-01.md", True)]

    @pytest.mark.parametrize(
        "text, cause",
        [
            ("facts:\n  - quote: a: b: c\n", "line 2"),
            ("facts:\n  - matter: x\n", "no `quote`"),
            ("facts:\n  - quote: x\n    kind: payd\n", "`paid`"),
            ("facts:\n  - quote: x\n    day: soon\n", "YYYY-MM-DD"),
            ("just words\n", "no `facts:`"),
        ],
    )
    def test_a_broken_reading_is_named_with_its_cause(self, switched, text, cause):
        place = write(switched, f"readings/{DAY}.yaml", text)
        assert answers(switched) == ["Corvo"]
        assert f"readings/{DAY}.yaml" in " ".join(switched.recall(ASKED).missing)
        assert cause in " ".join(map(str, switched.check().problems))
        place.unlink()
