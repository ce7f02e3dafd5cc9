"""A total is right, or says that it may not be; and each answer settles the rows of its kind."""

import random
from decimal import Decimal

import pytest
from support import posix_only, read, refused, write

from memtool import Reader, Vault


def day(vault, name, text):
    write(vault, f"daily/{name}.md", f"{text}\n")


def values(rows):
    return [str(each.value) for each in rows]


def cards(vault):
    return [each for each in vault.inbox().proposals if each.kind == "entry"]


@pytest.mark.parametrize(
    "text, topic, counted, doubtful",
    [
        ("Speaking of work, I spent $9.84 on lunch today.", "food", ["9.84"], []),
        ("That reminds me of the talk, I spent $3.41 on coffee.", "food and drink", ["3.41"], []),
        ("- shop: fixed the till\n- boiler man came, £90", "shop", [], []),
        ("The insurer paid back £212 for the dog.", "the dog", ["-212"], []),
        ("The insurer paid back £212 for the dog.", "groceries", [], []),
        ("The insurer paid back £212.", "the dog", [], ["-212"]),
        ("Bought a laptop for $900. Declined the $400 laptop warranty.", "laptop", ["900"], []),
        ("The server now runs PHP 8.2.", "server", [], ["8.20"]),
        ("On the server, run `echo $1`.", "server", [], []),
        ("Paid 20 EUR for a bike lock, and the bell costs 7 EUR.", "bike", ["20"], ["7"]),
        ("Paid 35 pounds for the dog's groomer.", "the dog", ["35"], []),
        ("I had the bike's brakes adjusted for 17.50 EUR.", "bike", ["17.50"], []),
        ("Just taking things one step at a time.", "number of steps", [], []),
        ("The car's service cost 300 EUR.", "bike", [], []),
        ("- pizza delivered 31.90 EUR\n- harness 32 EUR, he has eaten the old one", "eating out", ["31.90"], ["32"]),
        ("Urgent care, $45.", "the car", [], ["45"]),
        ("I spent $4.10 on a coffee while reading my book.", "coffee", ["4.10"], []),
        ("Rode my bike to the dentist and paid $120.", "bike", [], ["120"]),
        ("- lunch $9\n- dinner $20", "lunch", ["9"], []),
        ("- fuel $50\n- petrol $40\n- pizza $9", "fuel", ["50"], ["40"]),
        ("- diesel $50\n- pizza $9\n- Turned down the car cover ($29).", "running the car", [], ["50"]),
        ("Chips on the pier, 33 EUR, eaten in the car.", "the car", [], ["33"]),
        ("Dropped $5.20 on an americano and read four pages.", "coffee", ["5.20"], []),
        ("My aunt has a neighbour, who paid $9000 for a bathroom.", "the bathroom", [], ["9000"]),
    ],
)
def test_the_clause_that_holds_an_amount_decides(vault, text, topic, counted, doubtful):
    day(vault, "2026-03-14", text)
    ledger = vault.ledger_new(topic)
    assert (values(ledger.entries), values(ledger.doubtful)) == (counted, doubtful)


def test_a_row_is_dated_by_its_payment_or_its_month(vault):
    day(vault, "2026-05-03", "- booked flights 25-29 May, £214")
    write(vault, "travel-2025.md", "| Month | What | Cost |\n|---|---|---|\n| Sep | train | £40 |\n")
    dates = [(str(each.date), str(each.until)) for each in vault.ledger_new("travel").entries]
    assert dates == [("2025-09-01", "2025-09-30"), ("2026-05-03", "None")]


