import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import git, posix_only, read, refused, tree, write

from memtool import Reader, Vault


def test_bare_undo_walks_back_through_the_persons_own_acts(vault):
    first, second = vault.remember("First."), vault.remember("Second.")
    Vault(vault.path, reader=Reader("coder")).remember("An agent's.", source="inferred")
    write(vault, "hand.md", "By hand.")
    assert [vault.undo().paths, vault.undo().paths] == [[second.path], [first.path]]
    with refused("not-found", "no operation left"):
        vault.undo()
    assert vault.list().total == 2


def test_an_undo_can_be_undone_but_not_repeated(vault):
    saved = vault.remember("A fact.")
    undone = vault.undo(saved.commit[:8], reason="wrong\nMemtool-Actor: forged")
    with refused("refused", "already undone", undone.operation):
        vault.undo(saved.operation)
    vault.undo(undone.operation)
    assert vault.show(saved.id).text == "A fact."
    assert [(entry.actor, entry.undone) for entry in vault.log(limit=3).entries] == [
        ("person", False),
        ("person", True),
        ("person", False),
    ]


def test_undo_keeps_later_work_on_the_next_line_and_after_a_rename(vault):
    write(vault, "n.md", "---\ntags: [a]\n---\none\ntwo\n" + "filler\n" * 9)
    first = vault.edit("n.md", replace=("one", "ONE"), add_tags=["b"])
    vault.edit("n.md", replace=("two", "TWO"), add_tags=["c"])
    (vault.path / "n.md").rename(vault.path / "moved.md")
    vault.undo(first.commit)
    assert read(vault, "moved.md").startswith("---\ntags: [a, c]\n---\none\nTWO\n")


def test_a_true_overlap_refuses_and_changes_nothing(vault):
    write(vault, "n.md", "one\n")
    first = vault.edit("n.md", replace=("one", "two"))
    vault.edit("n.md", replace=("two", "three"))
    head = git(vault, "rev-parse", "HEAD")
    with refused("overlap", "n.md", "line 1", "Nothing was changed"):
        vault.undo(first.commit)
    assert (read(vault, "n.md"), git(vault, "rev-parse", "HEAD")) == ("three\n", head)


def test_undo_respects_the_repositorys_attributes(vault):
    write(vault, ".gitattributes", "*.md text eol=crlf\n")
    write(vault, "n.md", "one\r\n")
    vault.forget("n.md")
    vault.undo()
    assert read(vault, "n.md") == "one\r\n"


def test_the_first_commit_cannot_be_undone(vault):
    with refused("refused", "set up the vault"):
        vault.undo("HEAD")
    for name in ("absent", "--all", "HEAD~9"):
        with refused("not-found"):
            vault.undo(name)


def test_the_log_of_one_memory_follows_it_to_its_end(vault):
    vault.remember("Much the same fact.")
    saved = vault.remember("Much the same fact!")
    vault.edit(saved.id, append="More.", reason="asked to")
    (vault.path / saved.path).rename(vault.path / "moved.md")
    vault.forget(saved.id)
    for ref in (saved.id, "moved.md"):
        entries = vault.log(ref).entries
        assert [entry.operation for entry in entries] == ["forget", "outside", "edit", "remember"]
    assert entries[2].reason == "asked to"


def test_the_log_pages_and_hides_bookkeeping(vault):
    for n in range(40):
        git(vault, "commit", "-q", "--allow-empty", "-m", f"Log {n}\n\nMemtool-Operation: capture")
    assert [entry.operation for entry in vault.log().entries] == ["init"]
    assert (len(vault.log(limit=99, everything=True).entries), vault.log(everything=True).more) == (41, True)


def test_rollback_restores_a_snapshot_in_a_new_commit_and_keeps_logs(vault):
    write(vault, "a.md", "old")
    log = "---\nkind: session\n---\nfirst\n"
    write(vault, "sessions/s.md", log)
    taken = vault.snapshot("before")
    write(vault, "a.md", "new")
    write(vault, "deep/b.md", "added")
    write(vault, "sessions/s.md", log + "second\n")
    write(vault, "mnestome/uses/m.jsonl", "{}\n")
    done = vault.rollback("before", reason="a bad day")
    assert (done.paths, read(vault, "a.md")) == (["a.md", "deep/b.md"], "old")
    assert "second" in read(vault, "sessions/s.md")
    assert "mnestome/uses/m.jsonl" in done.missing[0]
    assert taken.commit in git(vault, "rev-list", "HEAD")
    vault.undo()
    assert read(vault, "deep/b.md") == "added"


