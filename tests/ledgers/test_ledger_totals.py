"""The total that notes come to, and what stands beside it as doubtful. All of it is invented."""

from datetime import date, timedelta

import pytest
from test_ledgers import note, sums

from memtool.ledgers.extraction import extract
from memtool.ledgers.topics import topic_of
from memtool.ledgers.totals import reckon
from memtool.store.documents import Document
from memtool.text.locales import Locale


def counted(text):
    """The values that count, then the doubtful ones with `?`. `>>` starts the next day's note, `&&` the same day's."""
    mentions = []
    for days, part in enumerate(text.split(" >> ")):
        for n, body in enumerate(part.split(" && ")):
            header = f"---\ndate: {date(2026, 6, 10) + timedelta(days)}\n---\n"
            mentions += extract(Document.parse(f"{days}{n}.md", f"{header}{body}\n".encode()), Locale())
    found = reckon(mentions, set(), topic_of("bike"))
    return " ".join(f"{'?' * bool(m.doubt)}{m.value.normalize():f}" for m in [*found.entries, *found.doubtful])


PLAIN = {
    "I bought a pannier for $74 and a stand for $19.": "74 19",
    "I bought a pannier for $54, a stand for $36 and a bell for $18.": "54 36 18",
    "Paid $900 for the frame, shipping included, and $50 for pedals.": "900 50",
    "Bought 3 books at $30 total.": "30",
    "Which rack fits my bike, which cost $500?": "500",
    "Oil change $40\nWipers $15": "40 15",
    "Hotel 200 EUR including breakfast plus 30 EUR parking.": "200 30",
    "Paid $90 for the tent. Bought odds and ends, including a $12 torch.": "90 12",
    "Bought 2 tubes at $5 each and a pump for $10.": "10 10",
    "Paid $25 for the taxi and returned home.": "25",
    'Bought a 27" monitor for $300 and a 24" one for $200.': "300 200",
    "Paid $40 for the lock, was that too much?": "40",
    "Lunch $15\nCoffee $5\nTaxi $10": "15 5 10",
    "Room 12, paid 80 EUR.": "80",
    "Bought an iPhone 15 Pro at $999.": "999",
}
TIMES = {
    "Groceries 45 EUR after work. Bought a pump for $30 later that day.": "45 30",
    "Ran 5 km after work. Practised piano for 2 hours before dinner.": "5 2",
    "Two hours after the race I was home, 15 minutes late. I have $20 left. It is 3 km away.": "?2",
    "Arrived 2 hours before the start.": "?2",
    "Signed up for the 21 km run.": "?21",
}
WHOLES = {
    "Hecke 200,00 €\nEntsorgung 50,00 €\nNetto 250,00 €\nMwSt 19% 47,50 €\nBrutto 297,50 €": "200 50 47.5",
    "Net $100\nVAT $20\nGross $120": "100 20",
    "Kette 30,00 €\nÖl 5,70 €\nSumme 35,70 €\ninkl. 19% MwSt 5,70 €": "30 5.7",
    "Strap $18.00\nTotal $18.00\nCash $20.00\nChange $2.00": "18",
    "Brot 3,20 €\nMilch 1,30 €\nSumme 4,50 €\nKarte 4,50 €": "3.2 1.3",
    "Hotel cost 450 EUR. I paid a 100 EUR deposit and the remaining 350 EUR on arrival.": "450",
    "The sofa was 900 EUR. Paid 200 EUR up front.": "900 ?200",
    "Bought tyres for $80, including $12 shipping.": "80",
    "Paid $80 for the service, $30 of which was parts.": "80",
    "Inspektion für 140 € bezahlt, davon 60 € Material.": "140",
    "The service cost $80. Labour was $50 and parts were $30.": "50 30 ?80",
    "Dinner came to $120, split four ways, my share was $30.": "30",
    "The cabin was $300. My half was $150.": "150",
    "We split the $90 taxi fare.": "?90",
    "Bought a light for $40 with a $10 coupon, so I paid $30.": "30 ?40",
    "Paid 200 EUR (about $218) for the hotel. Walked 5 km (3.1 miles).": "200 5",
    "Paid 90 CHF for the pass, umgerechnet 95 €.": "90",
    "Fuel: 40 litres at 1.80 EUR, 72 EUR.": "72",
    "Paid a $100 deposit for the hotel. >> The hotel cost $450.": "450 ?100",
    "Hotel, $450. >> Paid a $100 deposit for the hotel. >> Paid the remaining $350 for the hotel.": "450 ?100 ?350",
    "Paid $120 for the dentist, $80 of which was reimbursed.": "120 ?80",
    "Bought shoes for $80 (was $120).": "80",
    "Paid $100 of the $450 fee.": "100",
}
REVERSALS = {
    "Lampe für 30 € gekauft. >> Lampe zurückgeschickt, 30 € wiederbekommen.": "30 -30",
    "Lamp, paid $30. >> Sent the lamp back and got my $30 back.": "30 -30",
    "Paid $45 for the lock. >> Correction: the lock was $54, not $45.": "54 ?45",
    "Paid $45 for the lock. Paid $9 for a bell. >> Actually the lock was $54.": "9 54 ?45",
    "Ordered a saddle for $55. >> Cancelled the saddle order, they never charged me the $55.": "?55",
    "Coffee, $4. >> Didn't buy the $4 coffee today.": "4",
    "Bought a jacket for $70 but sent it back. Bought a cap for $9. Returned it the next day.": "?70 ?9",
    "Lunch $12, covered by work. Bought chocolate for $3 and covered it up.": "3 ?12",
    "Got charged $60 twice by mistake. Lent Tom $20.": "?60 ?20",
}
REPEATS = {
    "Bus to work $2.50.\nBus home $2.50.": "2.5 2.5",
    "Coffee 3.50 EUR in the morning.\nCoffee 3.50 EUR after lunch.": "3.5 3.5",
    "Taxi to the airport $30. && Taxi home from the airport $30.": "30 ?30",
    "Bought running shoes for $129.99. && The new shoes set me back about $130.": "129.99 ?130",
    "Dentist invoice arrived: 240 EUR. >> Paid the dentist invoice, 240 EUR.": "240 ?240",
    "Paid the water bill, 40 EUR. >> Paid the water bill, 40 EUR.": "40 40",
    "Ran 5.2 km. >> Ran about 5 km.": "5.2 5",
}
NUMBERS = {
    "Spent two hundred and fifty dollars, then a thousand and ten euros.": "250 1010",
    "Spent two thousand five hundred dollars. Practised two and a half hours.": "2500 2.5",
    "Spent a few hundred dollars.": "?100",
    "Hotel: 3 nights at 110 EUR. 4 Karten zu 12 € gekauft.": "330 48",
    "Bought size 42 shoes at $80.": "?80",
    "Ran 6 x 400 m.": "2400",
    "Helm statt 89 € nur 59 € bezahlt.": "59",
    "12 Euro 50 bezahlt. Paid 3 dollars and 20 cents.": "12.5 3.2",
    "Garden centre: soil 12, seeds 4, hose 25 EUR": "25 ?12 ?4",
    "Ran a 5k. Walked 10k steps.": "5",
    "Piano from 18:00 to 19:30. Choir 6:00-7:15 pm. The shop is open 9:00 to 17:00.": "90 75 ?480",
}
TABLES = {
    "Item|Cost|Status\n-|-|-\nRose|$30|paid\nShed|$900|maybe next year\nHose|$20|returned\nPond|$70|ask Jo": "30 ?70",
    "Ding|Preis|Bezahlt?\n-|-|-\nRose|30 €|✓\nZaun|90 €|nein": "30",
    "Item|Cost|Status\n-|-|-\nHose|$20|paid\nHose|$20|refunded": "?20",
    "Date|Text|Amount\n-|-|-\n2026-06-01|Aldi|-30.00 EUR\n2026-06-03|Lidl|-20.00 EUR": "30 20",
    "Item|Amount\n-|-\nAldi|30.00 EUR\nLidl|-20.00 EUR": "30 ?-20",
}
CASES = PLAIN | TIMES | WHOLES | REVERSALS | REPEATS | NUMBERS | TABLES


