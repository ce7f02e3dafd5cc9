"""What is read from a note, shown in the words that people write. All of it is invented."""

import hashlib
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtool.ledgers import check, rows
from memtool.ledgers.extraction import extract
from memtool.markdown.statements import cells_of
from memtool.search.periods import period_text
from memtool.store.documents import Document
from memtool.text.locales import Locale, read_locale
from memtool.text.names import id_from


def read(text, locale=None, header="date: 2026-06-15", counted=()):
    document = Document.parse("memories/n.md", f"---\nid: n\n{header}\n---\n{text}\n".encode())
    return extract(document, read_locale(locale) if locale else Locale(), frozenset(counted))


def told(mentions):
    """`+` marks income, `?` doubt and `x` what is left out."""
    marks = (("x" if m.left_out else "?" if m.doubt else "+" if m.flow == "income" else "") for m in mentions)
    return ", ".join(f"{mark}{rows.value_text(m.value, m.unit)}" for mark, m in zip(marks, mentions, strict=True))


CASES = {
    "I paid $1,200 for the bike.": "1200 USD",
    "Das Rad hat 1.200,50 € gekostet.": "1200.50 EUR",
    "Paid CHF 1'200, then 12.- CHF and ₹1,20,000.": "1200 CHF, 12 CHF, 120000 INR",
    "Spent $2k on the frame and twenty-five dollars on a bell.": "2000 USD, 25 USD",
    "We paid $4.2m for 400m of road.": "4200000 USD, 400 m",
    "Running on a $3.85 coffee. Dreaming by a $200 lamp. Towel rail, around $180.": "3.85 USD, x200 USD, ?180 USD",
    "Just got $47.83 of groceries. Nobody wanted to cook so chips, $27.": "47.83 USD, ?27 USD",
    "- diesel 68.20, light was on\n- choir at 7.30\n- Python 3.11 is out": "?68.20 XXX",
    "Item | Cost\n-|-\nTiler, balance | $120\nBudget | $900": "?120 USD, x900 USD",
    "Kibble again, up to $61.49. No-pull harness $35. Jo at work paid $280.": "?61.49 USD, 35 USD, ?280 USD",
    "Paid $30 for 3 tubes at $10 each.": "30 USD, x30 USD",
    "Bought 3 coffees at $4 each, $12 for the cake.": "?12 USD, 12 USD",
    "Bought 3 tubes at $10 each, 2 km from home, $30.": "x30 USD, 2 km, 30 USD",
    "Rode 4 x 5 km in 20 minutes.": "20 km, 20 minutes",
    "Bike shop $100 - tyre $60, tube $40.": "x100 USD, 60 USD, 40 USD",
    "Got $200 of the prize money. Got $40 of my money back.": "+200 USD, -40 USD",
    "The price dropped to $349.47. The shop lists a $349.97 bike.": "?349.47 USD, ?349.97 USD",
    "No-one paid $40. My bike went missing, $600 gone.": "?40 USD, ?600 USD",
    "20 km before the finish I punctured. Ran 5 km before breakfast.": "?20 km, 5 km",
    "They will refund me $23.47. I hope to earn $412.37.": "x23.47 USD, x412.37 USD",
    "After all the talk about it over the winter I rode at last, for half an\nhour.": "0.5 hours",
    "9999999999999999999999999999 x $5, $10": f"{5 * 10**28} USD, 10 USD",
    "Paid Tom back $35. The shop paid back $20.": "35 USD, -20 USD",
    "Moved $500 to savings. Sam venmoed me $20 for pizza. Dropped $6 on tea.": "?500 USD, ?20 USD, 6 USD",
    "Oma hat mir 50 € geschenkt.": "?50 EUR",
    "Sold the chair for $45, shipping was $12. Sold one for $9 and one for $8.": "+45 USD, ?12 USD, +9 USD, +8 USD",
    "Ordered the $60 one, not the $110 one.": "60 USD, ?110 USD",
    "Wasn't cheap at $20. Shouldn't have spent $70 on it.": "?20 USD, 70 USD",
    "Saw a nice desk at the shop for $180.": "?180 USD",
    "- Gas $70 due Friday\n- Jeans $50 (returned)\n\n## Upcoming\n- Water $55": "?70 USD, ?50 USD, ?55 USD",
    "## Sold\n- Lamp $30": "+30 USD",
    "- Groceries $80\n  - meat $30\n- Budget $500\n  - paint $20": "80 USD, ?30 USD, x500 USD, 20 USD",
    "Paid $48.20 for 12 gallons at $4.02 a gallon.": "48.20 USD, x48.24 USD",
    "3 bags of mulch @ $12. Bought 12 large eggs @ $4.29.": "?12 USD, ?4.29 USD",
    "## Costs for the car we sold\n- Detailing $120": "?120 USD",
    "Item | Bought | Sold\n-|-|-\nJacket | $20 | $55": "20 USD, +55 USD",
    "Got my paycheck, $2,400. Payday drinks, £24.": "?2400 USD, 24 GBP",
    "We shouldn't have to spend $500 on a boiler.": "x500 USD",
    "Groceries $50 - market, gas $30, lunch $20.": "50 USD, 30 USD, 20 USD",
    "3 nights at $110, hotel bill $330.": "?330 USD, 330 USD",
    "Got the boots I wanted for $59.97.": "?59.97 USD",
    "-\xa0Paid Tom back $35.": "35 USD",
    "Spent 2k on the frame.": "?2000 XXX",
    "Sold 6 stools at $14.25 each.": "+85.50 USD",
    "On 3 May I bought 3 tubes for 5 EUR each.": "15 EUR",
    "- Run:\n  ```sh\n  echo $1\n```\n- Paid $12 for lunch.": "12 USD",
    "- ## Plans\n\t- nothing yet\n- Today\n\t- tea $4": "4 USD",
    "2 x 4.50 € brake pads": "9 EUR",
    "Paid a 200 EUR deposit on the 900 EUR bike.": "200 EUR, ?900 EUR",
    "The bike was stolen, 600 EUR gone.": "?600 EUR",
    "Tube 6 EUR x3": "18 EUR",
    "Paid 3 EUR on Monday, Tuesday and Friday.": "?3 EUR",
    "Paid 80 EUR, minus a 10 EUR voucher.": "80 EUR, ?-10 EUR",
    "The tubes were $5 each.": "?5 USD",
    "Got a $20 refund for the lights.": "-20 USD",
    "Returned the helmet and got $60 back.": "-60 USD",
    "I sold my old bike for $150 and bought a new one for $600.": "+150 USD, 600 USD",
    "The client paid me $400. I got $50 from a neighbour.": "+400 USD, +50 USD",
    "Kundin Meier hat 80 € bezahlt. Lunch with a client, paid $30.": "+80 EUR, 30 USD",
    "Did I pay $40 for it? Have I mentioned that the lamp cost $30?": "x40 USD, ?30 USD",
    'Jo said "I paid $15 for it".': "?15 USD",
    "We got the kettle, which was roughly $33.": "33 USD",
    "My budget is $500. I have a $400 budget.": "x500 USD, x400 USD",
    "The shop quoted $300 but I paid $250.": "x300 USD, 250 USD",
    "I want a saddle that costs $200. A wheel would cost 150 EUR.": "x200 USD, x150 EUR",
    "I didn't buy the $200 saddle.": "x200 USD",
    "The saddle was $200, so I didn't buy it.": "x200 USD",
    "Bought a pump for $30 but didn't buy the gauge.": "30 USD",
    "Ich habe den Sattel für 90 € nicht gekauft. Ich möchte ein Rad für 900 € kaufen.": "x90 EUR, x900 EUR",
    "Got the jacket for $80, down from $120.": "80 USD, x120 USD",
    "Is $300 too much? ~~Lock $9~~": "x300 USD, x9 USD",
    "## Wishlist\n- Saddle $90\n## Bought\n- Bell $5\n- [ ] lock 30 EUR": "x90 USD, 5 USD, x30 EUR",
    "Rent is 950 EUR a month. The helmet costs $80. It was $20-30.": "?950 EUR, ?80 USD, ?20 USD",
    "My brother paid $900 for his bike.": "?900 USD",
    "Paid 1,200 EUR for it.": "?1200 EUR",
    "Paid 1.200 € for it, and 38,50 € for a chain.": "1200 EUR, 38.50 EUR",
    "Glue $8, clamps $31, total $39.": "8 USD, 31 USD, x39 USD",
    "I spent $39 at the shop: glue $8 and clamps $31.": "x39 USD, 8 USD, 31 USD",
    "- Glue $8\n- Work $31\n- Subtotal $39\n- Tax $3\n\nTotal: $42": "8 USD, 31 USD, x39 USD, 3 USD, x42 USD",
    "- Glue $8\n- Work $31\n- Total $52": "8 USD, 31 USD, ?52 USD",
    "| Item | Qty | Price (EUR) |\n|-|-|-|\n| Tube | 2 | 6.50 |\n| **Total** | | 13 |": "13 EUR, x13 EUR",
    "Item | Budget | Paid\n---|---|---\nTyre | $50 | $45": "45 USD",
    "Rode 42 km in 1h30, then walked 500 m.": "42 km, 1 hours, 30 minutes, 500 m",
    "Ran a 5K race 3 days ago; it took half an hour.": "5 km, x3 days, 0.5 hours",
    "```\necho $1 costs $5\n```\nVersion 1.2.3, room 12, at 9:30.": "",
}


