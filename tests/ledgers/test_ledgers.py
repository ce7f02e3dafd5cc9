import csv
import io
import shutil
from decimal import Decimal

import pytest
from erasures import traces
from markdown_it import MarkdownIt
from support import TOKEN, git, posix_only, read, refused, tree, write

from memtool import Reader, Vault
from memtool.ledgers import answers, cursors, new_topics, passes
from memtool.store.store import Store
from memtool.store.transaction import Transaction

QUESTION = "How much did I spend on the bike?"
LEDGER = "ledgers/bike.md"


def note(vault, name, text, date="2026-03-14", **header):
    keys = "".join(f"{key}: {value}\n" for key, value in {"date": date, **header}.items() if value)
    write(vault, f"memories/{name}.md", (f"---\n{keys}---\n" if keys else "") + f"{text}\n")


def sums(ledger):
    return {unit: str(value) for unit, value in ledger.totals.items()}


def served(vault, question=QUESTION):
    return [sums(ledger) for ledger in vault.recall(question).ledgers]


def change(vault, old, new):
    assert old in read(vault, LEDGER)
    write(vault, LEDGER, read(vault, LEDGER).replace(old, new))


def row_with(vault, words):
    return next(line for line in read(vault, LEDGER).splitlines(True) if words in line)


@pytest.fixture
def bike(vault):
    note(vault, "a", "New chain for the bike, 38.50 EUR.")
    note(vault, "b", "Bought a helmet for 60 EUR yesterday.", "2025-06-02")
    note(vault, "c", "The car's service cost 300 EUR.")
    vault.ledger_new("bike")
    return vault


def test_the_total_comes_with_every_instance_beside_the_same_hits(vault, memtool):
    note(vault, "a", "New chain for the bike, 38.50 EUR.")
    note(vault, "b", "Bought a helmet for 60 EUR yesterday.", "2025-06-02")
    note(vault, "c", "The car's service cost 300 EUR. Cycling gloves were $30.", "2026-05-01")
    note(vault, "d", "Sold my old bike for 150 EUR.")
    notes, before = tree(vault.path), vault.recall(QUESTION)
    made = memtool.json("ledger", "new", "bike")
    assert (made["totals"], made["opposite"], made["status"]) == (
        {"EUR": "98.50", "USD": "30"},
        {"EUR": "150"},
        "checked",
    )
    assert made["by_year"] == {"2025": {"EUR": "60"}, "2026": {"EUR": "38.50", "USD": "30"}}
    assert "| 2026-03-14 | 38.50 EUR | 98.50 EUR | New chain for the bike, 38.50 EUR. | memories/a.md:4 |" in read(
        vault, LEDGER
    )
    after = vault.recall(QUESTION)
    assert after.hits == before.hits and {**tree(vault.path), LEDGER: b""} == {**notes, LEDGER: b""}
    (entry, *_) = after.ledgers[0].entries
    assert (str(entry.date), entry.value, entry.source) == ("2025-06-01", Decimal(60), "memories/b.md:4")
    for question, expected in {
        "how much did I spend on the bike this year?": [{"EUR": "38.50", "USD": "30"}],
        "bicycle costs in March": [{"EUR": "38.50"}],
        "What did the bike cost me in total since April?": [{"USD": "30"}],
        "How much did I spend on the bike in July?": [{}],
        "Wie viel habe ich letztes Jahr für das Fahrrad ausgegeben?": [{"EUR": "60"}],
        "How much did I earn with the bike?": [{"EUR": "150"}],
        "How much did I spend on the car?": [],
        "How far did I ride the bike?": [],
        "Where did I leave the key of the bike lock?": [],
    }.items():
        assert served(vault, question) == expected, question
    assert "bike: 98.50 EUR and 30 USD spending" in memtool("recall", QUESTION)


