"""A vault that a release wrote opens, whole, in every later one."""

import json
import os
import subprocess
import sys
from datetime import date
from decimal import Decimal

import pytest
from machines import clone, settle
from releases import COMMITS, RELEASED, answers, restore, unpack
from support import git, read, tree, write
from toolbox import some_uses

from memtool import Vault
from memtool.inbox.findings import fingerprint
from memtool.ledgers.rows import Row
from memtool.search.periods import Period


@pytest.fixture(params=COMMITS)
def release(request):
    return request.param


@pytest.fixture
def old(release, tmp_path):
    with restore(tmp_path / "old", release) as opened:
        yield opened


@pytest.fixture
def full(tmp_path):
    """The vault that has every kind of file."""
    with restore(tmp_path / "full", "0.2.0") as opened:
        yield opened


def test_it_opens_whole_and_unchanged(old, release):
    assert answers(old) == json.loads((RELEASED / release / "answers.json").read_text())
    assert [problem for problem in old.check().problems if problem.severity == "damage"] == []
    assert old.recall("Where is the spare key?").hits[0].path == "memories/key.md"
    assert git(old, "status", "--porcelain") == ""


def test_the_persons_decisions_hold(old):
    old.consolidate()
    counted = {row.path: row.value for row in old.ledger("bike").entries}
    assert counted["memories/bell.md"] == 8, "corrected by hand"
    assert "memories/saddle.md" not in counted, "deleted by hand"
    assert "memories/chain.md" in [row.path for row in old.ledger("bike").doubtful], "nobody has read it"
    assert (old.check().problems, read(old, "ledgers/bike.md").count("bike bell")) == ([], 2)
    assert "format: 2" in read(old, "memtool.yaml")
    assert not any("tea-1.md" in card.refs for card in old.findings().proposals), "rejected"


OLD_LEDGER = """
import sys
from pathlib import Path
from memtool import Vault
vault = Vault(Vault.init(sys.argv[1]).path)
(vault.path / "a.md").write_text(
    "Paid 15 EUR for a bike pump and 20 EUR for a bike lock.\\n\\nPaid 9 EUR for a bike bell.\\n\\n"
    "A bike stand costs 25 EUR.\\n\\nA bike rack costs 90 EUR.\\n\\n"
    "Paid 3 EUR for a bike flag.\\n\\nA bike bag costs 44 EUR."
)
vault.ledger_new("bike")
cards = {word: card.id for card in vault.inbox().proposals for word in ("stand", "rack") if word in card.evidence[0]}
vault.accept(cards["stand"])
vault.reject([cards["rack"]])
vault.consolidate()
ledger = vault.path / "ledgers/bike.md"
lines = [line.replace("| undated | 20 EUR |", "| undated | 21 EUR |") for line in ledger.read_text().splitlines(True)]
ledger.write_text("".join(line for line in lines if "bike bell" not in line))
"""


@pytest.mark.long
def test_answers_to_cards_and_edits_that_no_pass_has_seen_are_kept(release, tmp_path):
    source = {"PYTHONPATH": str(unpack(tmp_path / "source", release))}
    subprocess.run(
        [sys.executable, "-c", OLD_LEDGER, tmp_path / "v"], env=os.environ | source, cwd=tmp_path, check=True
    )
    with Vault(tmp_path / "v") as vault:
        for _ in range(2):
            ledger = vault.ledger("bike")
            assert sorted(row.value for row in ledger.entries) == [21, 25]
            assert sorted(row.value for row in ledger.left_out) == [9, 90]
            assert sorted(row.value for row in ledger.doubtful) == [3, 15, 44]
            vault.consolidate()
        assert (vault.check().problems, vault.inbox().proposals) == ([], [])


@pytest.mark.long
def test_it_can_be_undone_and_synced(old, remote, tmp_path):
    logs = old.sessions().sessions
    old.sync(remote)
    with clone(remote, tmp_path / "other") as other:
        assert tree(other.path) == tree(old.path)
        pump = other.remember("The pump is in the shed.")
        assert old.undo().paths == ["memories/key.md"]
        old.defuse("count_file", reason="a test")
        old.accept(next(card.id for card in old.inbox().proposals if "bins-1.md" in card.refs))
        settle(old, other)
        assert "blue tin" in read(other, "memories/key.md")
        assert "pump" in read(old, pump.path)
        other.rollback("early", reason="a test")
        settle(other, old)
    assert not (old.path / "memories/chain.md").exists()
    assert old.sessions().sessions == logs
    assert "zebra" not in git(old, "log", "-p"), "erased"


def test_its_checks_still_stop_calls(full):
    assert full.try_call(command="git push --force").verdict == "deny"
    assert full.try_call(edit="db/migrations/1.sql").verdict == "ask"
    assert full.try_call(read="config/.env").verdict == "deny"
    assert full.try_call(tool="mcp__keys__list").verdict == "deny"
    assert full.try_call(command="git push").verdict is None


def test_its_questions_revocations_and_withheld_notes_stand(full):
    assert full.eval().questions == 1
    assert full.ledger("garden").status == "revoked"
    assert list(full.status().withheld) == ["withheld.md"]


def test_its_open_proposals_can_be_decided(full):
    cards = {card.kind: card.id for card in full.inbox().proposals}
    for kind in ("conflict", "forget", "lesson"):
        full.accept(cards[kind])
    assert read(full, "trip.md") == "We leave on Tuesday.\n"
    assert not (full.path / "memories/till.md").exists()
    assert len(full.list(project="shop", date="2025-03-10").memories) == 2


def test_the_digests_that_vaults_hold_stay_the_same(vault, tmp_path):
    """Each hashes a `repr`, so renaming a class or a field would change it unnoticed."""
    day = Period(date(2026, 3, 14), date(2026, 3, 15))
    row = Row(
        section="Spending", period=day, value=Decimal("9.50"), unit="EUR", note="", quotation="", source="", key=""
    )
    assert row.seal == "bda1"
    assert fingerprint("k3x9q2mf", 7, ["a", ("b",)], {"append": "c", "tags": []}) == "bbb06ffd3f"
    vault.import_from(write(tmp_path, "notes/pond.md", "The pond is cleaned in April.\n").parent)
    assert vault.list().memories[0].id == "m2d6rxma"
    vault.record(some_uses(60))
    assert sorted(trace.id for trace in vault.traces().traces) == ["wz4yq997", "yh49ud5g", "zw9kvese"]
    assert 'read: "ff1e83a0db94"' in read(vault, "mnestome/traces.yaml").splitlines()