def test_snapshots_travel_with_history(vault, tmp_path):
    assert [vault.snapshot().name, vault.snapshot().name] == ["2026-06-15-0930", "2026-06-15-0930-2"]
    with refused("refused", "already"):
        vault.snapshot("2026-06-15-0930")
    git(tmp_path, "clone", "-q", "--no-tags", str(vault.path), "clone")
    assert len(Vault(tmp_path / "clone").snapshots().entries) == 2


@posix_only
def test_rollback_restores_an_executable_as_one(vault):
    script = write(vault, "run.sh", "true\n")
    script.chmod(0o755)
    vault.snapshot("s")
    script.unlink()
    vault.rollback("s", reason="test")
    assert script.stat().st_mode & 0o100


@posix_only
@pytest.mark.parametrize("of_folder", [0o700, 0o2755])
def test_undo_gives_a_file_and_its_folder_their_permissions_back(vault, of_folder):
    note = write(vault, "diary/2026/one.md", "Only for me.\n")
    modes = {note: 0o600, note.parent: note.parent.stat().st_mode & 0o777, note.parents[1]: of_folder}
    for place, mode in modes.items():
        place.chmod(mode)
    vault.forget("diary/2026/one.md")
    assert not note.parents[1].exists()
    vault.undo()
    assert {place: place.stat().st_mode & 0o777 for place in modes} == modes | {note.parents[1]: of_folder & 0o777}
    assert note.parents[1].stat().st_mode & 0o7777 == of_folder


ACTS = {
    "remember": lambda vault, text: vault.remember(text),
    "append": lambda vault, text: vault.edit("n.md", append=text),
    "replace": lambda vault, text: vault.edit("n.md", replace=("MARK", f"{text}MARK")),
    "key": lambda vault, text: vault.edit("n.md", header={"title": text}),
    "tag": lambda vault, text: vault.edit("n.md", add_tags=[f"t{len(text)}"]),
    "helpful": lambda vault, text: vault.helpful("n.md", text),
    "snapshot": lambda vault, _: vault.snapshot(),
    "forget": lambda vault, _: vault.forget("n.md"),
    "rollback": lambda vault, _: vault.rollback("empty", reason="test"),
}


@settings(max_examples=12)
@given(
    note=st.sampled_from(["MARK", "---\ntags: a # mine\n---\r\nMARK\r\n\r\n", "---\nx: 0042\n---\n\nMARK\nend"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    acts=st.permutations(list(ACTS)),
    text=st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.just("\n")).map(lambda text: f"x{text}"),
)
@pytest.mark.long
def test_any_operation_followed_by_its_undo_restores_the_tree(note, encoding, acts, text):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, Vault(Vault.init(folder).path) as vault:
        vault.snapshot("empty")
        write(vault, "n.md", note.encode(encoding))
        before = tree(Path(folder))
        for act in acts[:5]:
            assert ACTS[act](vault, text).commit
            vault.undo()
            assert tree(Path(folder)) == before, act


def test_rollback_does_not_quietly_expose_anything(vault):
    vault.snapshot("s")
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: Diary, private: true}]\n")
    write(vault, ".gitignore", "Diary/\n")
    write(vault, "Diary/d.md", "Dear diary.")
    said = " ".join(vault.rollback("s", reason="test").missing)
    assert "removed the rules for Diary" in said
    assert ".gitignore was left" in said
    vault.undo()
    assert "Dear diary" not in git(vault, "log", "-p")


def test_rollback_stops_at_the_vaults_beginning(tmp_path):
    write(tmp_path, "n.md", "x")
    Vault.init(tmp_path)
    with refused("refused", "before this folder was a vault"):
        Vault(tmp_path).rollback("HEAD~1", reason="test")


def test_bare_undo_passes_over_a_snapshot_that_nobody_asked_for(vault):
    saved = vault.remember("A mistake.")
    assert vault.age().snapshot
    assert vault.undo().target.id == saved.operation


@pytest.mark.parametrize("is_late", [True, False])
def test_undo_takes_back_what_another_program_committed_first(vault, monkeypatch, is_late):
    git_runner, lock = vault._store.git, vault.path / ".git/index.lock"
    commit = git_runner.commit

    def back_up():
        write(vault, "hand.md", "By hand.")
        git(vault, "add", "-A")
        git(vault, "commit", "-qm", "backup")

    with monkeypatch.context() as meanwhile:
        if is_late:
            lock.touch()
        else:
            meanwhile.setattr(git_runner, "commit", lambda *arguments: back_up() or commit(*arguments))
        saved = vault.remember("The tin is blue.")
    if is_late:
        lock.unlink()
        back_up()
    assert vault.undo().paths == [saved.path]
    assert [memory.path for memory in vault.list().memories] == ["hand.md"]