def test_one_purchase_counts_once_and_two_coffees_twice(vault, host):
    note(vault, "a", "Bought bike mudguards for $37.", "2026-03-01")
    note(vault, "b", "The bike mudguards that I fitted recently cost $37.", "2026-03-09")
    note(vault, "c", "The bike mudguards I bought on March 1st for $37 broke.", "2026-05-02")
    note(vault, "d", "A bike lock, $37.", "2026-03-01")
    for n, day in enumerate(("2026-03-01", "2026-03-02")):
        note(vault, f"coffee{n}", "Coffee, $3.50.", day)
    note(vault, "list", "- Coffee $3\n- Coffee $3", "2026-04-01")
    host.prompt("I paid $14 for a bike bell today.")
    host.reply("So the bike cost you $999 in all.")
    Vault(vault.path, reader=Reader("coder")).remember("Bike bell: $14.", source="heard")
    assert (sums(vault.ledger_new("bike")), sums(vault.ledger_new("coffee"))) == ({"USD": "88"}, {"USD": "13"})
    assert vault.ledger("bike").doubtful == [] and len(vault.ledger("bike").left_out) == 3


def test_other_measures_and_tags(vault):
    note(vault, "a", "Running: 5 km in 30 minutes. Read 40 pages.")
    note(vault, "b", "Went running for 1.5 hours, 500 m and 3 miles. I read 2 more pages.", "2026-03-15")
    note(vault, "c", "Flowers, 12 EUR.", tags="[party]")
    assert sums(vault.ledger_new("running")) == {"km": "5.5", "miles": "3"}
    assert sums(vault.ledger_new("hours spent running")) == {"hours": "2"}
    assert sums(vault.ledger_new("How many pages did I read?")) == {"pages": "42"}
    assert sums(vault.ledger_new("the big day", tags=["party"])) == {"EUR": "12"}
    assert served(vault, "How many hours did I spend running?") == [{"hours": "2"}]
    with refused("refused", "already"):
        vault.ledger_new("Running")
    with refused("usage", "--tag"):
        vault.ledger_new("how much in total")
    with refused("not-found", "'running'"):
        vault.ledger("runing")


def test_doubts_stand_outside_the_total_and_decisions_survive(bike):
    note(bike, "d", "Paid 1,200 EUR for the bike frame.")
    note(bike, "e", "My brother paid 90 EUR for a bike rack.")
    note(bike, "f", "A bike stand costs 25 EUR.")
    done = bike.consolidate()
    assert (done.totals, len(done.doubtful), done.proposals) == ({"bike": {"EUR": Decimal("98.50")}}, 3, 3)
    by_source = {each.refs[0][-4]: each.id for each in bike.inbox().proposals}
    bike.reject(by_source["e"])
    bike.accept(by_source["d"])
    accepted = bike.accept(by_source["f"])
    assert "| Spending | all | 1323.50 EUR |" in read(bike, LEDGER)
    bike.undo(accepted.operation)
    bike.close()
    shutil.rmtree(bike.path / ".git/memtool/cache")
    note(bike, "d", "Paid 1,200 EUR for the bike frame.\n\nIt is blue.", tags="[x]")
    bike.consolidate()
    assert sums(bike.ledger("bike")) == {"EUR": "1298.50"} and [each.refs[0] for each in bike.inbox().proposals] == [
        "memories/f.md"
    ]


def test_hand_edits_become_decisions_and_other_text_stays(bike):
    note(bike, "d", "A bike bell, 9 EUR.")
    note(bike, "e", "A bike stand costs 25 EUR.")
    bike.consolidate()
    stand = row_with(bike, "stand costs")
    change(bike, stand, "")
    change(bike, row_with(bike, "bike bell"), stand + "| 2026-01-05 | €4,50 | | a patch kit |\n")
    change(bike, "| 2026-03-14 | 38.50 EUR |", "| 2026-03-15 | 39.50 |")
    change(bike, "## Income\n", "My own remark.\n\n## Income\n")
    write(bike, LEDGER, read(bike, LEDGER).replace("\n", "\r\n"))
    assert served(bike) == [{"EUR": "129"}]
    for n in range(2):
        note(bike, f"more{n}", "Nothing of note.")
        bike.consolidate()
        assert "| Spending | all | 129 EUR |\r\n" in read(bike, LEDGER) and "My own remark.\r\n" in read(bike, LEDGER)
    assert bike.check().problems == [] and bike.inbox().proposals == []
    change(bike, row_with(bike, "| Left out | A bike bell"), "")
    change(bike, row_with(bike, "a patch kit"), "")
    bike.consolidate()
    assert served(bike) == [{"EUR": "133.50"}] and bike.check().problems == []