@pytest.mark.parametrize("text", CASES)
def test_what_is_counted(text):
    assert told(read(text)) == CASES[text]


@pytest.mark.parametrize(
    "text, locale, expected",
    [
        ("Paid $5 yesterday.", None, "2026-06-14"),
        ("Paid $5 on April 20th.", None, "2026-04-20"),
        ("Paid $5 on December 20th.", None, "2025-12-20"),
        ("Paid 2000 EUR last month.", None, "2026-05-01 to 2026-05-31"),
        ("Am 03.04. habe ich 5 € bezahlt.", None, "2026-04-03"),
        ("Paid $5 on 25/03.", None, "2026-03-25"),
        ("Paid $5 on 03/04.", None, "?2026-03-04"),
        ("Paid $5 on 03/04.", "en-GB", "2026-04-03"),
        ("Paid $5 on 03/04.", "en-US", "2026-03-04"),
        ("Paid $5 for a 3/4 pipe.", None, "2026-06-15"),
        ("## 2026-01-02\n- Coffee $3", None, "2026-01-02"),
        ("| Date | Cost |\n|-|-|\n| 2 Feb | $3 |", None, "2026-02-02"),
    ],
)
def test_dates_are_relative_to_the_note_and_never_guessed_in_silence(text, locale, expected):
    (found,) = read(text, locale)
    assert "?" * bool(found.doubt) + period_text(found.when.period) == expected


