import json
import re

import pytest
from exports import import_chat
from hypothesis import given, settings
from hypothesis import strategies as st
from readers import TableDrafter, write_reading
from support import commit_on, note, paths, posix_only, read, refused, tree, write

from memtool import MemtoolError, Reader, Vault

OLD = "The staging database listens on port 5432."
RUNBOOK = f"# Runbook\n\n## Staging\n\n{OLD} Backups run every night.\n\nLunch is at noon.\n"
MOVED = "Moved the staging database to port 5433."
DIARY, SOURCE = "2026-03-01.md", "(2026-03-01, [[2026-03-01]])"
PORT = "staging database port"


def updates(vault):
    return vault.findings(kind="update").proposals


def offered(vault):
    return [tuple(card.refs) for card in updates(vault)]


def changed(vault, old, old_fact, new, new_fact):
    """A standing note and a diary's day. Each fact is its quotation and its answer."""
    write(vault, "old.md", f"{old}\n")
    write(vault, DIARY, f"{new}\n")
    for path, (quote, says) in (("old.md", old_fact), (DIARY, new_fact)):
        write_reading(vault, path, (quote, "the Grafana matter", says))


@pytest.fixture
def moved(vault):
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    commit_on(vault, "2026-03-01", DIARY, f"- Rain\n- {MOVED}\n")
    write_reading(vault, "runbook.md", ("5432", PORT, "5432"))
    write_reading(vault, DIARY, ("5433", PORT, "5433"))
    return vault


@pytest.fixture
def agent(vault):
    with Vault(vault.path, reader=Reader("coder")) as opened:
        yield opened


def test_accepting_changes_the_outdated_words_cites_their_source_and_can_be_undone(moved):
    before = tree(moved.path)
    (card,) = updates(moved)
    assert card.refs == ["runbook.md", DIARY]
    assert "as read by a-model" in card.why
    moved.accept(card.id)
    assert read(moved, "runbook.md") == RUNBOOK.replace("5432", f"~~5432~~ 5433 {SOURCE}")
    assert moved.findings().proposals == []
    moved.undo()
    assert tree(moved.path) == before
    assert offered(moved) == [("runbook.md", DIARY)]


def test_what_no_model_has_read_gives_no_card(vault):
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    commit_on(vault, "2026-03-01", DIARY, f"- Rain\n- {MOVED}\n")
    assert vault.findings().proposals == []


def test_what_is_said_of_somebody_else_or_of_a_second_system_outdates_nothing(moved):
    write_reading(moved, DIARY, ("5433", "reporting database port", "5433"))
    answer = moved.recall(PORT)
    assert (answer.facts[0].says, [hit.later for hit in answer.hits if hit.later]) == ("5432", [])
    assert moved.findings().proposals == []


TABLE = "| Service | Port | Amount |\n|-|-|-|\n"
LINES = [
    (
        "- cleaner Ola, alt weeks",
        ("Ola", "Ola"),
        "Bea came, keeping her",
        ("Bea came", "Bea"),
        "- cleaner ~~Ola~~ Bea {}, alt weeks",
    ),
    (
        "- levo 50mcg, early",
        ("50mcg", "50 mcg"),
        "up to 75",
        ("up to 75", "75 mcg"),
        "- levo ~~50mcg~~ “up to 75” {}, early",
    ),
    (
        "- [ ] Priya is my manager.",
        ("Priya is my manager.", ""),
        "Alice is my manager.",
        ("Alice is my manager.", ""),
        "- [ ] ~~Priya~~ Alice {} is my manager.",
    ),
    (
        "Prod port is 80. Port is 80 in 2026.",
        ("80 in", "80"),
        "Now 81.",
        ("81", "81"),
        "Prod port is 80. Port is ~~80 in~~ 81 {} 2026.",
    ),
    (
        "Host: `db1.test`.",
        ("db1", "db1"),
        "It is **`db2.test`** now.",
        ("db2", "db2"),
        "Host: ~~`db1.test`~~ “`db2.test`” {}.",
    ),
    (
        "It runs daily ~~weekly~~ here.",
        ("daily here", "daily"),
        "It is off.",
        ("off", "off"),
        "It runs ~~daily~~ ~~weekly~~ ~~here~~ off {}.",
    ),
    (
        f"{TABLE}| Grafana | 3000 | 120 EUR |",
        ("Grafana | 3000 | 120 EUR", "port 3000"),
        "Now a|b.",
        ("a|b", "a|b"),
        TABLE + "| Grafana | ~~3000~~ a\\|b {} | 120 EUR |",
    ),
    (
        "我的牙医是王医生。",
        ("王医生", "王医生"),
        "今天去看了李医生。",
        ("李医生", "李医生"),
        "我的牙医是~~王医生~~ 李医生 {}。",
    ),
]


