"""With a drafter: it reads each note once, and sorts the known payments for each ledger."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest
from readers import TableDrafter, edit_fact
from support import git, posix_only, read, refused, write
from totals import LEDGER, change, note, paid, row_with, served, sums

from memtool import Reader, Vault

pytestmark = posix_only
READ = {
    "Fabia": "my car",
    "MOT £45": paid("45 GBP", "the car's yearly test"),
    "Lidl 58.33": paid("58.33 GBP", "groceries"),
    "£700": paid("700 GBP", "", "mentioned"),
    "deposit £100": paid("100 GBP", "deposit on the car's respray"),
    "£400 in all": paid("400 GBP", "the whole respray"),
    "£20 back": paid("20 GBP", "car mats returned", "refund"),
    "went for £60": paid("60 GBP", "sold the car's roof box", "income"),
}


@pytest.fixture
def model(vault, tmp_path):
    return TableDrafter(tmp_path / "model").serves(vault)


@pytest.fixture
def car(vault, model):
    note(vault, "a", "- We drive a Fabia\n- MOT £45, zebra passed\n- Lidl 58.33\n- passed up a car for £700")
    note(vault, "b", "- deposit £100\n- mats, £20 back\n- the box went for £60", "2026-04-01")
    note(vault, "c", "Respray done, £400 in all.", "2026-04-20")
    model.knows(READ).sorts(["car", "respray"], within={"deposit": "whole respray"})
    vault.consolidate()
    return vault


def test_a_new_ledger_sorts_the_known_payments_and_reads_no_note_again(car, model):
    before = len(model.prompts)
    ledger = car.ledger_new("car")
    (prompt,) = model.prompts[before:]
    assert "my car: Fabia" in prompt
    assert "zebra" not in prompt
    assert ledger.headline == "425 GBP spending (apart from that, 60 GBP income)"
    assert {entry.by for entry in ledger.entries} == {car.status().drafter.name}
    assert sorted(entry.value for entry in car.ledger("car", everything=True).left_out) == [Decimal("58.33"), 100, 700]


def test_what_is_judged_is_paid_for_once_also_on_another_machine(car, model, tmp_path):
    car.ledger_new("car")
    before = len(model.prompts)
    git(tmp_path, "clone", "-q", car.path, "other")
    with Vault(tmp_path / "other") as other:
        model.serves(other)
        assert (car.consolidate().updated, other.consolidate().updated, model.prompts[before:]) == ([], [], [])
    note(car, "d", "MOT £45 again", "2026-05-01")
    assert car.consolidate().ledgers[0].totals == {"GBP": 470}
    assert [row for row in model.rows_given(before) if not row.startswith("*")] == [
        "2026-05-01 paid 45 GBP: the car's yearly test [memories/d]"
    ]


def test_an_amount_that_the_model_passed_over_stays_unchecked_until_it_is_put_to_it(car, model):
    note(car, "d", "- car wash £8\n- stamps £3\n- 4 of us went")
    car.consolidate()
    ledger = car.ledger_new("car")
    assert (sums(ledger), ledger.unchecked, ledger.unread) == ({"GBP": "425"}, {"GBP": 8}, 1)
    drafted = car.ledger_draft("car")
    assert (sums(drafted), drafted.is_final) == ({"GBP": "433"}, True)


def test_a_veto_of_a_row_or_of_its_fact_lasts(car, model):
    car.ledger_new("bike")
    change(car, row_with(car, "MOT £45"), "")
    edit_fact(car, "memories/b.md", "£20 back")
    for _ in range(2):
        assert served(car) == [{"GBP": "400"}]
        car.ledger_covers("bike", "anything at all")
    change(car, row_with(car, "£400 in all"), "")
    assert (served(car), car.ledger("bike").unchecked["GBP"]) == ([{}], 100), "the deposit is theirs to judge"


def test_a_part_counts_for_a_reader_who_cannot_see_its_whole_and_when_that_has_gone(car):
    car.ledger_new("car")
    note(car, "c", "Respray done, £400 in all.", "2026-04-20", private="true")
    question = "How much did I spend on the car?"
    assert served(Vault(car.path, reader=Reader("coder")), question) == [{"GBP": "125"}]
    assert served(car, question) == [{"GBP": "425"}]
    (car.path / "memories/c.md").unlink()
    assert served(car, question) == [{"GBP": "125"}]
    car.consolidate()


def test_rows_that_each_repeat_the_other_count_once(car, model):
    model.sorts(["respray"], within={"deposit": "whole respray", "whole respray": "deposit"})
    assert len(car.ledger_new("respray").entries) == 1


def test_what_a_topic_covers_has_its_rows_sorted_anew(car, model):
    car.ledger_new("car")
    model.sorts(["groceries"])
    assert sums(car.ledger_covers("car", "shopping, but not repairs")) == {"GBP": "58.33"}
    assert "It covers: shopping\nIt does not cover: repairs" in model.prompts[-1]


@pytest.mark.parametrize("reply", ["Sure! Rows 1 and 2.", '{"count": "all"}', ""])
def test_a_reply_of_no_use_leaves_the_rows_unchecked(car, model, reply):
    model.replies(reply)
    ledger = car.ledger_new("car")
    assert (ledger.totals, ledger.is_final, "stay unchecked" in ledger.missing[0]) == ({}, False, True)
    with refused("refused", "stay unchecked"):
        car.ledger_draft("car")
    model.knows(READ)
    assert car.consolidate().ledgers[0].totals == {"GBP": 425}


def test_a_reply_can_only_choose_among_the_rows(car, model):
    model.replies('{"count": [1, 99, -1, "x", [2], null], "refund": 3, "within": [[1, 1], [7, 8], 5, [1]]}')
    assert len(car.ledger_new("car").entries) == 1


def test_private_text_and_two_projects_are_never_in_one_batch(vault, model):
    prices = {"otter": 5, "heron": 4, "stoat": 6}
    for name, header in (("otter", {"private": "true"}), ("heron", {"project": "a"}), ("stoat", {"project": "b"})):
        note(vault, name, f"{name} bike £{prices[name]}", **header)
    model.knows({f"{name} bike £{price}": paid(f"{price} GBP", name) for name, price in prices.items()})
    model.sorts(["heron", "stoat", "otter"])
    vault.consolidate()
    vault.ledger_new("bike")
    ledger = vault.ledger_draft("bike")
    assert (sums(ledger), [entry.path for entry in ledger.doubtful]) == ({"GBP": "10"}, ["memories/otter.md"])
    assert not any("otter" in prompt or ("heron" in prompt and "stoat" in prompt) for prompt in model.prompts)


def test_a_payment_in_two_projects_counts_once_until_the_person_says_otherwise(vault, model):
    for project in ("blog", "shop"):
        note(vault, project, f"Paid £12 for the domain of the {project}", project=project)
    model.knows({"£12": paid("12 GBP", "a domain")}).sorts(["domain"])
    vault.consolidate()
    vault.ledger_new("domain")
    ledger = vault.ledger_draft("domain")
    assert sums(ledger) == {"GBP": "12"}
    (repeat,) = ledger.doubtful
    with Vault(vault.path, reader=Reader("coder", "shop")) as agent:
        assert sums(agent.recall("How much did I spend on the domain?").ledgers[0]) == {"GBP": "12"}
    asked = len(model.prompts)
    vault.consolidate()
    assert len(model.prompts) == asked
    assert sums(vault.ledger_check("domain", {repeat.key: "count"})) == {"GBP": "24"}


def test_a_note_that_repeats_an_earlier_session_counts_once(vault, model, host):
    model.knows({"paid $14": paid("14 USD", "bell, as said"), "Bell: $14": paid("14 USD", "bell, as noted")})
    model.sorts(["bell"], within={"as said": "as noted"})
    host.prompt("I paid $14 for a bike bell today.")
    host.reply("So the bike has cost you $999.")
    host.end()
    vault.consolidate()
    assert sums(vault.ledger_new("bike")) == {"USD": "14"}
    vault.remember("Bell: $14.")
    assert vault.consolidate().ledgers[0].totals == {"USD": 14}
    assert vault.ledger("bike").is_final


def bank_export(rows):
    chance, shops, lines, total = random.Random(7), ("FUELCO", "BAKERY", "CHEMIST", "FUELCO REFUND"), [], 0
    for number in range(rows):
        shop, value = shops[number % 4], Decimal(chance.randrange(100, 9000)) / 100
        value *= 1 if "REFUND" in shop else -1
        total -= value if "FUELCO" in shop else 0
        day = date(2026, 6, 1) - timedelta(number // 4)
        lines.append(f"| {day:%d/%m/%Y} | {shop} {chance.randrange(9999)} | {value:.2f} | {number}.00 |\n")
    return "| Date | Text | Amount | Balance |\n|---|---|---|---|\n" + "".join(lines), total


@pytest.fixture
def bank(model):
    columns = {"Amount": paid("-EUR", "card payments"), "Balance": paid("EUR", "", "mentioned")}
    return model.knows(columns).sorts(["FUELCO", "petrol"], ["REFUND"])


@pytest.mark.long
def test_a_long_table_is_read_by_its_header_and_summed_by_code(vault, bank):
    costs = []
    for rows in (50, 5000):
        before, (text, total) = len(bank.prompts), bank_export(rows)
        write(vault, f"bank-{rows}.md", text.replace("| Text |", f"| Text{'s' * (rows > 50)} |"))
        assert vault.unread().tokens < 10_000
        vault.consolidate()
        assert vault.ledger_new(f"fuel {'for years' * (rows > 50)}").totals == {"EUR": total}
        costs.append(sum(map(len, bank.prompts[before:])))
        (vault.path / f"bank-{rows}.md").unlink()
    assert costs[1] < 1.2 * costs[0]
    vault.consolidate()


def test_rows_that_are_added_to_a_long_table_cost_nothing_unless_a_note_tells_of_one(vault, bank):
    text, total = bank_export(40)
    write(vault, "bank.md", text)
    vault.consolidate()
    vault.ledger_new("fuel")
    before = len(bank.prompts)
    write(vault, "bank.md", text + "| 13/06/2026 | FUELCO 1 | -50.55 | 1.00 |\n")
    assert (vault.consolidate().ledgers[0].totals, bank.prompts[before:]) == ({"EUR": total + Decimal("50.55")}, [])
    note(vault, "a", "filled up, 50.55", "2026-06-12")
    bank.knows({"50.55": paid("50.55 EUR", "petrol")}).sorts(["FUELCO", "petrol"], within={"2026-06-13": "petrol"})
    assert vault.consolidate().ledgers[0].totals == {"EUR": total + Decimal("50.55")}
    assert vault.ledger("fuel").is_final


def test_occasions_are_counted_once_each(vault, model):
    note(vault, "a", "- dentist, no holes\n- book the dentist for May")
    note(vault, "b", "Filling at Dr Lind's, £80.", "2026-05-02")
    note(vault, "c", "Still sore from the dentist.", "2026-05-03")
    events = {"no holes": "check-up at the dentist", "Still sore": "dentist, told again"}
    model.knows(
        {quote: {"kind": "event", "says": says} for quote, says in events.items()} | {"£80": paid("80 GBP", "filling")}
    )
    model.sorts(["dentist", "filling"], within={"told again": "filling"})
    vault.consolidate()
    assert vault.ledger_new("how many times did I see the dentist?").headline == "2 times"
    assert served(vault, "How often was I at the dentist in May?") == [{"times": "1"}]
    assert served(vault, "How much did the dentist cost?") == []


def test_numbers_in_headers_are_sorted_by_their_key(vault, model):
    for day in range(1, 4):
        write(vault, f"2026-03-0{day}.md", f"---\nsteps: {day}000\nmood: 4\n---\nA day.\n")
    model.sorts(["steps"])
    assert vault.ledger_new("how many steps").headline == "6000 steps"
    assert len(model.rows_given()) == 1


def test_a_topic_is_noticed_by_the_readers_words(vault, model):
    for day in range(5):
        note(vault, f"n{day}", f"flat white £{day + 2}", f"2026-03-0{day + 1}")
    model.knows({f"£{day + 2}": paid(f"{day + 2} GBP", "coffee") for day in range(5)}).sorts(["coffee"])
    assert vault.consolidate().proposals == 1
    vault.accept(vault.inbox().proposals[0].id)
    assert "| Spending | all | 20 GBP |" in read(vault, LEDGER.replace("bike", "coffee"))