def test_the_locale_settles_numbers_and_bare_amounts():
    text = "Paid 1,200 EUR. Paid 40 for the lock. Paid $3."
    assert told(read(text, "en-AU")) == "1200 EUR, 40 AUD, 3 AUD"
    assert told(read(text, "de-DE")) == "?1200 EUR, 40 EUR, 3 USD"
    assert told(read("Paid 1.300 EUR. Ran 1.250 km.", "de-CH")) == "?1300 EUR, 1.25 km"
    assert told(read("Paid 1.300 EUR.", "de-DE")) == "1300 EUR"


def test_headers_counts_and_what_is_no_evidence():
    assert told(read("A helmet.", header="price: 60\ncurrency: EUR\nrating: 5\ndistance: 3 km")) == "60 EUR, 3 km"
    assert told(read("A helmet for €60.", header="price: 60 EUR")) == "60 EUR"
    assert told(read("Read 40 more pages and a 300-page novel.", counted=["pages"])) == "40 pages, 300 pages"
    assert told(read("Paid $5.", header="source: invented")) == ""
    assert told(read("Paid $5.", header="source: inferred")) == "?5 USD"
    assert (
        read("Paid $5.", header="date: 03/04/2026")[0].doubt and not read("Paid $5.", "de", "date: 03/04/2026")[0].doubt
    )


