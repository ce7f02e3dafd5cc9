"""What the person types into a ledger's file."""

import pytest
from support import read, refused
from test_ledgers import LEDGER, change, note, row_with, sums


@pytest.fixture
def bike(rough):
    note(rough, "a", "New chain for the bike, 160 EUR.")
    note(rough, "b", "A bike bell, 9 EUR.")
    note(rough, "c", "A bike lock, $20.")
    rough.ledger_new("bike")
    return rough


def test_every_command_agrees_while_a_row_cannot_be_read(bike, memtool):
    change(bike, row_with(bike, "bike bell"), "| soon | about ten | | my remark | | |\n")
    change(bike, "| 160 EUR | 160 EUR |", "| 150 | 160 EUR |")
    listed = bike.ledgers()
    assert sums(listed.ledgers[0]) == sums(bike.ledger("bike")) == {"EUR": "150", "USD": "20"}
    assert bike.consolidate().totals["bike"] == listed.ledgers[0].totals
    assert "cannot be read" in listed.missing[0] and "cannot be read" in memtool("ledger", "list")


def test_a_row_of_the_persons_own_keeps_its_currency_and_takes_new_words(bike):
    bell = row_with(bike, "bike bell")
    change(bike, bell, bell + "| 2026-01-05 | 40 EUR | | a pump |\n")
    bike.consolidate()
    change(bike, "| 40 EUR | 40 EUR | a pump |", "| 40 EUR | 40 EUR | a floor pump |")
    bike.consolidate()
    change(bike, "| 40 EUR | 40 EUR | a floor pump |", "| 30 | 40 EUR | a floor pump |")
    bike.consolidate()
    assert sums(bike.ledger("bike")) == {"EUR": "199", "USD": "20"} and read(bike, LEDGER).count("a floor pump") == 2


def test_words_typed_into_a_quotation_are_kept_as_a_remark(bike):
    for typed in ("(ask Jo for half)", "brass"):
        change(bike, "A bike bell, 9 EUR.", f"A bike bell, 9 EUR. {typed}")
        assert "goes under Remarks" in bike.consolidate().missing[0]
    remarks = read(bike, LEDGER).partition("## Remarks")[2]
    assert ": (ask Jo for half)\n" in remarks and ": brass\n" in remarks and "bell" not in remarks
    assert bike.check().problems == [] and bike.consolidate().updated == []


def test_a_topic_is_not_declared_twice_in_other_forms(bike):
    for topic in ("bikes", "the bike"):
        with refused("refused", "already"):
            bike.ledger_new(topic)
    assert sums(bike.ledger_new("bike bell")) == {"EUR": "9"}
