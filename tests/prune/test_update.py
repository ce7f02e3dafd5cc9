import json
import re

import pytest
from exports import import_chat
from hypothesis import given, settings
from hypothesis import strategies as st
from support import commit_on, note, posix_only, read, refused, tree, write

from memtool import Reader, Vault

OLD = "The staging database listens on port 5432."
RUNBOOK = f"# Runbook\n\n## Staging\n\n{OLD} Backups run every night.\n\nLunch is at noon.\n"
MOVED = "Moved the staging database to port 5433."
SOURCE = "(2026-03-01, [[2026-03-01]])"


def offered(vault):
    return [(each.kind, *each.refs) for each in vault.findings().proposals]


@pytest.fixture
def moved(vault):
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    commit_on(vault, "2026-03-01", "2026-03-01.md", f"- Rain\n- {MOVED}\n")
    return vault


@pytest.fixture
def agent(vault):
    with Vault(vault.path, reader=Reader("coder")) as opened:
        yield opened


def test_accepting_changes_one_value_cites_its_source_and_can_be_undone(moved):
    before = tree(moved.path)
    assert offered(moved) == [("update", "runbook.md", "2026-03-01.md")]
    moved.accept(moved.findings().proposals[0].id)
    assert read(moved, "runbook.md") == RUNBOOK.replace("5432.", f"5433. {SOURCE}")
    assert offered(moved) == [] and moved.recall("staging database port").hits[0].later == []
    moved.undo()
    assert tree(moved.path) == before


@pytest.mark.parametrize(
    "old, quotation, new, result",
    [
        ("- [ ] Priya is my manager.", "Priya", "Alice is.", "- [ ] ~~Priya is my manager.~~ Alice is. {}"),
        (
            "Texts go 24 hours ahead.",
            "24",
            "They go 2 days ahead.",
            "~~Texts go 24 hours ahead.~~ They go 2 days ahead. {}",
        ),
        (
            "It is at -18 degrees.",
            "18",
            "It is now at 4 degrees.",
            "~~It is at -18 degrees.~~ It is now at 4 degrees. {}",
        ),
        (
            "Rent is 900 euros.",
            "900",
            "Rent is up by 50 euros.",
            "~~Rent is 900 euros.~~ Rent is up by 50 euros. {}",
        ),
        ("It takes 90 a minute.", "90", "It takes 5 a second.", "~~It takes 90 a minute.~~ It takes 5 a second. {}"),
        (
            "Backups go to the\nNAS downstairs.",
            "Backups",
            "Use tape.",
            "~~Backups go to the\nNAS downstairs.~~ Use tape. {}",
        ),
        ("It runs daily ~~weekly~~ here.", "runs", "It is off.", "~~It runs daily weekly here.~~ It is off. {}"),
        (
            "a | b\n-|-\napi | Ann <!-- x -->",
            "api",
            "Bob has it.",
            "a | b\n-|-\napi | ~~Ann <!-- x -->~~ Bob has it. {}",
        ),
        ("Rent is £48 a year.", "Rent", "Up from £48 to £55 a year.", "Rent is £55 a year. {}"),
        (
            "|a|b|\n|-|-|\n|Bins|Monday|",
            "Bins",
            "Now a|b day.",
            "|a|b|\n|-|-|\n|Bins|~~Monday~~ Now a\\|b day. {}|",
        ),
        ("The car is a Fabia.", "Fabia", "Bought a Jazz for £8,400.", "~~The car is a Fabia.~~ {}"),
    ],
)
def test_what_becomes_of_the_line(vault, agent, old, quotation, new, result):
    write(vault, "old.md", f"{old}\n")
    write(vault, "2026-03-01.md", f"{new}\n")
    vault.accept(agent.propose("update", ["old.md", "2026-03-01.md"], "It changed.", text=quotation).id)
    assert read(vault, "old.md") == result.format(SOURCE) + "\n"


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
    write(vault, "2026-03-01.md", MOVED)
    vault.accept(agent.propose("update", ["old.md", "2026-03-01.md"], "It moved.", text="5432").id)
    head, _, tail = text.rpartition("5432.")
    assert place.read_bytes() == f"{head}5433. {SOURCE}{tail}".encode(encoding)


def test_it_survives_an_edit_elsewhere_but_not_one_of_its_line(moved):
    (proposal,) = moved.prune().proposals
    write(moved, "runbook.md", RUNBOOK.replace("5432", "6000"))
    with refused("changed", "no longer says that"):
        moved.accept(proposal.id)
    write(moved, "runbook.md", f"A new first line.\n\n{RUNBOOK}")
    moved.accept(proposal.id, editor=lambda place: place.write_text(place.read_text().replace("5433", "5434")))
    assert read(moved, "runbook.md").startswith("A new first line.") and "5434" in read(moved, "runbook.md")


def test_a_line_that_reads_alike_elsewhere_is_never_taken_for_it(vault, agent):
    text = "## Staging\n- Port is 8080\n\n## Prod\n- Port is 8080\n"
    write(vault, "old.md", text)
    write(vault, "2026-03-01.md", "The staging port is now 9090.\n")
    filed = agent.propose("update", ["old.md:2", "2026-03-01.md"], "It moved.")
    write(vault, "old.md", text.replace("8080", "9090", 1))
    with refused("changed", "no longer says that"):
        vault.accept(filed.id)