PIECES = [
    "paid ",
    "$",
    "€",
    " EUR",
    "1",
    "200",
    ",",
    ".",
    "'",
    "0",
    "k",
    " x ",
    " each",
    "|",
    "\n",
    "-",
    "|-|-|\n",
    " km",
    "h",
    "/",
    " on ",
    "*",
    "\\",
    "<br>",
    "total ",
    "two ",
    "٣",
    "²",
    " ",
    "a: ",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_whatever_is_extracted_passes_the_check_and_survives_its_table(text):
    document = Document.parse("n.md", text.encode())
    for mention in extract(document, Locale()):
        row = rows.row_of(mention, rows.SPENDING_ROWS, "")
        assert check.fault_of(row, document, Locale()) == ""
        line = rows.render(row)
        back = rows.parse(row.section, cells_of(line), 0, Locale())
        assert "\n" not in line and (back.quotation, back.seal) == (row.quotation, row.seal)
        assert isinstance(back.value, Decimal)


def test_a_return_in_another_clause_is_no_sure_refund():
    assert told(read("Returned the library books and had the brakes adjusted for 17.50 EUR.")) == "17.50 EUR"
    assert told(read("Returned the lamp, 30 EUR.")) == "-30 EUR"


def test_a_season_that_describes_a_thing_is_no_date():
    assert [each.when.is_stated for each in read("Bought winter tyres for 48 EUR.\n\nIn winter I paid 9 EUR.")] == [
        False,
        True,
    ]


def test_a_comparison_is_neither_an_amount_nor_a_date():
    run, more = read("Ran 10 km, 2 km more than last week.")
    assert more.left_out and not run.left_out and period_text(run.when.period) == "2026-06-15"


def test_a_count_may_follow_its_thing():
    assert told(read("- steps: 8200\n- Steps today: 9100", counted=["steps"])) == "8200 steps, 9100 steps"
    assert told(read("Got to page 120. Step one is done.", counted=["pages"])) == "?120 pages"
    assert told(read("- Page: 214\n- Pages left: 120", counted=["pages"])) == "?214 pages, ?120 pages"
    assert told(read("Next steps: 2 calls to make.", counted=["steps"])) == "?2 steps"


def released_key(sentence, nth):
    return id_from(hashlib.sha256(f"n money {sentence} {nth}".encode()).digest())


@pytest.mark.parametrize(
    "added", ["Pedals were 24.90", "A tenner for a tube", "It was 35 pounds", "Owed 2 billion euros", "2 Billion EUR"]
)
def test_an_amount_that_the_first_release_did_not_read_takes_no_stored_key(added):
    sentence = f"{added}, and I paid 15 EUR for the pump."
    first, paid = read(sentence)
    assert first.key != paid.key == released_key(sentence, 1)


@pytest.mark.parametrize("added", ["35 pounds", "a tenner"])
def test_nor_does_it_in_a_table(added):
    row = f"Service | {added} | £4"
    first, paid = read(f"What | Parts | Labour\n-|-|-\n{row}")
    assert first.key != paid.key == released_key(row, 1)


def test_an_amount_that_the_first_release_misread_keeps_its_key():
    sentence = "A $2bn deal, and I paid $4."
    assert [each.key for each in read(sentence)] == [released_key(sentence, 1), released_key(sentence, 2)]


def test_with_a_locale_a_bare_price_in_a_list_does_not_vanish():
    assert told(read("- lunch 12.50", "en-GB")) == "?12.50 GBP"
