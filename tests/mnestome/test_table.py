"""The kept fold gives what a fold from the beginning gives, and reads only what is new."""

import json
import random
import time

import pytest
from support import write
from toolbox import mnest, some_uses, use

from memtool import Reader, Vault
from memtool.briefing.routines import routines
from memtool.mnestome import graph, table, uses
from memtool.mnestome.graph import Fold
from memtool.mnestome.table import current_table


def kept_fold(store):
    with current_table(store) as opened:
        return opened.graph(Fold({}, 50))


def whole_fold(store):
    events = [event for name in uses.files_of(store) for event in uses.read_file(store, name)[0]]
    fold = Fold({}, 50)
    for event in uses.joined(sorted(events, key=lambda event: event[:3])):
        fold.take(event.data)
    return fold.finish()


def some_event(chance, second):
    tools = chance.sample("abcdef", chance.randint(1, 3))
    kinds = [
        {"tools": tools, "failed": tools[: chance.randint(0, 1)]},
        {"tools": tools, "from": f"log.md#{chance.randint(1, 2)}"},
        {"tools": tools, "context": "one task", "ran": True},
        {"want": chance.choice("ag"), "after": "b", "reason": "shape"},
        {"set": ["a", "b"], "weight": 3},
        {chance.choice(["freeze", "defrost", "defrost"]): True},
    ]
    moment = f"2026-01-01T00:{second // 60:02}:{second % 60:02}+00:00"
    return json.dumps({"time": moment, **chance.choices(kinds, [6, 6, 3, 1, 1, 1])[0]}) + "\n"


@pytest.mark.parametrize("seed", range(8))
def test_whatever_comes_goes_or_changes_the_fold_is_the_same(vault, monkeypatch, seed):
    monkeypatch.setattr(table, "_BETWEEN_FOLDS", 3)
    monkeypatch.setattr(graph, "_LARGEST_SAMPLE", 10)
    chance, store, lines = random.Random(seed), vault._index.store, {"one": [], "two": [], "import": []}
    for step in range(40):
        machine = chance.choice(list(lines))
        if lines[machine] and chance.random() < 0.15:
            del lines[machine][chance.randrange(len(lines[machine]))]
        else:
            late = {"one": 0, "two": 20, "import": 400}[machine]
            seconds = (max(10 * step + n - chance.randint(0, late), 0) for n in range(chance.randint(1, 6)))
            lines[machine] += [some_event(chance, second) for second in seconds]
        write(vault, f"mnestome/uses/{machine}-0001.jsonl", "".join(lines[machine]))
        assert kept_fold(store) == whole_fold(store)
    (vault.path / "mnestome/uses/two-0001.jsonl").unlink()
    assert kept_fold(store) == whole_fold(store)


def test_one_more_use_reads_one_file_and_folds_only_the_last(vault, monkeypatch):
    vault.record([use("a", "b", context=f"request {n} " * 40) for n in range(2000)])
    store, read, taken = vault._index.store, [], []
    kept_fold(store)
    read_file, take = uses.read_file, Fold.take
    monkeypatch.setattr(uses, "read_file", lambda store, name: read.append(name) or read_file(store, name))
    monkeypatch.setattr(Fold, "take", lambda fold, data: taken.append(data) or take(fold, data))
    vault.record([use("a", "b")])
    assert kept_fold(store).usage["a"].uses == 2001
    assert len(uses.files_of(store)) > 3
    assert read == [max(uses.files_of(store))]
    assert len(taken) <= 501


def test_the_graph_does_not_grow_with_the_number_of_uses(monkeypatch):
    monkeypatch.setattr(graph, "_LARGEST_SAMPLE", 100)
    fold, sizes = Fold({}, 50), []
    for number in (800, 12_000):
        for data in some_uses(number):
            fold.take(data)
        sizes.append(len(fold.state()))
    assert sizes[1] < 1.1 * sizes[0]


def test_a_damaged_table_is_made_anew(vault):
    vault.record([use("a", "b")] * 2)
    write(vault, ".git/memtool/cache/uses-1.sqlite", "not a database " * 500)
    with Vault(vault.path) as fresh:
        assert mnest(fresh, "a", "b").uses == 2


def test_a_briefing_does_not_wait_for_a_log_that_is_still_to_be_read(shop_floor, vault):
    shop_floor.work(*[{"run the tests": ["tox"]}] * 3)
    (vault.path / ".git/memtool/cache/uses-1.sqlite").unlink()
    catalog, reader = vault._index.catalog(), Reader("claude-code", "shop")
    assert routines(catalog, reader, time.monotonic() - 1) == []
    assert len(routines(catalog, reader, None)) == 1
