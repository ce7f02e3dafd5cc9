"""A replay of what a large model once said of the invented vaults. No model runs here."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import posix_only

BENCH = Path(__file__).parents[2] / "bench/changed_facts.py"


@posix_only
@pytest.mark.long
@pytest.mark.parametrize("options", [["--vault", "six"], ["--vault", "eight"], ["--vault", "eight", "--crowded"]])
def test_the_kept_replies_still_give_the_present(options):
    """The bars lie a little under the recorded figures, since embeddings round differently on each processor."""
    done = subprocess.run([sys.executable, BENCH, *options], capture_output=True, text=True, timeout=600)
    assert "(a replay)" in done.stdout, done.stdout + done.stderr
    assert "left 0 sources" in done.stdout, done.stdout + done.stderr
    shares = {what: int(share) for what, share in re.findall(r"(?m)^.{7}(.*): \d+ of \d+ = (\d+)%", done.stdout)}
    assert shares["changed: present in the first fact"] >= 86
    assert shares["changed: among the facts"] >= 92
    assert shares["unchanged: shown as replaced"] <= 3
    assert shares["update cards that are right"] >= 90
    assert "holds  0 calls" in done.stdout


@posix_only
@pytest.mark.long
def test_the_kept_replies_still_give_the_totals(monkeypatch):
    # The household's notes go on past the tests' day, and a date without a year is never taken to lie ahead.
    monkeypatch.delenv("MEMTOOL_NOW")
    command = [sys.executable, BENCH.with_name("ledger_totals.py"), "--only", "six"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "'exact totals': 10" in done.stdout