@pytest.mark.parametrize("text", CASES)
def test_what_counts_and_what_is_doubtful(text):
    assert counted(text) == CASES[text]


@pytest.mark.long
def test_what_a_prompt_quotes_pastes_or_asks_is_not_counted(rough, host):
    for prompt in (
        'Add a unit test for the sentence "I bought a bike for 500 EUR".',
        "Why does `paid 77 EUR for the bike` not match?",
        "Translate this:\n\nHi! I bought a bike trailer for 210 EUR.",
        "I paid 8 EUR for a bike bell. Here is my brother's mail:\n\nI bought a bike rack for 95 EUR.",
        "Did I really pay 40 EUR for the bike lock?",
        "Here's what I bought:\n- bike pump, 21 EUR",
    ):
        host.prompt(prompt)
    made = rough.ledger_new("bike")
    assert (sums(made), [each.value for each in made.doubtful]) == ({"EUR": "29"}, [210, 95])


@pytest.mark.parametrize(
    "topic, text, total, doubtful",
    [
        ("hours spent running", "Went running for 45 minutes, then slept 8 hours.", ["0.75"], [8]),
        ("km run", "Drove 30 km to the forest and ran 8 km. Ran 2 km at noon and 3 km at dusk.", ["13"], [30]),
        ("how many pages", "Read 40 pages of a 600-page novel.", ["40"], []),
        ("bike", "Rode my bike to the dentist and paid $150 for a filling. Bike lamp, $9.", ["9"], [150]),
        ("coffee", "Bought a coffee table for $140. Coffee beans, $11.", ["11"], [140]),
        ("coffee", "Spent $100 at the market, including $12 for coffee.", ["12"], [100]),
        ("freelance income", "Freelance client Acme paid $800, and I invoiced another $500.", ["800"], [500]),
    ],
)
def test_a_topics_word_does_not_draw_in_the_rest_of_its_sentence(rough, topic, text, total, doubtful):
    note(rough, "a", text)
    made = rough.ledger_new(topic)
    assert (list(sums(made).values()), [each.value for each in made.doubtful]) == (total, doubtful)
    assert made.status == "checked"
