import csv
import io
from decimal import Decimal

import pytest
from erasures import traces
from markdown_it import MarkdownIt
from readers import write_reading
from support import TOKEN, git, posix_only, read, refused, tree, write
from totals import LEDGER, QUESTION, change, declared, note, served, sums, ticked

from memtool import Reader, Vault
from memtool.ledgers import passes, stock
from memtool.store.store import Store
from memtool.store.transaction import Transaction


@pytest.fixture
def bike(vault):
    note(vault, "a", "New chain for the bike, 38.50 EUR.", tags="[bike]")
    note(vault, "b", "Bought a helmet for 60 EUR yesterday.", "2025-06-02", tags="[bike]")
    note(vault, "c", "The car's service cost 300 EUR.")
    vault.ledger_new("bike", tags=["bike"])
    return vault


def test_the_total_comes_with_every_instance_beside_the_same_hits(vault, memtool):
    note(vault, "a", "New chain for the bike, 38.50 EUR.")
    note(vault, "b", "Bought a helmet for 60 EUR yesterday.", "2025-06-02")
    note(vault, "c", "The car's service cost 300 EUR. Cycling gloves were $30.", "2026-05-01")
    note(vault, "d", "Sold my old bike for 150 EUR.")
    write_reading(vault, "memories/d.md", {"quote": "150 EUR", "kind": "income", "amount": "150 EUR"})
    notes, before = tree(vault.path), vault.recall(QUESTION)
    declared(vault, "bike", "bike", "helmet", "gloves")
    made = memtool.json("ledger", "show", "bike")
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
    assert after.hits == before.hits
    assert {**tree(vault.path), LEDGER: b""} == {**notes, LEDGER: b""}
    (entry, *_) = after.ledgers[0].entries
    assert (str(entry.date), entry.value, entry.source) == ("2025-06-01", Decimal(60), "memories/b.md:4")
    for question, expected in {
        "how much did I spend on the bike this year?": [{"EUR": "38.50", "USD": "30"}],
        "bicycle costs in March": [{"EUR": "38.50"}],
        "What did the bike cost me in total since April?": [{"USD": "30"}],
        "How much did I spend on the bike in July?": [{}],
        "Wie viel habe ich letztes Jahr für das Bike ausgegeben?": [{"EUR": "60"}],
        "How much did I earn with the bike?": [{"EUR": "150"}],
        "How much did I spend on the car?": [],
        "How far did I ride the bike?": [],
        "Where did I leave the key of the bike lock?": [],
    }.items():
        assert served(vault, question) == expected, question
    assert "bike: 98.50 EUR and 30 USD spending" in memtool("recall", QUESTION)


def test_other_measures(vault):
    note(vault, "a", "Running: 5 km in 30 minutes. Read 40 pages.")
    note(vault, "b", "Went running for 1.5 hours, 500 m and 3 miles. I read 2 more pages.", "2026-03-15")
    assert sums(declared(vault, "running", "unning")) == {"km": "5.5", "miles": "3"}
    assert sums(declared(vault, "hours spent running", "unning")) == {"hours": "2"}
    assert sums(declared(vault, "How many pages did I read?", "pages")) == {"pages": "42"}
    assert served(vault, "How many hours did I spend running?") == [{"hours": "2"}]
    assert vault.ledger_new("how many runs").measure == "occasions"
    with refused("refused", "already"):
        vault.ledger_new("Running")
    with refused("usage", "--tag"):
        vault.ledger_new("how much in total")
    with refused("not-found", "'running'"):
        vault.ledger("runing")


def test_rows_are_grouped_when_the_question_asks(bike, memtool):
    (ledger,) = bike.recall("How much did I spend on the bike per year?").ledgers
    assert ledger.group_lines == ["2025: 60 EUR (the highest)", "2026: 38.50 EUR (the lowest)"]
    assert "2026-03: 38.50 EUR" in memtool("ledger", "show", "bike", "--by", "month")