def test_a_row_that_cannot_be_read_is_named_and_left_alone(rough):
    note(rough, "a", "New chain for the bike, 38.50 EUR.")
    rough.ledger_new("bike")
    change(rough, "| 2026-03-14 | 38.50 EUR |", "| 2026-02-30 | 38.50 EUR |")
    before = read(rough, LEDGER)
    assert "cannot be read" in rough.consolidate().missing[0] and read(rough, LEDGER) == before
    assert served(rough) == [{"EUR": "38.50"}] and "cannot be read" in rough.check().problems[0].message


@pytest.mark.parametrize(
    "old, new, said",
    [
        ("New chain for", "New for", "does not stand in memories/a.md"),
        ("| Spending | all | 98.50", "| Spending | all | 99.50", "not the rows' sums"),
        ("| 60 EUR | 60 EUR |", "| 60 EUR | 61 EUR |", "running total"),
    ],
)
def test_check_finds_what_is_wrong_and_a_pass_repairs_it(bike, old, new, said):
    before = read(bike, LEDGER)
    change(bike, old, new)
    assert said in bike.check().problems[0].message and served(bike) == [{"EUR": "98.50"}]
    bike.consolidate()
    assert read(bike, LEDGER) == before


@pytest.mark.parametrize("fault", [{"value": Decimal(7)}, {"quotation": "Never said, 38.50 EUR."}, "twice"])
def test_a_ledger_that_fails_its_check_is_not_served(vault, monkeypatch, fault):
    from dataclasses import replace

    from memtool.ledgers import render

    note(vault, "a", "New chain for the bike, 38.50 EUR.")
    sound = render.rows_of
    with monkeypatch.context() as patched:
        patched.setattr(
            render, "rows_of", lambda r: sound(r) * 2 if fault == "twice" else [replace(sound(r)[0], **fault)]
        )
        made = vault.ledger_new("bike")
    assert made.status == "proposed" and "failed its check" in made.missing[0] and served(vault) == []
    note(vault, "b", "Nothing.")
    vault.consolidate()
    assert served(vault) == [{"EUR": "38.50"}]


def test_an_answer_follows_its_sources_or_says_that_it_is_behind(bike, monkeypatch):
    head = git(bike, "rev-parse", "HEAD")
    note(bike, "a", "New chain for the bike, 39.50 EUR.")
    note(bike, "d", "A bike bell, 9 EUR.")
    (bike.path / "memories/b.md").unlink()
    assert served(bike) == [{"EUR": "48.50"}] and git(bike, "rev-parse", "HEAD") == head
    note(bike, "e", "The bike bell was really 8 EUR.", supersedes="memories/d.md")
    assert served(bike) == [{"EUR": "47.50"}]
    monkeypatch.setattr(answers, "_CATCH_UP", 1)
    note(bike, "f", "A bike flag, 1 EUR.")
    (ledger,) = bike.recall(QUESTION).ledgers
    assert ledger.behind and "It is behind" in ledger.missing[0] and sums(ledger) == {"EUR": "39.50"}


@pytest.mark.long
def test_a_total_is_summed_per_reader(vault, host):
    note(vault, "a", "Bought a bike helmet for $60 at the walrus shop.", "2026-03-01", private="true")
    note(vault, "b", "I recently got a bike helmet, which was $60.", "2026-03-02")
    note(vault, "c", "A bike for the walrus, $500.", private="true")
    note(vault, "d", "A bike rack for the walrus, $70.", project="blog")
    note(vault, "e", "Therapy with the walrus, $90.", private="true")
    note(vault, "f", f"Paid $5 for the bike app {TOKEN} today.")
    write(vault, ".gitignore", "memories/[fg].md\n")
    note(vault, "g", "A bike for the narwhal, $11.")
    assert "went uncounted" in vault.ledger_new("bike").missing[0] and "narwhal" not in read(vault, LEDGER)
    vault.ledger_new("therapy")
    assert served(vault) == [{"USD": "630"}]
    with host.serving() as agent:
        text = agent.call("recall", question=QUESTION)
        assert "Ledger bike: 60 USD" in text and agent.data["ledgers"][0]["totals"] == {"USD": "60"}
        text += (
            str(agent.data) + agent.call("recall", question="How much did therapy cost?") + str(agent.data["ledgers"])
        )
        assert not any(word in text + agent.call("manifest") for word in ("walrus", "ledgers/therapy", "500", TOKEN))
        agent.call("read", fails=True, ref=LEDGER)
    assert served(Vault(vault.path, reader=Reader("coder", share="own"))) == []