@pytest.mark.parametrize("seed", range(3))
def test_every_amount_is_counted_doubtful_or_left_out_with_a_reason(vault, memtool, seed):
    chance = random.Random(seed)
    forms = [
        "Paid {} for a {}.",
        "- {1}, {0}",
        "Did not pay {} for the {}.",
        "A {1} costs {0}.",
        "Is {} a lot for a {}?",
    ]
    things = ["bike lock", "helmet", "pizza", "vet visit", "thingummy", "train ticket"]
    for n in range(1, 25):
        day(vault, f"2026-03-{n:02}", chance.choice(forms).format(f"{n * 7}.10 EUR", chance.choice(things)))
    vault.ledger_new("bike")
    found = memtool.json("ledger", "show", "bike", "--all")
    rows = [*found["entries"], *found["doubtful"], *found["left_out"]]
    assert sorted(Decimal(each["value"]) for each in rows) == [Decimal(f"{n * 7}.10") for n in range(1, 25)]
    assert all(each["why"] for each in found["doubtful"] + found["left_out"])
    assert "it is not on this topic" in memtool("ledger", "show", "bike", "--all")


@pytest.fixture
def food(vault):
    day(vault, "2026-03-02", "Paid 10 EUR for lunch.")
    for n in (3, 4, 10):
        day(vault, f"2026-03-{n:02}", f"Spent {n} EUR on coffee.")
    day(vault, "2026-04-01", "Paid 8 EUR for wine.\n\nPaid 25 EUR for dinner.")
    vault.ledger_new("food")
    return vault


@pytest.mark.long
def test_a_total_is_served_with_its_range(food, memtool):
    said = "35 EUR spending; 60 EUR with what is doubtful"
    assert said in memtool("recall", "How much did I spend on food?")
    assert said in memtool("ledger", "show", "food") and said in memtool("ledger", "list")
    assert food.ledger("food").highest == {"EUR": 60}


@pytest.mark.parametrize("is_yes", [True, False])
def test_rows_that_are_alike_are_one_card_whose_answer_settles_later_ones(food, is_yes):
    coffee, wine = cards(food)
    assert '3 rows on "coffee"' in coffee.why and "8 EUR" in wine.why
    done = food.accept(coffee.id) if is_yes else food.reject([coffee.id])
    day(food, "2026-04-05", "Spent 5 EUR on a coffee.")
    food.consolidate()
    assert food.ledger("food").totals == {"EUR": 57 if is_yes else 35}
    assert [each.id for each in cards(food)] == [wine.id] and food.check().problems == []
    assert f"answered_{'yes' if is_yes else 'no'}: [coffee]" in read(food, "ledgers/food.md")
    food.undo(done.operation)
    assert len(food.ledger("food").doubtful) == 5


def test_a_refund_that_is_accepted_lowers_the_total(vault):
    day(vault, "2026-03-02", "Paid £300 at the vet for the dog.")
    day(vault, "2026-03-20", "The dog is well again. The insurer paid back £212 for the X-ray.")
    vault.ledger_new("the dog")
    (card,) = cards(vault)
    vault.accept(card.id)
    assert vault.ledger("the dog").totals == {"GBP": 88}


def test_plain_words_say_what_a_topic_covers(food, memtool):
    assert memtool.json("ledger", "covers", "food", "coffee and snacks, but not wine")["totals"] == {"EUR": "52"}
    assert food.ledger("food").doubtful == [] == cards(food)
    assert food.ledger_covers("food", "wine; not coffee").totals == {"EUR": 43}
    with refused("not-found", "No ledger has the topic"):
        food.ledger_covers("fod", "wine")


def test_an_agent_gives_its_verdicts_in_one_call_and_they_wait_as_one_card(food, host):
    keys = {str(each.value): each.key for each in food.ledger("food").doubtful}
    with host.serving() as agent:
        told = agent.call("recall", question="How much did I spend on food?")
        assert all(key in told for key in keys.values())

        def propose(text, **more):
            return agent.call("propose", kind="verdicts", refs=["food"], why="I read them.", text=text, **more)

        assert "No doubtful row has the key" in propose("abcdefgh count", fails=True)
        assert "count, leave or refund" in propose("all of them", fails=True)
        propose(f"{keys['3']} count\n{keys['4']} refund\n{keys['8']} leave", value="coffee")
    assert food.ledger("food").totals == {"EUR": 35}
    (card,) = [each for each in cards(food) if "Verdicts" in each.why]
    food.accept(card.id)
    assert food.ledger("food").totals == {"EUR": 35 + 3 - 4 + 10} and cards(food) == []


