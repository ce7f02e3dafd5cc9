"""What a call of the drafter costs, and what follows when it fails."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest
from hosts import eventually
from hypothesis import given
from hypothesis import strategies as st
from support import posix_only, refused

from memtool.machine.ancestors import process_numbered
from memtool.readings import consent, drafter, running, usage

pytestmark = posix_only


@pytest.fixture
def store(vault):
    return vault._store


def allow(store, command, **choices):
    consent.set_drafter(store, command, **choices)
    consent.allow_background(store)


def wait(store, time):
    later = store.clock() + time
    store.clock = lambda: later


def test_the_cap_is_on_a_days_unasked_calls(store, memtool, tmp_path):
    allow(store, f"echo x >> {tmp_path}/calls; echo {'y' * 40}", cap=200)
    drafter.ask(store, "i" * 40, "t " * 180)
    assert drafter.tokens_left(store) == 200
    drafter.ask(store, "i" * 40, "t " * 180, unasked=True)
    assert drafter.tokens_left(store) == 90
    drafter.ask(store, "i" * 40, "t " * 180, unasked=True)
    with refused("refused", "cap is reached"):
        drafter.ask(store, "Read.", "A note.", unasked=True)
    assert (tmp_path / "calls").read_text().count("x") == 3
    assert "220 of today's 200 used unasked, and 110 at your request" in memtool("status")
    wait(store, timedelta(days=1))
    assert drafter.may_read_unasked(store)
    assert drafter.tokens_left(store) == 200


def test_the_pause_grows_with_each_failure_and_ends_with_a_success(store, memtool):
    allow(store, "echo no credit >&2; exit 3")
    for minutes in (5, 20, 80, 320, 1280, 1440, 1440):
        with refused("refused", "status 3 (no credit)"):
            drafter.ask(store, "Read.", "A note.", unasked=True)
        wait(store, timedelta(minutes=minutes - 1))
        assert not drafter.may_read_unasked(store)
        wait(store, timedelta(minutes=1))
    usage.note_failure(store, "It answered in prose.")
    standing = memtool.json("status")["drafter"]
    assert "paused" in standing["stopped"]
    assert standing["failure"] == "It answered in prose."
    usage.end_pause(store)
    assert drafter.may_read_unasked(store)
    usage.note_failure(store, "And again.")
    assert usage.usage_of(store).paused_until == store.clock() + timedelta(minutes=5)


def test_a_reply_ends_the_pause_and_an_unusable_one_lengthens_the_next(store):
    allow(store, "echo Sorry.")
    usage.note_failure(store, "It answered in prose.")
    drafter.ask(store, "Read.", "A note.")
    assert drafter.may_read_unasked(store)
    usage.note_failure(store, "It answered in prose.")
    assert usage.usage_of(store).paused_until == store.clock() + timedelta(minutes=20)


def stubborn(tmp_path):
    """A drafter whose child ignores the gentle signal, and a function that gives that child while it lives."""
    number = tmp_path / "child"
    command = f"""sh -c 'trap "" TERM; echo $$ > {number}; exec sleep 60' & wait"""
    return command, lambda: number.exists() and number.read_text() and process_numbered(int(number.read_text()))


def test_a_time_out_ends_all_that_it_started(store, tmp_path):
    command, child = stubborn(tmp_path)
    allow(store, command, seconds=1)
    with refused("refused", "within 1 second", "--seconds"):
        drafter.ask(store, "Read.", "A note.")
    eventually(lambda: child() is None)


def test_killing_memtool_ends_the_drafter_and_the_call_counts(vault, store, tmp_path):
    command, child = stubborn(tmp_path)
    allow(store, command)
    call = "drafter.ask(Store(Path(sys.argv[1])), '', 't ' * 200, unasked=True)"
    imports = "import sys; from pathlib import Path; from memtool.readings import drafter"
    script = f"{imports}; from memtool.store.store import Store; {call}"
    with subprocess.Popen([sys.executable, "-c", script, vault.path]) as caller:
        eventually(child)
        caller.kill()
    eventually(lambda: child() is None)
    assert usage.usage_of(store).unasked == 100


def test_a_host_that_is_not_installed_is_named(store, monkeypatch, tmp_path):
    consent.set_drafter(store, "codex")
    with monkeypatch.context() as patch, refused("refused", "not on the PATH", "Install Codex"):
        patch.setenv("PATH", str(tmp_path))
        drafter.ask(store, "Read.", "A note.")


@given(st.lists(st.sampled_from(["@", "$", "\\", " ", '"', "/", "me", "45", "é", " \uff20wide "])).map("".join))
def test_a_quotation_in_json_has_its_signs_back(text):
    sent = running._defused(text)
    assert " @" not in f" {sent}"
    assert "$me" not in sent
    for escapes in (False, True):
        assert json.loads(running._restored(json.dumps(sent, ensure_ascii=escapes), text)) == text


def test_an_amount_and_an_address_are_sent_as_they_are():
    assert running._defused("$45.50 to me@example.org") == "$45.50 to me@example.org"
