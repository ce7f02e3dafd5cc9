"""An import may be larger than memory, so its undo goes file by file, and still all or not at all."""

import tracemalloc

import pytest
from support import git, read, refused, tree, write

from memtool.store import journal


def import_notes(vault, folder, notes, filler=""):
    for n in range(notes):
        write(folder, f"notes/{n}.md", f"Note {n}.\n{filler}")
    return vault.import_from(folder / "notes")


def before_the_third_removal(monkeypatch, act):
    write_file, removed = journal.write, []

    def writing(store, path, *sides):
        removed.append(path)
        if len(removed) == 3:
            act()
        write_file(store, path, *sides)

    monkeypatch.setattr(journal, "write", writing)


def test_it_is_not_held_in_memory(vault, tmp_path, monkeypatch):
    before, filler = tree(vault.path), "word " * 2000
    import_notes(vault, tmp_path, 400, filler)
    # The record of private text has batches of its own.
    monkeypatch.setattr(vault._store, "after_commit", lambda *_: [])
    tracemalloc.start()
    try:
        vault.undo()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 400 * len(filler)
    assert tree(vault.path) == before
    assert not list(vault.path.glob(".git/memtool/staged/*"))


def test_a_moved_file_goes_too_and_an_edited_one_stops_it(vault, tmp_path):
    before = tree(vault.path)
    imported = import_notes(vault, tmp_path, 3)
    moved, edited, deleted = vault.log().entries[0].paths
    (vault.path / moved).rename(vault.path / "moved.md")
    (vault.path / deleted).unlink()
    text = read(vault, edited)
    write(vault, edited, f"{text}More.\n")
    with refused("overlap", edited):
        vault.undo(imported.operation)
    write(vault, edited, text)
    assert sorted(vault.undo(imported.operation).paths) == sorted([edited, "moved.md"])
    assert tree(vault.path) == before


def test_a_file_that_is_saved_meanwhile_stops_it(vault, tmp_path, monkeypatch):
    import_notes(vault, tmp_path, 5)
    last, before = list(vault.log().entries[0].paths)[-1], tree(vault.path)
    before_the_third_removal(monkeypatch, lambda: write(vault, last, "Saved just now.\n"))
    with refused("changed", last):
        vault.undo()
    assert tree(vault.path).keys() == before.keys()
    assert git(vault, "status", "--porcelain").split() == ["M", last]


def test_a_crash_halfway_puts_the_files_back(vault, tmp_path, monkeypatch):
    import_notes(vault, tmp_path, 5)
    before = tree(vault.path)

    def crash():
        raise KeyboardInterrupt

    before_the_third_removal(monkeypatch, crash)
    with pytest.raises(KeyboardInterrupt):
        vault.undo()
    assert vault.list().total == 5
    assert tree(vault.path) == before
    assert len(vault.undo().paths) == 5