def test_an_answer_follows_its_sources_or_says_that_it_is_behind(bike, monkeypatch):
    head = git(bike, "rev-parse", "HEAD")
    note(bike, "a", "New chain for the bike, 39.50 EUR. #bike")
    note(bike, "d", "A bike bell, 9 EUR. #bike")
    (bike.path / "memories/b.md").unlink()
    assert served(bike) == [{"EUR": "48.50"}]
    assert git(bike, "rev-parse", "HEAD") == head
    note(bike, "e", "The bike bell was really 8 EUR. #bike", supersedes="memories/d.md")
    assert served(bike) == [{"EUR": "47.50"}]
    monkeypatch.setattr(stock, "_CATCH_UP", 1)
    for name in "fg":
        note(bike, name, "A bike flag, 1 EUR. #bike")
    (ledger,) = bike.recall(QUESTION).ledgers
    assert (ledger.behind, ledger.is_final, "It is behind" in ledger.missing[0]) == (True, False, True)
    assert served(bike) == [{"EUR": "49.50"}]


def test_a_row_that_cannot_be_read_is_named_and_left_alone(rough):
    note(rough, "a", "New chain for the bike, 38.50 EUR.")
    declared(rough, "bike")
    change(rough, "| 2026-03-14 | 38.50 EUR |", "| 2026-02-30 | 38.50 EUR |")
    before = read(rough, LEDGER)
    assert "cannot be read" in rough.consolidate().missing[0]
    assert read(rough, LEDGER) == before
    assert served(rough) == [{"EUR": "38.50"}]
    assert "cannot be read" in rough.check().problems[0].message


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
    assert said in bike.check().problems[0].message
    assert served(bike) == [{"EUR": "98.50"}]
    bike.consolidate()
    assert read(bike, LEDGER) == before


@pytest.mark.parametrize("fault", [{"value": Decimal(7)}, {"quotation": "Never said, 38.50 EUR."}, "twice"])
def test_a_ledger_that_fails_its_check_is_not_served(vault, monkeypatch, fault):
    from dataclasses import replace

    from memtool.ledgers import render

    note(vault, "a", "New chain for the bike, 38.50 EUR.", tags="[bike]")
    sound = render.rows_of
    with monkeypatch.context() as patched:
        patched.setattr(
            render, "rows_of", lambda r: sound(r) * 2 if fault == "twice" else [replace(sound(r)[0], **fault)]
        )
        made = vault.ledger_new("bike", tags=["bike"])
    assert made.status == "proposed"
    assert "failed its check" in made.missing[0]
    assert served(vault) == []
    note(vault, "b", "Nothing.")
    vault.consolidate()
    assert served(vault) == [{"EUR": "38.50"}]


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
    assert "went uncounted" in vault.ledger_new("bike").missing[0]
    assert "narwhal" not in read(vault, LEDGER)
    assert sums(ticked(vault, "bike")) == {"USD": "690"}
    declared(vault, "therapy", "Therapy")
    with host.serving() as agent:
        text = agent.call("recall", question=QUESTION)
        assert "Ledger bike: 60 USD" in text
        assert agent.data["ledgers"][0]["totals"] == {"USD": "60"}
        text += (
            str(agent.data) + agent.call("recall", question="How much did therapy cost?") + str(agent.data["ledgers"])
        )
        assert not any(word in text + agent.call("manifest") for word in ("walrus", "ledgers/therapy", "500", TOKEN))
        agent.call("read", fails=True, ref=LEDGER)
    assert served(Vault(vault.path, reader=Reader("coder", share="own"))) == []


def test_topics_are_noticed_and_a_revoked_one_stays_away(vault):
    for n, item in enumerate(("Latte", "Espresso", "Coffee beans", "Cappuccino")):
        note(vault, f"n{n}", f"{item}, {n + 3} EUR.", tags="[coffee]")
    note(vault, "other", "Haircut, 20 EUR.")
    assert vault.consolidate().proposals == 1
    assert not (vault.path / "ledgers").exists()
    (proposal,) = vault.inbox().proposals
    question = "How much went on coffee?"
    vault.undo(vault.accept(proposal.id).operation)
    assert served(vault, question) == []
    vault.accept(proposal.id)
    assert served(vault, question) == [{"EUR": "18"}]
    assert vault.ledger_revoke("coffee").status == "revoked"
    before = read(vault, "ledgers/coffee.md")
    for n in range(5):
        note(vault, f"m{n}", "Espresso, 2 EUR.", f"2026-04-0{n + 1}", tags="[coffee]")
    assert vault.consolidate().proposals == 0
    assert read(vault, "ledgers/coffee.md") == before
    assert served(vault, question) == []
    with refused("refused", "restore"):
        vault.ledger_new("coffee")
    assert sums(vault.ledger_restore("coffee")) == {"EUR": "28"}
    assert "| 28 EUR |" in read(vault, "ledgers/coffee.md")


