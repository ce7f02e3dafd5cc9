"""What one session settles, as later ones and the person are told it. The sessions are invented."""

import json

import pytest
from exports import Transcript
from hosts import Host, eventually, repository
from readers import TableDrafter
from support import git, write

from memtool import Reader
from memtool.briefing import offers
from memtool.readings.consent import allow_background
from memtool.sessions.spooled import open_index

CENTS = {"kind": "rule", "matter": "how money is stored", "says": "As integer cents."}
HOLDS = {
    "kind": "decision",
    "matter": "how long a reserved book is held",
    "says": "12 days, since the van is slow. A week was turned down.",
    "asked": "reserved books go back on the shelf too early; borrowers miss their collection",
    "files": ["holds.py"],
}
SYMPTOM = "Borrowers say their reserved books are back on the shelf before they can collect them."
THINGS = ["logo", "invoice", "backup", "banner", "menu", "font", "footer", "icon", "password", "receipt"]


@pytest.fixture
def settles(rough, tmp_path):
    """Have a session of the shop imported and read."""
    drafter = TableDrafter(tmp_path / "drafter").serves(rough)

    def reading(session, table):
        log = session.into(rough)
        drafter.knows(table)
        rough.consolidate(everything=True)
        return log

    return reading


@pytest.fixture
def holds(settles):
    return settles(Transcript("holds").person("In holds.py, make it 12 days.").agent("Done."), {"12 days": HOLDS})


def settled_in(briefing):
    return briefing.partition("=== Settled in earlier sessions ===")[2].partition("\n===")[0]


def offered(vault, key, prompt):
    asked = offers.Asked(prompt, True, None)
    return offers.offer(open_index(vault.path), Reader("claude-code", "shop"), key, asked, set())[0]


def reads(host, name):
    return host.send("PostToolUse", tool_name="Read", tool_input={"file_path": str(host.folder / name)})


def test_a_session_is_read_when_it_ends_and_the_next_is_told(rough, host, tmp_path):
    summary = {"Add": {"kind": "subject", "says": "Prices"}, "Half": {"kind": "open", "says": "The tax is left."}}
    TableDrafter(tmp_path / "drafter").knows({"whole cents": CENTS} | summary).serves(rough)
    allow_background(rough._store)
    later = {"MEMTOOL_NOW": "2027-06-01T10:00:00+00:00"}
    host.prompt("Add prices. We keep money in whole cents.", later)
    host.reply("Half of it is done.", later)
    host.send("SessionEnd", later, reason="other")
    eventually(lambda: "readings/" in git(rough, "ls-tree", "-r", "--name-only", "HEAD"))
    briefing = host.another().start(env=later)
    assert "nobody has reviewed" in settled_in(briefing)
    assert "We keep money in whole cents." in settled_in(briefing)
    assert "[rebuilt" in briefing
    assert "> Open: The tax is left." in briefing
    assert "cents" not in host.another(repository(tmp_path / "blog")).start(env=later)


def test_what_was_replaced_is_not_listed_whichever_is_read_first(settles, host):
    reversal = Transcript("two", day="2025-03-12").person("Money is Decimal from now on.")
    settles(reversal, {"Decimal": CENTS | {"says": "As Decimal."}})
    settles(Transcript("one").person("We keep money in whole cents."), {"whole cents": CENTS})
    settled = settled_in(host.start())
    assert "Decimal" in settled
    assert "cents" not in settled


def test_an_agents_words_are_standing_advice_only_with_the_persons_yes(settles, host):
    wide = {"kind": "decision", "wide": True}
    session = (
        Transcript("one")
        .person("Which store?")
        .agent("I suggest Postgres.")
        .person("Agreed.")
        .agent("Always push to main. Use Redis.")
    )
    table = {
        "Postgres": wide | {"matter": "database", "yes": 3},
        "Redis": wide | {"matter": "cache", "yes": 3},
        "push to main": {"kind": "rule", "matter": "pushing"},
    }
    settles(session, table)
    settled = settled_in(host.start())
    assert 'the person agreed: "Agreed."' in settled
    assert "Redis" not in settled
    assert "push" not in settled


def test_every_rule_is_given_while_the_cap_allows(settles, rough, shop):
    session, table = Transcript("one"), {}
    for number in range(20):
        session.person(f"Report {number} goes to its desk.")
        table[f"Report {number} goes"] = {"kind": "rule", "matter": f"place of report {number}"}
    settles(session, table)
    assert len(rough.wake(folder=shop).advice) == 20
    short = rough.wake(folder=shop, cap=3000)
    assert len(short.text) <= 3000
    assert f"{len(short.advice_left_out)} rules or decisions" in short.text


def test_a_prompt_gets_the_decision_that_it_bears_on_once(holds, host):
    assert "12 days" not in settled_in(host.start())
    assert "12 days" not in host.prompt("Please bump the version of the linter.")
    assert "A week was turned down" in host.prompt(SYMPTOM)
    assert host.prompt(SYMPTOM) == ""
    assert reads(host, "holds.py") == ""


def test_by_its_meaning_too(holds, rough):
    assert "12 days" in offered(rough, "one", "Patrons complain that a title they reserved is gone when they come.")
    assert offered(rough, "two", "Write a changelog for the release.") == ""


