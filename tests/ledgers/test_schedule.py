import os
import shutil
import subprocess
import sys
import time
from datetime import datetime, timedelta

import pytest
from hosts import eventually
from support import NOW, posix_only, read, write
from watchers import watching

from memtool import Vault, schedule
from memtool.machine import idle

pytestmark = posix_only


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a stand-in for a probe's program on the path."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda name, script: write(tmp_path, f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)


@pytest.fixture
def away(program, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":stand-in")

    def for_minutes(minutes):
        program("xprintidle", f"echo {minutes * 60_000}")
        program("ioreg", f"echo '\"HIDIdleTime\" = {minutes * 60 * 10**9}'")

    return for_minutes


def test_each_probe_reads_its_own_unit(program, monkeypatch):
    program("ioreg", """echo '  | "HIDIdleTime" = 4200000000'""")
    program("gdbus", "echo '(uint64 4200,)'")
    program("xprintidle", "echo 4200")
    assert idle.macos() == 4.2
    assert idle.gnome() is idle.x11() is idle.logind() is None
    for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_SESSION_ID"):
        monkeypatch.setenv(name, "2")
    assert idle.gnome() == idle.x11() == 4.2
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    assert idle.x11() is None
    since = int((time.time() - 600) * 1e6)
    for hint, micros, expected in (("yes", since, pytest.approx(600, abs=60)), ("no", since, 0), ("no", 0, None)):
        program("loginctl", f"echo IdleHint={hint}; echo IdleSinceHint={micros}")
        assert idle.logind() == expected
    for script in ("echo '(uint64 9,)'; exit 1", "echo nonsense"):
        program("gdbus", script)
        assert idle.gnome() is None
    assert (idle.between_ticks(2**32 - 1000, 1000), idle.between_ticks(1001, 1000)) == (2, None)


@pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "xprintidle", "xdotool"))), reason="needs Xvfb, xprintidle and xdotool"
)
def test_the_x11_probe_on_a_real_server(monkeypatch):
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE
    ) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            eventually(lambda: idle.x11() > 1.5)
            before = idle.x11()
            subprocess.run(["xdotool", "mousemove", "10", "10"], check=True)
            assert idle.x11() < before
        finally:
            server.terminate()
    assert idle.x11() is None


def test_the_four_questions_and_which_said_no(vault, away, program, host, memtool):
    def ask(hours=0):
        def clock():
            return datetime.fromisoformat(NOW) + timedelta(hours=hours)

        with Vault(vault.path, clock=clock) as later:
            assert later.consolidate(if_due=True).ran == (later.status().consolidation.question is None)
            return later.status().consolidation.question

    for name in ("xprintidle", "ioreg"):
        program(name, "exit 1")
    assert ask() == "idle"
    assert "count as present" in memtool("status")
    away(9)
    assert ask() == "idle"
    away(11)
    with vault._store.locked(name="consolidate.lock"):
        assert ask() == "running"
        write(vault, "memtool.yaml", "format: 1\nconsolidation: off\n")
        assert ask() == "on"
    write(vault, "memtool.yaml", "format: 1\nconsolidation: {hours_between: 12}\n")
    host.prompt("I am here, over SSH.")
    assert [ask(), ask(1), ask(12.9), ask(13)] == ["idle", None, "interval", None]


def test_the_day_counts_from_the_end_and_a_pass_yields(vault, away, monkeypatch):
    write(vault, "a.md", "A bike bell, 9 EUR. #bike")
    vault.ledger_new("bike", tags=["bike"])
    away(11)
    for n in range(4):
        write(vault, f"{n}.md", f"A bike part, {n + 1} EUR. #bike")
    times = [datetime.fromisoformat(NOW)]
    with Vault(vault.path, clock=lambda: times[-1]) as timed:
        real = schedule.passes.consolidate
        with monkeypatch.context() as patched:
            patched.setattr(
                schedule.passes,
                "consolidate",
                lambda *given: times.append(times[-1] + timedelta(hours=8)) or real(*given),
            )
            assert timed.consolidate(if_due=True).updated == []
        write(vault, "4.md", "A bike flag, 5 EUR. #bike")
        times.append(times[0] + timedelta(hours=31))
        assert not timed.consolidate(if_due=True).ran
        times.append(times[0] + timedelta(hours=32))
        with monkeypatch.context() as patched:
            patched.setattr(schedule, "_LOOK_UP_SECONDS", 0)
            patched.setattr(schedule.passes, "consolidate", lambda *given: away(0) or real(*given))
            assert "gave way" in timed.consolidate(if_due=True).missing[0]
        away(11)
        assert timed.consolidate(if_due=True).ledgers[0].totals["EUR"] == 24


@pytest.mark.skipif(sys.platform == "darwin", reason="this Mac's own idle time would decide")
def test_the_watcher_follows_edits_at_once_and_new_notes_when_the_person_is_away(vault, away, monkeypatch):
    monkeypatch.delenv("MEMTOOL_WATCH")
    write(vault, "memtool.yaml", "format: 1\nconsolidation: {ask_every_minutes: 0.01, new_notes: 1}\n")
    write(vault, "a.md", "A bike bell, 9 EUR. #bike")
    vault.ledger_new("bike", tags=["bike"])
    away(0)
    with watching(vault, "--settle-seconds", "0"):
        write(vault, "a.md", "A bike bell, 8 EUR. #bike")
        eventually(lambda: "| all | 8 EUR" in read(vault, "ledgers/bike.md"))
        write(vault, "b.md", "A bike flag, 5 EUR. #bike")
        found = eventually(lambda: watcher_recall(vault))
        assert found.ledgers[0].totals["EUR"] == 13
        assert "flag" not in read(vault, "ledgers/bike.md")
        away(11)
        eventually(lambda: "| all | 13 EUR" in read(vault, "ledgers/bike.md"))


def watcher_recall(vault):
    from memtool.search.results import Recalled
    from memtool.watch import client

    request = {"do": "recall", "reader": {}, "question": "bike total", "limit": 1}
    found = client.ask(str(vault.path / ".git/memtool"), request, 60)
    return found and Recalled.from_data(found)