def test_an_agents_wording_takes_nothing_away_and_code_is_left_alone(vault, agent):
    write(vault, "old.md", "| a | b | c |\n|-|-|-|\n| api | 8080 | Ann |\n\nStart it:\n\n    serve --port 7070\n")
    write(vault, "2026-03-01.md", "The port is now 9090.\n")
    with refused("changed", "may be code"):
        agent.propose("update", ["old.md", "2026-03-01.md"], "It moved.", text="7070")
    vault.accept(agent.propose("update", ["old.md", "2026-03-01.md"], "It moved.", text="8080", value="9090").id)
    assert f"| api | ~~8080~~ 9090 {SOURCE} | Ann |" in read(vault, "old.md")


def test_a_no_is_remembered_while_the_two_statements_stand(moved):
    moved.reject([moved.prune().proposals[0].id])
    commit_on(moved, "2026-04-01", "runbook.md", RUNBOOK.replace("noon", "one"))
    assert offered(moved) == []


def test_the_persons_words_in_a_session_count_and_an_agents_do_not(vault):
    commit_on(vault, "2026-01-10", "runbook.md", RUNBOOK)
    import_chat(vault, "Help", "2026-02-01", "Hello.", "The staging database now listens on port 9999.")
    log = import_chat(vault, "Ports", "2026-03-01", MOVED, "Noted.")
    assert offered(vault) == [("update", "runbook.md", log)]
    vault.accept(vault.findings().proposals[0].id)
    assert "5433" in read(vault, "runbook.md")


def test_private_words_enter_no_other_note(moved):
    (proposal,) = moved.prune().proposals
    note(moved, "2026-03-01.md", MOVED, private="true")
    assert offered(moved) == []
    with refused("changed", "private"):
        moved.accept(proposal.id)


@pytest.mark.parametrize(
    "old, new, kinds",
    [
        ("Priya is my manager.", "Alice is my manager.", ["supersede"]),
        ("We use npm.", "We use pnpm.", ["supersede"]),
        ("We use Jest for testing.", "We migrated the tests to Vitest.", ["supersede"]),
        ("I am allergic to peanuts.", "I am allergic to shellfish.", []),
        ("Tom is my friend.", "Ann is my friend.", []),
        (f"{OLD}\n\nDeploys need a review.\n\nThe cat sleeps a lot.", OLD.replace("5432", "5433"), ["update"]),
    ],
)
def test_a_whole_note_goes_only_when_all_of_it_is_covered(vault, old, new, kinds):
    vault.remember(old)
    vault.remember(new)
    assert [kind for kind, *_ in offered(vault)] == kinds


def test_two_days_from_one_template_are_both_true(vault):
    for day, hours in (("01", 7), ("02", 6)):
        write(vault, f"2026-03-{day}.md", f"- Sleep: {hours} hours\n- Standup with the team\n- Walked the dog\n")
    assert offered(vault) == []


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
            assert f"> {OLD}" in reply and "7777" not in reply
            agent.call("propose", **json.loads(call))
        assert read(vault, "runbook.md") == RUNBOOK
        (proposal,) = vault.inbox().proposals
        assert "every project will see it" in proposal.effect
        vault.accept(proposal.id)
        assert "5433" in read(vault, "runbook.md")

    def test_the_quotation_must_stand_in_the_note_once(self, moved, agent):
        for quotation in ("port 1234", None):
            with refused("refused", "word for word"):
                agent.propose("update", ["runbook.md", "2026-03-01.md"], "It moved.", text=quotation)
        with refused("usage", "two files"):
            agent.propose("update", ["runbook.md"], "It moved.")

    def test_it_supersedes_its_own_memory_and_asks_about_the_persons(self, vault, agent):
        own, theirs = agent.remember("We use npm.", source="heard"), vault.remember("Tests run with Jest.")
        agent.remember("We use pnpm.", source="heard", supersedes=[own.path])
        saved = agent.remember("Tests run with Vitest.", source="heard", supersedes=[theirs.path])
        assert vault.show(own.path).superseded and not vault.show(theirs.path).superseded
        (proposal,) = vault.inbox().proposals
        assert proposal.id in saved.missing[-1]
        vault.accept(proposal.id)
        assert vault.show(theirs.path).superseded

    def test_a_save_that_must_wait_supersedes_nothing_yet(self, vault, agent):
        write(vault, "memtool.yaml", "format: 1\nreview_unasked: true\n")
        old = vault.remember("Tests run with Jest.")
        waiting = agent.remember("Tests run with Vitest.", source="heard", supersedes=[old.path])
        assert not vault.show(old.path).superseded and old.path in vault.inbox().proposals[0].why
        vault.accept(waiting.proposal)
        assert vault.show(old.path).superseded

    def test_it_cannot_supersede_what_it_cannot_see(self, vault, agent):
        hidden = vault.remember("My salary is secret.", private=True)
        with refused("not-found"):
            agent.remember("No salary.", source="heard", supersedes=[hidden.path])


def test_long_technical_sentences_are_not_paired_for_their_numbers(vault):
    commit_on(vault, "2026-01-10", "status.md", "B2 (Chat input rework) merged in PR #74 on 2026-01-07.\n")
    import_chat(
        vault, "Hooks", "2026-03-01", "New session log: 2026-01-20-9de86e4e-9df7, branch Alpha at 18:10, see #3.", "OK."
    )
    assert offered(vault) == []


def test_one_purchase_does_not_outdate_another(vault):
    note(vault, "a.md", "Bought two winter tyres for the bike at 24 EUR each.", date="2026-02-07")
    note(vault, "b.md", "New chain for the bike, 38.50 EUR, fitted at the workshop.", date="2026-03-14")
    note(vault, "c.md", "In town I had the bike's brakes adjusted for 17.50 EUR.", date="2026-04-18")
    assert vault.findings().proposals == []