def test_a_quiet_pass_reads_no_note_loads_no_model_and_commits_nothing(bike, monkeypatch):
    ticked(bike, "bike")
    bike.consolidate()
    head, opened, read_bytes = git(bike, "rev-parse", "HEAD"), [], Store.read_bytes
    monkeypatch.setattr(Store, "read_bytes", lambda store, path: opened.append(path) or read_bytes(store, path))
    with Vault(bike.path) as fresh:
        done = fresh.consolidate()
        assert (done.read, opened, fresh._index._search) == (0, [LEDGER], None)
        assert done.ledgers[0].totals
        assert git(bike, "rev-parse", "HEAD") == head
        note(bike, "d", "Nothing of note.")
        assert fresh.consolidate().read == 1
        assert "memories/c.md" not in opened
        assert git(bike, "rev-parse", "HEAD") == head


STEPS = [(stock, "items_of"), (passes, "_move_cursor"), (Transaction, "apply")]


@posix_only
@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("owner, step", STEPS, ids=[step for _, step in STEPS])
def test_a_pass_that_is_killed_at_any_step_drops_nothing(bike, owner, step, after):
    import subprocess
    import sys

    note(bike, "d", "A bike bell, 9 EUR. #bike")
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
    bike.consolidate()
    assert "| Spending | all | 107.50 EUR |" in read(bike, LEDGER)


def test_another_machine_does_not_rewrite_the_ledger(bike, tmp_path):
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", bike.path, "other")
    with Vault(tmp_path / "other") as other:
        assert served(other) == [{"EUR": "98.50"}]
        assert other.consolidate().updated == []


def test_markup_stays_text_and_no_cell_is_a_formula(vault, memtool):
    odd = f"=1+1 bike | <b>bold</b> [[link]] `x` \\ *y* ;@z and {'so ' * 9}on for\nthe price of $5."
    note(vault, "a", odd)
    write(vault, "-b.md", "+ Refund of -$2 for the bike.\n")
    vault.ledger_new("bike")
    said = {"-2 USD": "refund", "5 USD": "count"}
    vault.ledger_check("bike", {line.key: said.get(line.value, "leave") for line in vault.ledger_checklist("bike")})
    html = MarkdownIt("commonmark").enable("table").render(read(vault, LEDGER))
    assert "=1+1 bike | &lt;b&gt;bold&lt;/b&gt; [[link]] `x` \\ *y*" in html
    assert " ".join(odd.split()) in [row.quotation for row in vault.ledger("bike").entries]
    assert vault.check().problems == []
    table = list(csv.reader(io.StringIO(memtool("ledger", "show", "bike", "--csv"))))
    assert [row.pop(1) for row in table] == ["value", "-2", "5"]
    assert not any(part[:1] in list("=+-@") for row in table for cell in row for part in cell.split(";"))
    assert [row.why for row in vault.ledger("bike", period="2026").doubtful] == ["it has no date"]


def test_an_erased_source_leaves_the_ledger_and_its_history(bike):
    note(bike, "quokka_note", "The quokka bike costs 777.77 EUR.")
    ticked(bike, "bike", "quokka")
    change(bike, "| 2026-03-14 | 38.50 EUR |", "| 2026-03-14 | 39.50 EUR |")
    bike.consolidate()
    bike.erase("memories/quokka_note.md", confirm=True)
    assert traces(bike) == traces(bike, "777.77") == traces(bike, "877.27") == []
    assert "| Spending | all | 99.50 EUR |" in read(bike, LEDGER)


@pytest.mark.parametrize(("measure", "said"), [("duration", "no entries"), ("money", "no spending")])
def test_an_empty_ledger_says_so_in_whole_words(memtool, measure, said):
    memtool("ledger", "new", "piano", "--measure", measure)
    assert f"piano: {said}" in memtool("ledger", "show", "piano")
    assert f": {said}" in memtool("ledger", "list")


def test_csv_has_what_all_shows(bike, memtool):
    assert "service" not in memtool("ledger", "show", "bike", "--csv")
    assert "300,EUR,spending," in memtool("ledger", "show", "bike", "--csv", "--all")
