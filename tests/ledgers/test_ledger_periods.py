from datetime import date

import pytest
from support import read, refused, write
from totals import declared, note, sums

from memtool.search.spans import span_of, span_text

TODAY = date(2026, 10, 20)
UNDERSTOOD = {
    "": "",
    "what may I have spent on a gift for Jan": "",
    "in November": "2025-11-01 to 2025-11-30",
    "May": "2026-05-01 to 2026-05-31",
    "the total for march": "2026-03-01 to 2026-03-31",
    "in March and May 2024": "2024-03-01 to 2024-03-31, 2024-05-01 to 2024-05-31",
    "before July": "until 2026-06-30",
    "before May 3rd": "until 2026-05-02",
    "after July": "from 2026-08-01",
    "until March": "until 2026-03-31",
    "since the start of the year": "2026-01-01 to 2026-10-20",
    "from April onwards": "2026-04-01 to 2026-10-20",
    "from April until now": "2026-04-01 to 2026-10-20",
    "between March and July": "2026-03-01 to 2026-07-31",
    "March-May": "2026-03-01 to 2026-05-31",
    "from November to February": "2025-11-01 to 2026-02-28",
    "from March until July 2024": "2024-03-01 to 2024-07-31",
    "2026-01-05 to 2026-02-03": "2026-01-05 to 2026-02-03",
    "after March and before July": "2026-04-01 to 2026-06-30",
    "in the first half of 2026": "2026-01-01 to 2026-06-30",
    "the second half of last year": "2025-07-01 to 2025-12-31",
    "in Q3": "2026-07-01 to 2026-09-30",
    "Q1 2024": "2024-01-01 to 2024-03-31",
    "last quarter": "2026-07-01 to 2026-09-30",
    "the last quarter of 2024": "2024-10-01 to 2024-12-31",
    "last year": "2025-01-01 to 2025-12-31",
    "over the past year": "2025-10-21 to 2026-10-20",
    "in the last 3 months": "2026-07-21 to 2026-10-20",
    "the past two weeks": "2026-10-07 to 2026-10-20",
    "excluding March": "until 2026-02-28, from 2026-04-01",
    "in 2025, except January and December": "2025-02-01 to 2025-11-30",
    "zwischen März und Juli": "2026-03-01 to 2026-07-31",
    "von März bis Juli": "2026-03-01 to 2026-07-31",
    "vor dem 3. Mai": "until 2026-05-02",
    "im zweiten Quartal 2025": "2025-04-01 to 2025-06-30",
    "in den letzten drei Monaten": "2026-07-21 to 2026-10-20",
    "dieses Jahr außer im Januar": "2026-02-01 to 2026-12-31",
}


@pytest.mark.parametrize("question", UNDERSTOOD)
def test_the_days_that_are_asked_for(question):
    span = span_of(question, TODAY)
    assert (span_text(span.periods), span.unread) == (UNDERSTOOD[question], [])


@pytest.mark.parametrize(
    "question",
    [
        "before the move",
        "since Easter",
        "in late March",
        "the first half of March",
        "the last week of June",
        "the last few months",
        "2026-02-30",
        "2026-13",
        "30 February",
        "1-15 March",
        "03/04/2026",
        "after July and before March 2020 in 2024",
        "Ende März",
    ],
)
def test_what_is_not_understood_is_named(question):
    assert span_of(question, TODAY).unread


def test_an_answer_says_what_its_total_takes_no_account_of(vault):
    note(vault, "a", "A bike chain, 30 EUR.", "2026-02-10")
    note(vault, "b", "A bike lock, 12 EUR.", "2026-04-10")
    declared(vault, "bike")

    def asked(question):
        (ledger,) = vault.recall(question).ledgers
        return ledger.headline, " ".join(ledger.missing)

    assert asked("How much did I spend on the bicycle before April 2026?") == ("30 EUR spending until 2026-03-31", "")
    assert asked("Wie viel habe ich insgesamt für das Bike ausgegeben?") == ("42 EUR spending", "")
    assert "not understood ('since'" in asked("How much did I spend on the bike since Easter?")[1]
    assert "not narrowed to 'lock'" in asked("How much did I spend on the bike lock?")[1]
    assert "not narrowed to 'anna'" in asked("How much did Anna spend on her bike?")[1]
    assert sums(vault.ledger("bike", period="Q2 2026")) == {"EUR": "12"}
    for period in ("2026-02-30", "around March 2026"):
        with refused("usage", "not a period"):
            vault.ledger("bike", period=period)


@pytest.mark.parametrize(
    ("period", "months"), [("excluding April", "2 5"), ("before April", "2"), ("in April", "4"), ("", "2 4 5")]
)
def test_the_hits_beside_a_total_keep_to_its_period(vault, period, months):
    for month in (2, 4, 5):
        note(vault, str(month), f"Spent {month} EUR on the bike.", f"2026-0{month}-10")
    note(vault, "undated", "The bike is red.", "")
    declared(vault, "bike")
    found = vault.recall(f"How much did I spend on the bike {period}?")
    assert " ".join(str(entry.value) for entry in found.ledgers[0].entries) == months
    assert " ".join(sorted(str(hit.date.month) for hit in found.hits if hit.date)) == months
    assert "memories/undated.md" in [hit.path for hit in found.hits]


@pytest.mark.parametrize("typed, day", [("03/04/2026", None), ("25/04/2026", date(2026, 4, 25))])
def test_a_ledger_gives_a_note_the_date_that_recall_does(vault, typed, day):
    write(vault, "memtool.yaml", read(vault, "memtool.yaml") + "locale: en-GB\n")
    note(vault, "bell", "Paid 20 EUR for a bike bell.", date=typed)
    assert declared(vault, "bike").entries[0].date == day
    assert vault.recall("bike bell").hits[0].date == day
