"""What code finds: amounts, their days and their keys. None of it says what an amount is."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtool.ledgers import check, rows
from memtool.ledgers.decisions import row_of
from memtool.ledgers.items import items_of
from memtool.markdown.statements import cells_of
from memtool.readings.file import Fact, Reading
from memtool.search.periods import period_text
from memtool.store.documents import Document
from memtool.text.locales import Locale, read_locale


def found(text, locale=None, header="date: 2026-06-15", facts=(), changed=0):
    document = Document.parse("n.md", f"---\n{header}\n---\n{text}\n".encode())
    reading = Reading("n.md", "a-model", tuple(facts))
    items = items_of(document, 0, lambda: changed, reading, read_locale(locale) if locale else Locale())
    return [item for item in items if item.unit != "times"]


def told(items):
    return ", ".join(f"{'?' * bool(item.doubt)}{item.value} {item.unit}".strip() for item in items)


AMOUNTS = {
    "$1,200.50, 1.200,50 € and CHF 1'200.-": "1200.50 USD, 1200.50 EUR, 1200 CHF",
    "1 200,50 € or 1\u202f200,50\xa0zł": "1200.50 EUR, 1200.50 PLN",
    "₹1,20,000 and 2 lakh rupees": "120000 INR, 200000 INR",
    "٤٥٫٥ EUR and ４５０円 and 5万円, 花了500元": "45.50 EUR, 450 JPY, 50000 JPY, 500 CNY",
    "$2k, €1.5m, $.99, a tenner": "2000 USD, 1500000 EUR, 0.99 USD, 10 GBP",
    "two hundred and fifty dollars; twelve dollars and 50 cents": "250 USD, 12.50 USD",
    "Lidl 58.33,Aldi:12 and 2x4.50": "58.33, 12, 2, 4.50",
    "**£45** and `$3`": "45 GBP, 3 USD",
    "1h30; 2 hours and 45 minutes; 6:00 to 7:30 pm; 5 km": "90 minutes, 165 minutes, 90 minutes, 5 km",
    "1h 20m; 1:15 h; 45m; 400m": "80 minutes, 75 minutes, ?45 m, 400 m",
    "85p, 50c, 99 cents, 5¢, in 1080p": "0.85 GBP, 0.50, 0.99, 0.05",
    "1,200 EUR; table 4 200 EUR; 12 Euro 50; 5 pounds": "?1200 EUR, ?4200 EUR, ?12.50 EUR, ?5 GBP",
    "On 2026-03-04 or 3/4 at 10:30, the 3rd v1.2 was 5% off": "",
    "| A | B | C | D |\n|-|-|-|-|\n| ($20.00) | $7.00 CR | -5.10 | 12.00- |": "-20 USD, -7 USD, -5.10, -12",
    "| Date | Cost (€) | km |\n|-|-|-|\n| 2 Feb | 12 | 7 |": "12 EUR, 7 km",
    "Paid $5. <!-- $6 --> %%$7%% ~~$8~~\n\n```\n$9\n```": "5 USD",
}


@pytest.mark.parametrize("text", AMOUNTS)
def test_every_amount_is_found_in_its_spelling(text):
    assert told(found(text)) == AMOUNTS[text]


def test_the_locale_settles_numbers_and_shared_signs():
    assert told(found("1,200 EUR, $3, US$4", "en-AU")) == "1200 EUR, 3 AUD, 4 USD"
    assert told(found("1.300 EUR, 1,200 EUR, 2 400 EUR", "de-DE")) == "1300 EUR, ?1200 EUR, 2400 EUR"
    assert told(found("120 kr, 1.250 km", "nb-NO")) == "120 NOK, 1250 km"


def test_a_header_has_amounts_too():
    assert told(found("A helmet.", header="id: k3x9q2mf\nprice: 60\ncurrency: EUR\ndistance: 3 km")) == "60 EUR, 3 km"


@pytest.mark.parametrize(
    "text, locale, expected",
    [
        ("Paid $5 yesterday.", None, "2026-06-14"),
        ("Paid $5 on December 20th.", None, "2025-12-20"),
        ("Paid 2000 EUR last month.", None, "2026-05-01 to 2026-05-31"),
        ("Am 03.04. habe ich 5 € bezahlt.", None, "2026-04-03"),
        ("Paid $5 on 25/03.", None, "2026-03-25"),
        ("Paid $5 on 03/04.", None, "2026-03-04 to 2026-04-03"),
        ("Paid $5 on 03/04.", "en-GB", "2026-04-03"),
        ("Paid $5 on 03/04.", "en-US", "2026-03-04"),
        ("Paid $5 for a 3/4 pipe, winter tyres and flights on 25 June.", None, "2026-06-15"),
        ("- 2026-08-02 tyres $70", None, "2026-08-02"),
        ("## 2026-01-02\n- Coffee $3", None, "2026-01-02"),
        ("| Date | Cost |\n|-|-|\n| 2 Feb | $3 |", None, "2026-02-02"),
        ("| Date | Cost |\n|-|-|\n| 02/04/2026 | $3 |\n| 14/03/2026 | $4 |", "en-US", "2026-04-02"),
    ],
)
def test_a_day_counts_from_its_note_and_is_never_guessed(text, locale, expected):
    assert period_text(next(item for item in found(text, locale) if item.unit).period) == expected


@pytest.mark.parametrize("changed, expected", [(date(2026, 10, 3), "2026-10-03"), (date(2026, 10, 2), "2026-06-15")])
def test_a_later_day_than_its_notes_counts_once_the_note_was_changed_since(changed, expected):
    (item,) = found("On 2026-10-03 bought a lock, $11.", changed=changed.toordinal())
    assert period_text(item.period) == expected


@pytest.mark.parametrize(
    "text, quote, amount, expected",
    [
        ("6 stools at $14.25 each", "$14.25", "6 x 14.25 USD", "85.50 USD"),
        ("two tyres at 24 EUR each", "24 EUR each", "24 EUR x 2", "48 EUR"),
        ("dinner 100, split three ways", "100", "100 / 3 GBP", "33.33 GBP"),
        ("cat sitter, 5 days x $12", "5 days x $12", "5 x 12 USD", "60 USD"),
        ("frame 1,200 EUR", "1,200 EUR", "1200 EUR", "1200 EUR"),
        ("ran 5k", "5k", "5 km", "5 km"),
        ("piano 1h30", "1h30", "1.5 hours", "90 minutes"),
        ("8,200 steps", "8,200 steps", "8200 steps", "8200 steps"),
        ("lunch $12", "$12", "12 EUR", "12 USD"),
        ("6 stools at $14.25 each", "$14.25", "85.50 USD", ""),
        ("6 stools at $14.25 each", "$14.25", "7 x 14.25 USD", ""),
        ("bell $9, lock $20", "bell $9", "20 USD", ""),
    ],
)
def test_a_reader_names_an_amount_and_code_does_the_arithmetic(text, quote, amount, expected):
    items = found(text, facts=[Fact(quote, kind="paid", amount=amount)])
    assert told(item for item in items if item.kind) == expected


def test_of_two_plain_factors_the_price_is_the_one_that_the_reader_gave_a_unit():
    fact = Fact("6 packets @ 3.25", kind="paid", amount="6 x 3.25 USD")
    assert told(found("seeds, 6 packets @ 3.25", facts=[fact])) == "6, 19.50 USD"


def test_a_level_is_no_count_but_may_be_a_payment():
    facts = [Fact("8000 steps", matter="my goal"), Fact("$900", matter="my rent")]
    assert [item.kind for item in found("Goal: 8000 steps. Rent $900.", facts=facts)] == ["mentioned", ""]


def test_a_key_is_of_the_source_the_quotation_and_the_value():
    first, again, other = (item.key for item in found("- coffee $3\n- coffee $3\n- tea $3"))
    assert len({first, again, other}) == 3
    assert [item.key for item in found("Owed 2 billion.\n\n- tea  $3\n- coffee $3")][1:] == [other, first]
    assert found("- tea $3", facts=[Fact("$3", kind="paid", amount="3 / 2 USD")])[0].key == other


PIECES = [
    "paid ",
    " EUR",
    "200",
    " x ",
    "|-|-|\n",
    " km",
    " on ",
    "<br>",
    "two ",
    "a: ",
    "~~",
    *"$€1,.'0k|\n-h/*\\٣² ()万",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_whatever_is_found_passes_the_check_and_survives_its_table(text):
    items = found(text)
    assert len({item.key for item in items}) == len(items)
    for item in items:
        row = row_of(item, rows.SPENDING_ROWS, unit=item.unit or "EUR")
        assert check.room_for(row) >= 1
        line = rows.render(row)
        back = rows.parse(row.section, cells_of(line), 0, Locale())
        assert "\n" not in line
        assert isinstance(back.value, Decimal)
        assert (back.quotation, back.seal) == (row.quotation, row.seal)
