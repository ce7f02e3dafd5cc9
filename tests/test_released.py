"""The two promises: programs keep working, and vaults keep opening."""

import json
from datetime import date
from decimal import Decimal

import interface
import pytest
from machines import clone, settle
from releases import RELEASED, answers, restore
from support import git, read, tree, write
from toolbox import some_uses

from memtool.inbox.findings import fingerprint
from memtool.ledgers import cursors
from memtool.ledgers.book import Book
from memtool.ledgers.rows import Row
from memtool.search.periods import Period


@pytest.fixture
def old(tmp_path):
    with restore(tmp_path / "old") as opened:
        yield opened


def test_nothing_of_the_released_interface_has_gone(old, shop):
    released = set((RELEASED / "interface.txt").read_text().splitlines())
    assert len(released) > 1000 and sorted(released - set(interface.facts(old, shop))) == []


def test_a_released_vault_opens_whole_and_unchanged(old):
    assert answers(old) == json.loads((RELEASED / "answers.json").read_text())
    assert old.check().problems == [] and old.recall("Where is the spare key?").hits[0].path == "memories/key.md"
    ledger = read(old, "ledgers/bike.md")
    assert old.consolidate().updated == [] and read(old, "ledgers/bike.md") == ledger
    assert git(old, "status", "--porcelain") == ""


def test_a_released_vault_can_be_undone_and_synced(old, remote, tmp_path):
    old.sync(remote)
    with clone(remote, tmp_path / "other") as other:
        assert tree(other.path) == tree(old.path)
        other.remember("Bought a bike pump for 20 EUR.", date="2026-04-01")
        assert old.undo().paths == ["memories/key.md"]
        old.defuse("count_file", reason="a test")
        old.accept(old.inbox().proposals[0].id)
        settle(old, other)
        assert "blue tin" in read(other, "memories/key.md") and other.ledger("bike").totals["EUR"] == Decimal("66.50")
        other.rollback("early", reason="a test")
        settle(other, old)
    assert old.list().total == 5 and old.sessions().sessions and "zebra" not in git(old, "log", "-p")


def test_the_digests_that_vaults_hold_stay_the_same(old, vault, tmp_path, monkeypatch):
    """Each hashes a `repr`, so renaming a class or a field would change it unnoticed."""
    day = Period(date(2026, 3, 14), date(2026, 3, 15))
    row = Row(
        section="Spending", period=day, value=Decimal("9.50"), unit="EUR", note="", quotation="", source="", key=""
    )
    catalog = old._index.catalog()
    # It rises on purpose when extraction changes. All else in a cursor must stay.
    monkeypatch.setattr(cursors, "_READER", 3)
    vault.import_from(write(tmp_path, "notes/pond.md", "The pond is cleaned in April.\n").parent)
    write(vault, "memtool.yaml", "format: 1\nlocale: de-CH\nrules:\n  - {folder: Old, ignore: true}\n")
    vault.record(some_uses(60))
    found = {
        "a row's seal": row.seal,
        "a topic": Book(old._store.read("ledgers/bike.md"), catalog.settings.locale).definition,
        "a cursor": cursors.proof(vault._index.catalog()),
        "evidence": fingerprint("k3x9q2mf", 7, ["a", ("b",)], {"append": "c", "tags": []}),
        "an imported id": vault.list().memories[0].id,
        "new traces": sorted(each.id for each in vault.traces().traces),
        "what traces read": [line for line in read(vault, "mnestome/traces.yaml").split("\n") if line[:5] == "read:"],
    }
    assert found == {
        "a row's seal": "bda1",
        "a topic": "48424940",
        "a cursor": "7b462d97",
        "evidence": "bbb06ffd3f",
        "an imported id": "m2d6rxma",
        "new traces": ["wz4yq997", "yh49ud5g", "zw9kvese"],
        "what traces read": ['read: "ff1e83a0db94"'],
    }