def test_no_verdict_reaches_a_row_that_the_agent_may_not_read(food):
    write(food, "secret.md", "---\nprivate: true\ndate: 2026-03-05\n---\nSpent 77 EUR on coffee.\n")
    (key,) = [each.key for each in food.ledger("food").doubtful if each.value == 77]
    with Vault(food.path, reader=Reader("claude-code")) as agent:
        assert agent.recall("How much did I spend on food?").ledgers[0].highest == {"EUR": 60}
        with refused("refused", "No doubtful row"):
            agent.propose("verdicts", ["food"], "A guess.", text=f"{key} count")


@posix_only
def test_the_drafter_judges_doubtful_rows(food, memtool):
    memtool("drafter", r"sed -n 's/^\([a-z0-9]*\): .*coffee.*/\1 count/p'")
    (drafted,) = food.ledger_draft("food").proposals
    assert food.ledger("food").totals == {"EUR": 35}
    food.accept(drafted)
    assert food.ledger("food").totals == {"EUR": 52}


def test_rows_are_grouped_when_the_question_asks(food, memtool):
    said = memtool("recall", "How much did I spend on food per month?")
    assert "2026-03: 10 EUR; doubtful, 17 EUR" in said and "2026-04: 25 EUR (the highest)" in said
    assert "the week of 2026-03-30: 25 EUR (the highest)" in memtool("recall", "Which week was highest?")
    assert [each["name"] for each in memtool.json("ledger", "show", "food", "--by", "year")["groups"]] == ["2026"]


def test_a_note_with_a_word_of_the_topic_in_its_name_loses_no_row(vault):
    write(vault, "travel/lisbon.md", "| What | Cost |\n|---|---|\n| Aquarium | 25 EUR |\n| Dinner | 40 EUR |\n")
    assert vault.ledger_new("the Lisbon trip").highest == {"EUR": 65}


def test_an_example_of_ones_own_is_not_pasted_text(vault, host):
    host.prompt("Prices are up; for example, I paid 4 EUR for a coffee.")
    assert vault.ledger_new("coffee").totals == {"EUR": 4}


def test_a_total_is_called_short_only_for_what_no_row_is_about(vault):
    day(vault, "2026-03-02", "Paid 10 EUR for lunch and 3 EUR for a latte.")
    vault.ledger_new("food and drink")
    vault.ledger_new("lunch and parking")
    assert vault.ledger("food and drink").missing == []
    assert "No row names parking" in vault.ledger("lunch and parking").missing[0]


def test_a_running_total_that_was_accepted_is_not_added_to_the_next(vault):
    day(vault, "2026-03-01", "A bike bell, 9 EUR.")
    day(vault, "2026-03-14", "So far I have spent 100 EUR on the bike.")
    vault.ledger_new("bike")
    vault.accept(cards(vault)[0].id)
    (vault.path / "daily/2026-03-01.md").unlink()
    day(vault, "2026-04-14", "So far I have spent 250 EUR on the bike.")
    ledger = vault.ledger("bike")
    assert (values(ledger.entries), values(ledger.doubtful)) == (["100"], ["250"])


def test_a_remainder_is_doubtful_beside_its_price_however_late(vault):
    day(
        vault, "2026-03-14", "Bought the bike for 900 EUR on 2024-01-10. Paid the remaining 700 EUR for the bike today."
    )
    ledger = vault.ledger_new("bike")
    assert (values(ledger.entries), values(ledger.doubtful)) == (["900"], ["700"])


def test_a_listed_item_is_known_in_the_plural(vault):
    day(vault, "2026-03-14", "Seedlings, 12 EUR.")
    assert values(vault.ledger_new("garden").entries) == ["12"]