@pytest.mark.parametrize("old, old_fact, new, new_fact, result", LINES)
def test_what_becomes_of_the_line(vault, old, old_fact, new, new_fact, result):
    changed(vault, old, old_fact, new, new_fact)
    vault.accept(updates(vault)[0].id)
    assert read(vault, "old.md") == result.format(SOURCE) + "\n"


@pytest.mark.parametrize(
    "old, quote",
    [
        (f"{TABLE}| web | 80 | 80 |", "80"),
        (f"{TABLE}| web | 3000 | 9 EUR |", "web | 3000 | 9 EUR"),
        ("Start it:\n\n    serve --port 7070", "7070"),
        ("## 2026-01-05\n\n- port 7070", "7070"),
    ],
)
def test_what_is_unclear_or_code_or_of_its_own_day_is_left_alone(vault, old, quote):
    changed(vault, old, (quote, "the old one"), "Now 9090.", ("9090", "9090"))
    assert [card.kind for card in vault.findings().proposals if card.kind != "veto"] == []


def test_the_readers_wording_never_enters_a_note(vault):
    changed(vault, "- gp Dr Amory", ("Dr Amory", "Dr Amory"), "saw the new one", ("the new one", "Dr Invented"))
    vault.accept(updates(vault)[0].id)
    assert read(vault, "old.md") == f"- gp ~~Dr Amory~~ “the new one” {SOURCE}\n"


