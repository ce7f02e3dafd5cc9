import pytest
from support import TOKEN, Terminal, git, paths, read, refused, tree, write

from memtool import Vault


def test_an_empty_folder_becomes_a_clean_repository(vault):
    assert sorted(tree(vault.path)) == ["charter.md", "memtool.yaml", "questions.yaml"]
    assert git(vault, "status", "--porcelain") == ""
    assert vault.check().problems == []


def test_existing_notes_history_charter_and_gitignore_are_kept(tmp_path):
    write(tmp_path, "charter.md", "My own rules.\r\n")
    write(tmp_path, ".gitignore", "drafts/\n")
    git(tmp_path, "init", "-q", "-b", "notes")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "Mine")
    write(tmp_path, "Garden plan.md", "---\ntitle: Garden: spring\nzip: 0042\n---\nPlant beans.")
    write(tmp_path, "drafts/idea.md", "An idea.")
    before = tree(tmp_path)

    created = Vault.init(tmp_path)
    vault = Vault(tmp_path)

    assert (created.adopted, created.created) == (2, ["memtool.yaml", "questions.yaml"])
    hit = vault.recall("beans").hits[0]
    assert (hit.path, hit.by, hit.source) == ("Garden plan.md", "person", "unknown")
    assert before.items() <= tree(tmp_path).items()
    assert git(vault, "log", "--format=%s", "notes").splitlines()[-1] == "Mine"
    assert "drafts" not in git(vault, "ls-files")


def test_init_twice_changes_nothing(vault):
    head = git(vault, "rev-parse", "HEAD")
    assert Vault.init(vault.path).created == []
    assert git(vault, "rev-parse", "HEAD") == head


def test_a_secret_stays_out_of_the_first_commit(tmp_path):
    write(tmp_path, "keys.md", f"Deploy with {TOKEN}")
    write(tmp_path, ".env", f"TOKEN={TOKEN}")
    assert len(Vault.init(tmp_path).missing) == 2
    assert TOKEN not in git(tmp_path, "log", "-p", "--all")


def test_an_enclosing_repository_gets_no_commit(tmp_path, monkeypatch):
    git(tmp_path, "init", "-q")
    git(tmp_path, "commit", "-q", "--allow-empty", "-m", "Outer")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / ".git"))
    Vault(Vault.init(tmp_path / "memory").path).remember("Inner.")
    assert git(tmp_path, "log", "--format=%s") == "Outer"


def test_a_vault_is_never_made_implicitly(tmp_path):
    with refused("no-vault", "memtool init"):
        Vault(tmp_path / "absent")
    terminal = Terminal(tmp_path)
    terminal("remember", "x", code=1)
    assert "No vault was found" in terminal.errors
    assert list(tmp_path.iterdir()) == []


def test_unsuitable_folders_are_refused(home, vault):
    for folder in (home, vault.path / "inner", vault.path / "charter.md"):
        with refused("refused"):
            Vault.init(folder)


@pytest.mark.long
def test_the_order_in_which_a_vault_is_chosen(tmp_path):
    outside = Terminal(tmp_path)
    for name in ("default", "around", "variable", "option"):
        outside("init", name)
    (tmp_path / "around" / "deep").mkdir()
    inside, variable = Terminal(tmp_path / "around" / "deep"), {"MEMTOOL_VAULT": str(tmp_path / "variable")}
    assert outside.json("status")["path"].endswith("default")
    assert inside.json("status")["path"].endswith("around")
    assert inside.json("status", env=variable)["path"].endswith("variable")
    assert inside.json("--vault", tmp_path / "option", "status", env=variable)["path"].endswith("option")


def test_a_plain_clone_works(vault, tmp_path):
    saved = vault.remember("The cellar key hangs by the door.")
    git(tmp_path, "clone", "-q", str(vault.path), "clone")
    clone = Vault(tmp_path / "clone")
    assert paths(clone.recall("cellar key")) == [saved.path]
    assert clone.undo().paths == [saved.path]


def test_a_newer_format_is_refused_by_everything(rough):
    write(rough, "memtool.yaml", "rules: something new\nformat: 3\n")
    for act in (lambda: Vault(rough.path), lambda: Vault.init(rough.path), rough.undo, rough.check):
        with refused("refused", "format 3", "Upgrade memtool"):
            act()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format: 1\nrule:\n  - folder: a\n    private: true\n", "memtool.yaml:2: `rule` is not a setting"),
        ("format: 1\nrules:\n  - folder: a\n    privat: true\n", "Did you mean `private`?"),
        ("format: 1\nrules:\n  - tag: #health\n    private: true\n", "without a `#`"),
        ("format: 1\nrules:\n  - folder: a\n    private: maybe\n", "`true` or `false`"),
        ("format: 1\nweights:\n  keyword: 0,5\n", "point for decimals"),
        ("format: 1\nweights: {keyword: nan}\n", "0 or more"),
        ("format: 1\nrules: [\n", "not valid YAML"),
        ("", "`format` key is missing"),
    ],
)
def test_broken_settings_stop_reads_and_can_be_undone(vault, text, words):
    good = read(vault, "memtool.yaml")
    write(vault, "memtool.yaml", text)
    with refused("settings", words):
        vault.recall("anything")
    assert [problem.path for problem in vault.check().problems] == ["memtool.yaml"]
    git(vault, "commit", "-qam", "Break it")
    vault.undo("HEAD")
    assert read(vault, "memtool.yaml") == good


def test_a_synced_folder_is_suggested_as_a_source(tmp_path):
    write(tmp_path, "notes/.obsidian/plugins/obsidian-git/data.json", "{}")
    suggestion = Vault.init(tmp_path / "notes").suggestion
    assert "Obsidian Git" in suggestion
    assert "source add" in suggestion


def test_a_source_is_read_and_never_written(vault, tmp_path):
    folder = tmp_path / "My Notes"
    write(folder, "trips/Kyoto.md", "The moss temple needs a booking.")
    before = tree(folder)
    assert vault.add_source(folder) == "my-notes"
    (path,) = paths(vault.recall("moss temple"))
    assert (path, vault.show(path).text) == ("@my-notes/trips/Kyoto.md", "The moss temple needs a booking.")
    for act in (lambda: vault.edit(path, append="x"), lambda: vault.forget(path)):
        with refused("refused", "read-only source"):
            act()
    assert tree(folder) == before
    assert git(vault, "status", "--porcelain") == ""

    folder.rename(tmp_path / "unmounted")
    assert "@my-notes/" in vault.recall("moss temple").missing[0]
    vault.remove_source("my-notes")
    assert vault.recall("moss temple").missing == []


def test_a_source_cannot_overlap_the_vault(vault):
    with refused("refused", "read twice"):
        vault.add_source(vault.path.parent)
