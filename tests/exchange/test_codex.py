"""What Codex keeps besides plain rollouts. All data is invented."""

import random
import zipfile

import pytest
from exports import WHEN, codex_rollout, lines
from logged import turns_in
from support import refused, write

from memtool.exchange.origins import zstd
from memtool.hosts.known import HOSTS

THREAD = "0" * 8 + "-0000-4000-8000-" + "0" * 12
FIRST = f"sessions/2025/03/14/rollout-2025-03-14T10-00-00-{THREAD}.jsonl"
AFTER_A_REWIND = f"sessions/2025/03/14/rollout-2025-03-14T10-05-00-{THREAD}_{THREAD}.jsonl"


@pytest.fixture
def codex_home(home):
    return home / ".codex"


def meta(**more):
    return {"type": "session_meta", "payload": {"id": THREAD, "cwd": "/srv/shop", **more}}


def prompt(text, ordinal=1):
    message = {"type": "message", "role": "user", "content": text}
    return {"timestamp": WHEN, "type": "response_item", "ordinal": ordinal, "payload": message}


def compressed(folder, name, text):
    place = write(folder, f"{name}.zst", "")
    place.write_bytes(zstd.compress(text.encode()))
    return place


@pytest.mark.parametrize("given", ["file", "folder", "zip"])
def test_a_compressed_rollout_is_the_same_session_as_the_plain_one(vault, codex_home, tmp_path, given):
    packed = compressed(codex_home, FIRST, codex_rollout("/srv/shop"))
    with zipfile.ZipFile(tmp_path / "codex.zip", "w") as archive:
        archive.write(packed, f"{FIRST}.zst")
    done = vault.import_from({"file": packed, "folder": codex_home, "zip": tmp_path / "codex.zip"}[given])
    assert (done.sessions, done.turns, done.missing) == (1, 3, [])
    assert vault.import_from(write(tmp_path, FIRST, codex_rollout("/srv/shop"))).sessions == 0


def test_a_rewind_reaches_into_a_compressed_file(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First."), prompt("Never mind.", 2)))
    write(codex_home, AFTER_A_REWIND, lines(meta(history_base={"end_ordinal_exclusive": 2}), prompt("Last.", 3)))
    vault.import_from(codex_home)
    assert [text for _, text in turns_in(vault)] == ["First.", "Last."]


def test_the_plain_rollout_goes_before_its_compressed_copy(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First.")))
    write(codex_home, FIRST, lines(meta(), prompt("First."), prompt("Last.", 2)))
    assert "a compressed copy" in str(vault.import_from(codex_home).skipped)
    assert [text for _, text in turns_in(vault)] == ["First.", "Last."]


def test_of_a_compressed_rollout_that_is_cut_short_the_whole_records_are_taken(vault, codex_home):
    filler = {"type": "event_msg", "payload": {"noise": random.Random(0).randbytes(300_000).hex()}}
    packed = compressed(codex_home, FIRST, lines(meta(), prompt("First."), filler, prompt("Last.", 2)))
    packed.write_bytes(packed.read_bytes()[:-1000])
    (missing,) = vault.import_from(codex_home).missing
    assert f"{FIRST}.zst: its compressed data is damaged or cut short" in missing
    assert [text for _, text in turns_in(vault)] == ["First."]


def test_a_file_that_only_seems_compressed_is_named(vault, codex_home):
    write(codex_home, f"{FIRST}.zst", lines(meta(), prompt("First.")))
    with refused("refused", "jsonl.zst: its compressed data is damaged"):
        vault.import_from(codex_home)


def test_unpacking_stops_at_an_absurd_size(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First.")) + (" " * 2**20 + "\n") * 20 + lines(prompt("Last.")))
    assert "over 200 times its size" in vault.import_from(codex_home).missing[0]
    assert [text for _, text in turns_in(vault)] == ["First."]


def test_each_past_session_counts_once_in_whatever_form(codex_home):
    others = ["sessions/2025/01/01/rollout-a.jsonl.zst", "archived_sessions/rollout-b.jsonl.zst"]
    for name in (FIRST, f"{FIRST}.zst", AFTER_A_REWIND, *others, "sessions/rollout-c.jsonl.zst.tmp", "history.jsonl"):
        write(codex_home, name, "")
    assert HOSTS["codex"].past_sessions() == 3