def test_a_topic_that_waits_already_costs_no_transaction(vault):
    for n, item in enumerate(("Latte", "Espresso", "Coffee beans", "Cappuccino")):
        note(vault, f"n{n}", f"{item}, {n + 3} EUR.")
    vault.consolidate()
    note(vault, "more", "Espresso, 2 EUR.")
    assert vault.consolidate().proposals == 1 and "more.md" in git(vault.path, "status", "--porcelain")
    vault.accept(vault.inbox().proposals[0].id)
    assert served(vault, "How much went on coffee?") == [{"EUR": "20"}]


def test_topics_are_noticed_and_a_revoked_one_stays_away(vault):
    for n, item in enumerate(("Latte", "Espresso", "Coffee beans", "Cappuccino")):
        note(vault, f"n{n}", f"{item}, {n + 3} EUR.")
    note(vault, "other", "Haircut, 20 EUR.")
    assert vault.consolidate().proposals == 1 and not (vault.path / "ledgers").exists()
    (proposal,) = vault.inbox().proposals
    question = "How much went on coffee?"
    vault.undo(vault.accept(proposal.id).operation)
    assert served(vault, question) == []
    vault.accept(proposal.id)
    assert served(vault, question) == [{"EUR": "18"}]
    assert vault.ledger_revoke("coffee").status == "revoked"
    before = read(vault, "ledgers/coffee.md")
    for n in range(5):
        note(vault, f"m{n}", "Espresso, 2 EUR.", f"2026-04-0{n + 1}", tags="[espresso]")
    assert (
        vault.consolidate().proposals == 0
        and read(vault, "ledgers/coffee.md") == before
        and served(vault, question) == []
    )
    with refused("refused", "restore"):
        vault.ledger_new("coffee")
    assert sums(vault.ledger_restore("coffee")) == {"EUR": "28"} and "| 28 EUR |" in read(vault, "ledgers/coffee.md")


def test_an_agent_proposes_entries_under_the_same_check(bike, host):
    note(bike, "d", "Gave the neighbour a crate of beer, 15 EUR. The thing itself went for 7.")
    note(bike, "e", "I recently got that helmet, which was 60 EUR.", "2025-06-20")
    with host.serving() as agent:

        def propose(source, text, fails=False, **more):
            return agent.call(
                "propose",
                fails=fails,
                kind="entry",
                refs=[f"memories/{source}.md", "bike"],
                why="For the repair.",
                text=text,
                **more,
            )

        assert "does not stand in" in propose("d", "A crate of wine, 15 EUR", True, value="15 EUR")
        assert "its value does not stand" in propose("d", "a crate of beer, 15 EUR", True, value="16 EUR")
        assert "counted already" in propose("a", "38.50 EUR", True) + propose("e", "which was 60 EUR", True)
        propose("d", "a crate of beer, 15 EUR")
        propose("d", "The thing itself went for 7.", value="7 EUR")
    assert served(bike) == [{"EUR": "98.50"}]
    for proposal in bike.inbox().proposals:
        bike.accept(proposal.id)
    assert served(bike) == [{"EUR": "120.50"}] and bike.check().problems == []


@posix_only
def test_the_drafter_proposes_entries(bike, memtool, tmp_path):
    note(bike, "d", "For the bike's repair the fee came down to 7.")
    note(bike, "e", "The walrus bike, 5 EUR.", private="true")
    lines = "".join(f"{n} | 7 EUR | the fee came down to 7\\n" for n in range(1, 5))
    memtool("drafter", f"cat > {tmp_path}/prompt; printf 'Sure!\\n{lines}'")
    done = bike.ledger_draft("bike")
    assert len(done.proposals) == 1 and len(done.missing) == 4 and "walrus" not in (tmp_path / "prompt").read_text()


def test_a_quiet_pass_reads_no_note_loads_no_model_and_commits_nothing(bike, monkeypatch):
    bike.consolidate()
    head, opened, read_bytes = git(bike, "rev-parse", "HEAD"), [], Store.read_bytes
    monkeypatch.setattr(Store, "read_bytes", lambda store, path: opened.append(path) or read_bytes(store, path))
    with Vault(bike.path) as fresh:
        done = fresh.consolidate()
        assert (done.read, opened, fresh._index._search) == (0, [LEDGER], None) and done.totals["bike"]
        assert git(bike, "rev-parse", "HEAD") == head
        note(bike, "d", "Nothing of note.")
        assert (
            fresh.consolidate().read == 1 and "memories/c.md" not in opened and git(bike, "rev-parse", "HEAD") == head
        )