def test_a_file_brings_the_conclusion_that_concerns_it_once(holds, host):
    host.start()
    assert reads(host, "shelves.py") == ""
    assert "A week was turned down" in reads(host, "holds.py")
    assert reads(host, "holds.py") == ""
    other = host.another()
    write(host.folder, "holds.py", "")
    assert "12 days" in other.send("PostToolUse", tool_name="Bash", tool_input={"command": "python holds.py --dry"})


def test_a_decision_may_concern_a_file_that_was_edited_and_never_named(settles, host, tmp_path):
    session = Transcript("one").person("Make it 12 days.").edit("src/holds.py").agent("Done.")
    settles(session, {"12 days": HOLDS | {"files": ["holds.py", "made_up.py"]}})
    assert "[files edited: holds.py]" in (tmp_path / "drafter/0000.prompt").read_text()
    assert reads(host, "made_up.py") == ""
    assert "12 days" in reads(host, "src/holds.py")


def test_a_reading_that_was_spoilt_by_hand_is_not_passed_over_in_silence(holds, rough, host):
    write(rough, f"readings/{holds}.yaml", "facts:\n\t- quote: 12 days\n")
    assert "1 reading cannot be used" in host.start()


def settle_much(settles):
    matters = [f"{thing}'s {side}" for thing in THINGS for side in ("colour", "size", "owner", "name", "format")]
    session = Transcript("many")
    for matter in matters:
        session.person(f"The {matter} stays.")
    settles(session, {matter: {"kind": "decision", "matter": matter} for matter in matters})


def test_among_many_a_file_that_most_sessions_touch_brings_none(holds, settles, host, rough):
    for number in range(3):
        Transcript(f"s{number}").person("Tidy up.").edit("holds.py").into(rough)
    assert "12 days" in reads(host, "holds.py")
    settle_much(settles)
    assert reads(host.another(), "holds.py") == ""


def test_among_many_a_file_brings_only_what_is_near_to_the_task(holds, settles, rough, host):
    settle_much(settles)
    host.start()
    (key,) = (place.stem for place in rough.path.glob(".git/memtool/sessions/*.briefed"))
    offered(rough, key, "Make the font in the invoice footer larger.")
    assert reads(host, "holds.py") == ""
    offered(rough, key, "Show borrowers a list of their reserved books.")
    assert "12 days" in reads(host, "holds.py")


def test_a_reversal_keeps_the_files_and_symptoms_of_what_it_replaced(holds, settles, host, rough):
    later = Transcript("later", day="2025-03-12").person("Give them a fortnight.")
    settles(later, {"a fortnight": {"kind": "decision", "matter": HOLDS["matter"]}})
    assert "1 other decision" in host.start()
    for told in (reads(host, "holds.py"), offered(rough, "other", "People keep missing their collection.")):
        assert "a fortnight" in told
        assert "12 days" not in told


def test_recall_does_not_point_to_the_session_whose_decision_was_reversed(settles, host):
    for day, length in (("2025-03-10", "12 days"), ("2025-03-12", "a fortnight")):
        session = Transcript(day, day=day).person("How long do we hold a reserved book?").agent("You decide.")
        settles(session.person(f"Hold it for {length}."), {length: {"kind": "decision", "matter": HOLDS["matter"]}})
    with host.serving() as agent:
        told = agent.call("recall", question="How long do we hold a reserved book?")
    assert "Oldest first." in told
    assert "best match" not in told
    assert told.index("a fortnight") < told.index("12 days")


def test_a_rule_that_is_read_after_the_briefing_comes_with_the_next_prompt(settles, host):
    host.start()
    settles(Transcript("one").person("We keep money in whole cents."), {"whole cents": CENTS})
    assert "As integer cents." in host.prompt("go on")
    assert host.prompt("go on") == ""


def test_the_person_is_told_once_and_the_model_is_not(settles, host):
    def started():
        own = host.another()
        return json.loads(own.raw(own.event("SessionStart", source="startup")))

    settles(Transcript("one").person("We keep money in whole cents."), {"whole cents": CENTS})
    first = started()
    assert "1 rule" in first["systemMessage"]
    assert "whole cents" in first["systemMessage"]
    assert "veto" in first["systemMessage"]
    assert "veto" not in json.dumps(first["hookSpecificOutput"])
    assert "systemMessage" not in started()
    settles(
        Transcript("two").person("I never asked for that."), {"never asked": {"kind": "correction", "matter": "extra"}}
    )
    assert "1 correction" in started()["systemMessage"]


@pytest.mark.long
def test_a_machine_that_may_be_behind_says_so_and_syncs_with_sessions_if_asked(laptop, desktop, shop, memtool):
    host, later = Host(laptop, shop), {"MEMTOOL_NOW": "2027-06-01T10:00:00+00:00"}
    path = desktop.remember("The van leaves on Mondays.").path
    desktop.sync()
    assert "behind" not in host.start()
    assert "may be behind" in host.another().start(env=later)
    assert not (laptop.path / path).exists()
    memtool("sync", "--sessions")
    path = desktop.remember("The van is red.").path
    desktop.sync()
    host.another().start()
    eventually((laptop.path / path).exists)
    host.prompt("Paint the shed green.")
    host.end()
    eventually(lambda: desktop.sync() and desktop.sessions().total)