@settings(max_examples=12)
@given(
    above=st.lists(st.sampled_from(["", "# Ä", "- item  ", "> quoted", f"```\n{OLD}\n```", "\ttab"]), max_size=4),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
@pytest.mark.long
def test_no_other_byte_moves(vault, agent, above, end, encoding):
    text = "\n".join(["---", "title:  'x' # kept", "---", *above, "", OLD, "", "No line end"]).replace("\n", end)
    place = write(vault, "old.md", text.encode(encoding))
    write(vault, DIARY, MOVED)
    vault.accept(agent.propose("update", ["old.md", DIARY], "It moved.", text="5432", value="5433").id)
    head, _, tail = text.rpartition("5432")
    assert place.read_bytes() == f"{head}~~5432~~ 5433 {SOURCE}{tail}".encode(encoding)


def test_it_survives_an_edit_elsewhere_but_not_one_of_its_words(moved):
    (proposal,) = moved.prune().proposals
    write(moved, "runbook.md", f"A new first line.\n\n{RUNBOOK}")
    moved.accept(proposal.id, editor=lambda place: place.write_text(place.read_text().replace("5433", "5434")))
    assert read(moved, "runbook.md") == "A new first line.\n\n" + RUNBOOK.replace("5432", f"~~5432~~ 5434 {SOURCE}")
    moved.undo()
    write(moved, "runbook.md", RUNBOOK.replace("5432", "6000"))
    with refused("changed", "no longer says that"):
        moved.accept(proposal.id)


@pytest.mark.parametrize("form", ["## {}\nPort 5432.\n", "{}.\n\nPort 5432.\n", "- {} port 5432\n"])
@pytest.mark.parametrize("by", ["reading", "agent"])
def test_a_twin_that_takes_its_place_is_never_changed(vault, agent, form, by):
    staging, production = form.format("Staging"), form.format("Production")
    changed(vault, f"{staging}\n{production}", ("5432", "5432"), MOVED, ("5433", "5433"))
    card = (
        vault.prune().proposals[0]
        if by == "reading"
        else agent.propose("update", ["old.md:1", DIARY], "Moved.", text="5432")
    )
    write(vault, "old.md", f"{production}\n{staging}")
    try:
        vault.accept(card.id)
    except MemtoolError as error:
        assert error.code == "changed"
    assert read(vault, "old.md").startswith(production)


def test_two_changes_in_one_line_are_two_cards(vault):
    write(vault, "old.md", "- vet Millpond, walker Petra\n")
    write(vault, DIARY, "- Cliffside from now\n- Ines walks him\n")
    write_reading(vault, "old.md", ("Millpond", "vet", "Millpond"), ("Petra", "walker", "Petra"))
    write_reading(vault, DIARY, ("Cliffside", "vet", "Cliffside"), ("Ines", "walker", "Ines"))
    for card in updates(vault):
        vault.accept(card.id)
    assert read(vault, "old.md") == f"- vet ~~Millpond~~ Cliffside {SOURCE}, walker ~~Petra~~ Ines {SOURCE}\n"


def test_the_copy_is_read_as_its_source_and_yields_to_a_still_later_word(vault, tmp_path):
    table = dict.fromkeys(("5432", "5433", "5434"), PORT)
    drafter = TableDrafter(tmp_path / "drafter").knows(table).serves(vault)
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    commit_on(vault, "2026-03-01", DIARY, MOVED)
    vault.consolidate(everything=True)
    vault.accept(updates(vault)[0].id)
    drafter.knows(table | {"5433": {"matter": PORT, "says": "now it is 5433"}})
    vault.consolidate(everything=True)
    assert "now it is 5433" in read(vault, "readings/runbook.md.yaml")
    (fact,) = vault.recall(PORT).facts
    assert (fact.path, fact.earlier, vault.findings().proposals) == (DIARY, [], [])
    commit_on(vault, "2026-04-01", "2026-04-01.md", "Staging is on 5434.")
    vault.consolidate(everything=True)
    assert vault.recall(PORT).facts[0].says == "5434"
    vault.accept(updates(vault)[0].id)
    second = f"~~5432~~ ~~5433 {SOURCE}~~ 5434 (2026-04-01, [[2026-04-01]])"
    assert read(vault, "runbook.md") == RUNBOOK.replace("5432", second)


def test_a_ledger_counts_no_copied_amount(vault):
    changed(
        vault,
        "The bike is a Fabia.",
        ("Fabia", "Fabia"),
        "Bought a bike for 840 EUR.",
        ("Bought a bike for 840 EUR", "new"),
    )
    vault.accept(updates(vault)[0].id)
    assert "840 EUR" in read(vault, "old.md")
    ledger = vault.ledger_new("bike")
    assert (ledger.unchecked, ledger.unread) == ({"EUR": 840}, 0)


def test_a_no_is_remembered_while_the_two_facts_stand(moved):
    moved.reject([moved.prune().proposals[0].id])
    commit_on(moved, "2026-04-01", "runbook.md", RUNBOOK.replace("noon", "one"))
    assert moved.findings().proposals == []


def test_a_veto_by_hand_withdraws_the_card(moved):
    (proposal,) = moved.prune().proposals
    write_reading(moved, DIARY)
    with refused("changed", "no reading has it replaced"):
        moved.accept(proposal.id)
    assert moved.prune().proposals == []


def test_the_persons_words_in_a_session_count_and_an_agents_do_not(vault):
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    write_reading(vault, "runbook.md", ("5432", PORT))
    write_reading(vault, import_chat(vault, "Help", "2026-04-01", "Hello.", "It is on 9999."), ("9999", PORT))
    assert offered(vault) == []
    log = import_chat(vault, "Ports", "2026-03-01", MOVED, "Noted.")
    write_reading(vault, log, ("5433", PORT))
    (card,) = updates(vault)
    assert card.refs == ["runbook.md", log]
    assert "outside any project; every project will see it" in card.effect


def test_an_agents_memory_yields_to_the_person_but_not_to_its_own_source(vault):
    log = import_chat(vault, "Ports", "2026-03-01", MOVED, "Noted.")
    write_reading(vault, log, ("5433", PORT))
    note(vault, "saved.md", OLD, by="coder", source="inferred", date="2026-01-10")
    note(vault, "kept.md", "It is on 5400.", from_=f"{log}#1", date="2026-01-10")
    write_reading(vault, "saved.md", ("5432", PORT))
    write_reading(vault, "kept.md", ("5400", PORT))
    assert offered(vault) == [("saved.md", log)]


def test_notes_that_nothing_puts_in_order_give_no_card(vault):
    for name, port in (("a.md", "5432"), ("b.md", "5433")):
        write(vault, name, f"Port {port}.\n")
        write_reading(vault, name, (port, PORT))
    commit_on(vault, "2026-01-10", "c.md", "Other words.")
    assert offered(vault) == []


class TestPrivacy:
    """With case 7 of `privacy/compare.py`."""

    def test_an_erase_of_the_source_names_the_copy(self, moved):
        moved.accept(updates(moved)[0].id)
        assert moved.erase(DIARY).stays == ["runbook.md"]

    def test_private_words_enter_no_other_note(self, moved):
        (proposal,) = moved.prune().proposals
        moved.edit(DIARY, header={"private": True})
        assert offered(moved) == []
        with refused("changed", "private"):
            moved.accept(proposal.id)

    def test_a_card_that_did_not_name_the_project_refuses_once_the_source_has_one(self, moved):
        (proposal,) = moved.prune().proposals
        moved.edit(DIARY, header={"project": "shop"})
        with refused("changed", "project"):
            moved.accept(proposal.id)
        assert "the project shop; every project will see it" in updates(moved)[0].effect

    def test_a_copy_is_withheld_with_its_source_until_the_person_releases_it(self, moved, agent):
        moved.accept(updates(moved)[0].id)
        assert "runbook.md (line 5)" in " ".join(moved.edit(DIARY, header={"private": True}).missing)
        moved.edit("runbook.md", append="More.")
        assert paths(agent.recall(PORT)) == []
        moved.accept(moved.findings(kind="release").proposals[0].id)
        moved.edit("runbook.md", append="And more.")
        assert paths(agent.recall(PORT)) == ["runbook.md"]

    def test_a_copy_that_arrives_after_its_source_became_private_is_withheld(self, moved, agent):
        moved.edit(DIARY, header={"private": True})
        commit_on(moved, "2026-04-01", "runbook.md", RUNBOOK.replace("5432", f"~~5432~~ 5433 {SOURCE}"))
        assert paths(agent.recall(PORT)) == []


@posix_only
def test_the_card_shows_both_statements_in_their_context(moved, memtool):
    _, output = memtool.on_terminal("prune", typed=b"a", after=b"quit", env={"COLUMNS": "160"})
    shown = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", output)
    assert all(part in shown for part in ("Update this line?", "## Staging", OLD, "- Rain", MOVED, "1 updated"))
    assert "5433" in read(moved, "runbook.md")


class TestAgents:
    def test_a_save_names_what_it_may_outdate_with_a_call_that_works(self, vault, host):
        write(vault, "runbook.md", RUNBOOK)
        note(vault, "secret.md", "The staging database listens on port 7777.", private="true")
        with host.serving() as agent:
            reply = agent.call("remember", text=MOVED, source="heard")
            (call,) = re.findall(r"propose\((.*)\)", reply)
            assert "A guess" in reply
            assert f"> {OLD}" in reply
            assert "7777" not in reply
            agent.call("propose", **json.loads(call))
        assert read(vault, "runbook.md") == RUNBOOK
        (proposal,) = vault.inbox().proposals
        assert "every project will see it" in proposal.effect
        vault.accept(proposal.id)
        assert f"~~{OLD[:-1]}~~ “{MOVED[:-1]}” (" in read(vault, "runbook.md")

    def test_its_wording_takes_the_place_of_the_quoted_words_alone(self, vault, agent):
        write(vault, "old.md", f"{TABLE}| api | 8080 | 9 EUR |\n")
        write(vault, DIARY, "The port is now 9090.\n")
        with refused("changed", "several cells"):
            agent.propose("update", ["old.md", DIARY], "It moved.")
        vault.accept(agent.propose("update", ["old.md", DIARY], "It moved.", text="8080", value="9090").id)
        assert f"| api | ~~8080~~ 9090 {SOURCE} | 9 EUR |" in read(vault, "old.md")

    def test_the_quotation_must_stand_once_in_a_standing_note(self, moved, agent):
        for quotation in ("port 1234", None):
            with refused("refused", "word for word"):
                agent.propose("update", ["runbook.md", DIARY], "It moved.", text=quotation)
        with refused("usage", "two files"):
            agent.propose("update", ["runbook.md"], "It moved.")
        with refused("refused", "its own day"):
            agent.propose("update", [DIARY, "runbook.md"], "It moved.", text="5433")

    def test_it_supersedes_its_own_memory_and_asks_about_the_persons(self, vault, agent):
        own, theirs = agent.remember("We use npm.", source="heard"), vault.remember("Tests run with Jest.")
        agent.remember("We use pnpm.", source="heard", supersedes=[own.path])
        saved = agent.remember("Tests run with Vitest.", source="heard", supersedes=[theirs.path])
        assert vault.show(own.path).superseded
        assert not vault.show(theirs.path).superseded
        (proposal,) = vault.inbox().proposals
        assert proposal.id in saved.missing[-1]
        vault.accept(proposal.id)
        assert vault.show(theirs.path).superseded

    def test_a_save_that_must_wait_supersedes_nothing_yet(self, vault, agent):
        write(vault, "memtool.yaml", "format: 1\nreview_unasked: true\n")
        old = vault.remember("Tests run with Jest.")
        waiting = agent.remember("Tests run with Vitest.", source="heard", supersedes=[old.path])
        assert not vault.show(old.path).superseded
        assert old.path in vault.inbox().proposals[0].why
        vault.accept(waiting.proposal)
        assert vault.show(old.path).superseded

    def test_it_cannot_supersede_what_it_cannot_see(self, vault, agent):
        hidden = vault.remember("My salary is secret.", private=True)
        with refused("not-found"):
            agent.remember("No salary.", source="heard", supersedes=[hidden.path])