STEPS = [(passes, "gather"), (cursors, "save"), (new_topics, "read"), (Transaction, "apply"), (passes, "offer")]


@posix_only
@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("owner, step", STEPS, ids=[step for _, step in STEPS])
def test_a_pass_that_is_killed_at_any_step_drops_nothing(bike, owner, step, after):
    import subprocess
    import sys

    note(bike, "d", "A bike bell, 9 EUR.")
    note(bike, "e", "A bike stand costs 25 EUR.")
    name = "m.Transaction" if owner is Transaction else "m"
    script = f"""
import os, sys, memtool, {getattr(owner, "__module__", owner.__name__)} as m
real = {name}.{step}
def dying(*arguments, **options):
    {after} and real(*arguments, **options)
    os.kill(os.getpid(), 9)
{name}.{step} = dying
memtool.Vault(sys.argv[1]).consolidate()
"""
    assert subprocess.run([sys.executable, "-c", script, bike.path]).returncode == -9
    assert served(bike) == [{"EUR": "107.50"}]
    done = bike.consolidate()
    assert (
        "| Spending | all | 107.50 EUR |" in read(bike, LEDGER) and done.proposals == 1 and bike.check().problems == []
    )


def test_the_cursor_is_wound_back_to_what_the_list_proves(bike):
    note(bike, "d", "A bike bell, 9 EUR.")
    bike.undo(bike.consolidate().operation)
    assert "bell" not in read(bike, LEDGER)
    assert passes.consolidate(bike._inbox, notice=False).read == 1 and "bell" in read(bike, LEDGER)


def test_another_machine_does_not_rewrite_the_ledger(bike, tmp_path):
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", bike.path, "other")
    with Vault(tmp_path / "other") as other:
        assert served(other) == [{"EUR": "98.50"}] and other.consolidate().updated == []


def test_markup_stays_text_and_no_cell_is_a_formula(vault, memtool):
    odd = f"=1+1 bike | <b>bold</b> [[link]] `x` \\ *y* ;@z and {'so ' * 9}on for\nthe price of $5."
    note(vault, "a", odd)
    write(vault, "-b.md", "+ Refund of $2 for the bike.\n")
    vault.ledger_new("bike")
    html = MarkdownIt("commonmark").enable("table").render(read(vault, LEDGER))
    assert "=1+1 bike | &lt;b&gt;bold&lt;/b&gt; [[link]] `x` \\ *y*" in html and "for<br>the" in html
    assert odd in [each.quotation for each in vault.ledger("bike").entries] and vault.check().problems == []
    table = list(csv.reader(io.StringIO(memtool("ledger", "show", "bike", "--csv"))))
    assert [row.pop(1) for row in table] == ["value", "-2", "5"]
    assert not any(part[:1] in list("=+-@") for row in table for cell in row for part in cell.split(";"))
    assert [each.why for each in vault.ledger("bike", period="2026").doubtful] == ["it has no date"]


def test_an_erased_source_leaves_the_ledger_and_its_history(bike):
    note(bike, "quokka_note", "The quokka bike costs 777.77 EUR.")
    bike.accept(bike.consolidate().proposals and bike.inbox().proposals[0].id)
    change(bike, "| 2026-03-14 | 38.50 EUR |", "| 2026-03-14 | 39.50 EUR |")
    bike.consolidate()
    bike.erase("memories/quokka_note.md", confirm=True)
    assert traces(bike) == traces(bike, "777.77") == traces(bike, "877.27") == []
    assert "| Spending | all | 99.50 EUR |" in read(bike, LEDGER)


@pytest.mark.parametrize(("measure", "said"), [("duration", "no entries"), ("money", "no spending")])
def test_an_empty_ledger_says_so_in_whole_words(memtool, measure, said):
    memtool("ledger", "new", "piano", "--measure", measure)
    assert f"piano: {said}" in memtool("ledger", "show", "piano") and f": {said}" in memtool("ledger", "list")
