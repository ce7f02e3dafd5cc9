"""What the person types into a ledger's file."""

import pytest
from support import read, refused, write
from totals import LEDGER, change, declared, note, row_with, served, sums


@pytest.fixture
def bike(rough):
    note(rough, "a", "New chain for the bike, 160 EUR.")
    note(rough, "b", "A bike bell, 9 EUR.")
    note(rough, "c", "A bike lock, $20.")
    declared(rough, "bike")
    return rough


def test_every_command_agrees_while_a_row_cannot_be_read(bike, memtool):
    change(bike, row_with(bike, "bike bell"), "| soon | about ten | | my remark | | |\n")
    change(bike, "| 160 EUR | 160 EUR |", "| 150 | 160 EUR |")
    listed = bike.ledgers()
    assert sums(listed.ledgers[0]) == sums(bike.ledger("bike")) == {"EUR": "150", "USD": "20"}
    assert bike.consolidate().ledgers[0].totals == listed.ledgers[0].totals
    assert "cannot be read" in listed.missing[0]
    assert "cannot be read" in memtool("ledger", "list")


def test_a_row_of_the_persons_own_keeps_its_currency_and_takes_new_words(bike):
    bell = row_with(bike, "bike bell")
    change(bike, bell, bell + "| 2026-01-05 | 40 EUR | | a pump |\n")
    bike.consolidate()
    change(bike, "| 40 EUR | 40 EUR | a pump |", "| 40 EUR | 40 EUR | a floor pump |")
    bike.consolidate()
    change(bike, "| 40 EUR | 40 EUR | a floor pump |", "| 30 | 40 EUR | a floor pump |")
    bike.consolidate()
    assert sums(bike.ledger("bike")) == {"EUR": "199", "USD": "20"}
    assert read(bike, LEDGER).count("a floor pump") == 2


def test_words_typed_into_a_quotation_are_kept_as_a_remark(bike):
    for typed in ("(ask Jo for half)", "brass"):
        change(bike, "A bike bell, 9 EUR.", f"A bike bell, 9 EUR. {typed}")
        assert "goes under Remarks" in bike.consolidate().missing[0]
    remarks = read(bike, LEDGER).partition("## Remarks")[2]
    assert ": (ask Jo for half)\n" in remarks
    assert ": brass\n" in remarks
    assert "bell" not in remarks
    assert bike.check().problems == []
    assert bike.consolidate().updated == []


def test_a_topic_is_not_declared_twice_in_other_forms(bike):
    for topic in ("bikes", "the bike"):
        with refused("refused", "already"):
            bike.ledger_new(topic)
    assert bike.ledger_new("bike bell").path == "ledgers/bike-bell.md"


def test_hand_edits_become_decisions_and_other_text_stays(bike):
    note(bike, "e", "A bike stand costs 25 EUR.")
    bike.consolidate()
    stand = row_with(bike, "stand costs")
    change(bike, stand, "")
    change(bike, row_with(bike, "bike bell"), stand + "| 2026-01-05 | €4,50 | | a patch kit |\n")
    change(bike, "| 2026-03-14 | 160 EUR |", "| 2026-03-15 | 150 |")
    change(bike, "## Income\n", "My own remark.\n\n## Income\n")
    write(bike, LEDGER, read(bike, LEDGER).replace("\n", "\r\n"))
    assert served(bike) == [{"EUR": "179.50", "USD": "20"}]
    for _ in range(2):
        bike.consolidate()
        assert "| Spending | all | 179.50 EUR |\r\n" in read(bike, LEDGER)
        assert "My own remark.\r\n" in read(bike, LEDGER)
    assert bike.check().problems == []
    change(bike, row_with(bike, "| Left out | A bike bell"), "")
    change(bike, row_with(bike, "a patch kit"), "")
    bike.consolidate()
    assert served(bike) == [{"EUR": "184", "USD": "20"}]
    assert bike.check().problems == []


def test_a_tick_takes_the_place_of_an_earlier_hand_edit(bike):
    change(bike, row_with(bike, "bike bell"), "")
    (bell,) = (line for line in bike.ledger_checklist("bike") if "bell" in line.text)
    assert (bell.verdict, bell.by) == ("leave", "person")
    assert sums(bike.ledger_check("bike", {bell.key: "count"}))["EUR"] == "169"


def test_decisions_and_verdicts_follow_a_renamed_note_and_lapse_with_their_sentence(bike):
    change(bike, "| 160 EUR | 160 EUR |", "| 150 EUR | 160 EUR |")
    bike.consolidate()
    (bike.path / "memories").rename(bike.path / "old")
    (bike.path / "old/b.md").rename(bike.path / "old/bell.md")
    for _ in range(2):
        assert served(bike) == [{"EUR": "159", "USD": "20"}]
        bike.consolidate()
    write(bike, "old/bell.md", "A bike bell, 90 EUR.")
    assert (sums(bike.ledger("bike"))["EUR"], bike.ledger("bike").unchecked) == ("150", {"EUR": 90})


def test_a_row_keeps_its_verdict_when_others_come_before_it(bike):
    note(bike, "b", "A horn, 5 EUR. A bike bell, 9 EUR.")
    assert sums(bike.ledger("bike"))["EUR"] == "169"


def test_rows_that_are_typed_twice_or_copied_all_count_and_a_struck_one_does_not(bike):
    bell = row_with(bike, "bike bell")
    change(bike, bell, bell.replace("03-14", "05-02") + bell + 2 * "| 2026-05-01 | 15 EUR |\n")
    change(bike, "| 2026-03-14 | 160 EUR |", "| 2026-03-14 | ~~160 EUR~~ |")
    for _ in range(2):
        assert sorted(entry.value for entry in bike.ledger("bike").entries) == [9, 9, 15, 15, 20]
        bike.consolidate()
    assert bike.check().problems == []
