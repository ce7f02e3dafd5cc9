import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write

from memtool import Vault
from memtool.store import disk
from memtool.store.settings import Settings
from memtool.store.store import Store

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems scan every time")


@pytest.fixture(autouse=True)
def any_size(monkeypatch):
    monkeypatch.setattr(disk, "_WORTH_EVENTS", 0)


NAMES = st.sampled_from(["a.md", "b.md", "c.txt", "d", "d/a.md", "d/e", "d/e/f.md", "g", "g/a.md", ".h/a.md"])
ACTS = {
    "write": lambda one, _: write(one.parent, one.name, os.urandom(one.exists() + 1)),
    "remove": lambda one, _: shutil.rmtree(one) if one.is_dir() else one.unlink(),
    "move": lambda one, other: one.rename(other),
    "link": lambda one, other: one.symlink_to(other),
    "look": lambda *_: None,
}


@settings(max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(list(ACTS)), NAMES, NAMES), max_size=20))
def test_following_events_sees_what_a_scan_sees(steps):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write(root, ".git/HEAD", "")
        store = Store(root)
        following = disk.Disk(store)
        for act, one, other in [("look", "d", "d"), *steps, ("look", "d", "d")]:
            with suppress(OSError):
                ACTS[act](root / one, root / other)
            if act == "look":
                assert following.look(Settings()).stamps == store.scan(Settings()).stamps


@pytest.mark.long
def test_a_warm_vault_scans_only_when_it_must(vault, monkeypatch):
    write(vault, "n.md", "one")
    warm = Vault(vault.path)
    warm.list()
    if not warm._index.catalog().disk._events.complete:
        pytest.skip("the temporary folder's file system gives no reliable events")
    scans, real = [], Store.scan
    monkeypatch.setattr(Store, "scan", lambda *arguments: scans.append(1) or real(*arguments))
    write(vault, "n.md", "two")
    assert (warm.recall("two").hits[0].text, scans) == ("two", [])

    for n in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) // 2 + 1):
        write(vault, f"flood{n % 2}.txt", "x")
    write(vault, "late.md", "After the queue overflowed.")
    assert (warm.list().total, scans) == (2, [1])
