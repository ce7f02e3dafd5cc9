import json
import shlex
import subprocess
import sys

import pytest
from support import TOKEN, Terminal, git, posix_only, read, write


@pytest.mark.long
def test_a_first_day(tmp_path):
    memtool = Terminal(tmp_path)
    assert "Made a vault" in memtool("init", "memory")
    saved = memtool.json("remember", "New chain, 38.50 EUR.", "--tag", "bike", "--date", "2026-03-14")
    assert saved["commit"] == git(tmp_path / "memory", "rev-parse", "HEAD")

    note = tmp_path / "memory" / saved["path"]
    note.write_bytes(note.read_bytes().replace(b"38.50", b"39.50"))
    assert "+New chain, 39.50 EUR." in git(tmp_path / "memory", "diff")
    assert memtool("recall", "what", "did", "the", "chain", "cost?") == (
        "1. memories/new-chain-38-50-eur.md:10\n   heard · 2026-03-14 (3 months ago)\n   New chain, 39.50 EUR.\n"
    )
    assert "semantic" in memtool("recall", "chain", "--explain")
    miss = memtool("recall", "Who is my dentist?")
    assert miss.startswith("I don't have that.")
    assert "39.50" not in miss

    memtool("edit", saved["id"], "--replace", "New", "--with", "Spare", "--set", "due=2026-06-01", "--untag", "bike")
    assert "due 2026-06-01" in memtool("list", "--due")
    memtool("snapshot", "good")
    memtool("forget", saved["id"])
    assert "Forget memories/new-chain" in memtool("undo")
    assert "(undone)" in memtool("log", saved["id"])
    memtool("rollback", "good", "--reason", "to be sure")
    assert "Spare chain, 39.50" in memtool("show", saved["id"])
    memtool("helpful", saved["id"], "chain price")
    assert "without keyword" in memtool("eval", "--sweep")
    assert "1 promise" in memtool("status")
    assert "no damage" in memtool("check")


@pytest.mark.long
def test_the_json_contract(memtool, tmp_path):
    saved = memtool.json("remember", "-", stdin=b"The key is in the shed.\n")
    assert saved.keys() >= {"id", "path", "commit"}
    found = memtool.json("recall", "key")
    assert found.keys() >= {"hits", "ledgers", "weak", "missing"}
    assert found["hits"][0].keys() >= {"path", "line", "text", "score", "source", "date", "from"}
    (tmp_path / "other").mkdir()
    for command in (
        *(["show", saved["id"]], ["list"], ["edit", saved["id"], "--append", "x"], ["log"], ["index"], ["undo"]),
        *(["snapshot", "s"], ["snapshot", "--list"], ["rollback", "s", "--reason", "r"], ["check"], ["init"]),
        *(["source", "add", tmp_path / "other"], ["source", "list"], ["source", "remove", "other"]),
    ):
        assert isinstance(memtool.json(*command), dict)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["remember", "x", "--source", "read"], 1),
        (["remember", TOKEN], 1),
        (["show", "absent"], 1),
        (["remember", "x", "--source", "dreamt"], 2),
        (["recall", "x", "--limit", "0"], 2),
        (["edit", "charter.md"], 2),
    ],
)
def test_errors_name_the_cause_and_the_next_step(memtool, arguments, code):
    error = memtool.json(*arguments, code=code)["error"]
    assert memtool.errors == f"Error: {error['message']}\nHint: {error['hint']}\n"


def test_check_exits_1_on_damage_only(memtool, rough):
    write(rough, "n.md", "---\ndate: soon\n---\n")
    assert "n.md:2" in memtool("check")
    memtool("check", "--strict", code=1)
    write(rough, "n.md", TOKEN)
    assert memtool.json("check", code=1)["problems"][0].keys() >= {"path", "line", "message"}


@pytest.mark.long
def test_text_survives_a_narrow_locale(memtool):
    env = {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    text = "Łódź → 東京"
    for saved in (memtool.json("remember", text, env=env), memtool.json("remember", "-", stdin=text.encode(), env=env)):
        assert memtool.json("show", saved["id"], env=env)["text"] == text
    assert text in memtool("recall", "東京", env=env)


@posix_only
@pytest.mark.long
def test_control_characters_and_markup_print_as_text(memtool, rough):
    write(rough, "w\x1b[5m.md", "walrus [bold red]x[/] \x1b]0;title\x07 \x9b2J \u202eabc")
    for command in (
        ["recall", "walrus"],
        ["list"],
        ["show", "w\x1b[5m.md"],
        ["status"],
        ["recall", "walrus", "--json"],
    ):
        code, output = memtool.on_terminal(*command, env={"NO_COLOR": "1"})
        assert code == 0
        assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert "[bold red]x[/] \\x1b]0;title\\x07" in memtool("recall", "walrus")
    assert "\x9b" in json.loads(output)["hits"][0]["text"]


def test_edit_runs_the_editor(memtool, rough, tmp_path):
    write(rough, "my note.md", "old\n")
    script = write(tmp_path, "editor.py", "import sys; open(sys.argv[1], 'wb').write(b'new\\n')")
    memtool("edit", "my note.md", env={"EDITOR": f'"{sys.executable}" "{script}"'})
    memtool("edit", "my note.md", env={"EDITOR": "exit 3 &&"}, code=1)
    assert read(rough, "my note.md") == "new\n"


@posix_only
def test_init_asks_before_taking_a_synced_folder(tmp_path):
    write(tmp_path, ".stfolder/marker", "")
    code, output = Terminal(tmp_path).on_terminal("init", typed=b"n\n")
    assert code == 1
    assert "Syncthing" in output
    assert not (tmp_path / ".git").exists()


@pytest.mark.long
def test_the_demo_leaves_nothing_behind(home):
    before = list(home.iterdir())
    results = {step["command"].split()[1]: step["result"] for step in Terminal(home).json("demo")["steps"]}
    (fact,) = results["recall"]["facts"]
    assert (fact["says"], fact["earlier"][0]["says"]) == ("34 EUR a month", "29 EUR a month")
    assert (fact["read_by"], results["recall"]["unread"]) == ("a language model", 0)
    assert results["ledger"]["totals"] == {"EUR": "197"}
    assert "--force" in results["prune"]["proposals"][0]["quote"]
    assert results["check"]["verdict"] == "deny"
    assert sum(len(line) // 81 + 1 for line in Terminal(home)("demo").splitlines()) <= 48
    assert list(home.iterdir()) == before


def test_saving_imports_nothing_heavy(rough):
    script = "import sys, memtool; memtool.Vault(sys.argv[1]).remember('x'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script, rough.path], capture_output=True, text=True, check=True)
    assert not {"numpy", "onnxruntime", "huggingface_hub", "rich", "typer"} & set(loaded.stdout.split())


@pytest.mark.parametrize("command", ["status", "log"])
@pytest.mark.long
def test_a_narrow_terminal_breaks_lines_between_words(memtool, command):
    memtool("remember", "The boiler in the cellar was serviced, and needs no new parts.")
    shown = memtool.on_terminal(command, env={"COLUMNS": "40", "NO_COLOR": "1"})[1]
    assert shown.split() == memtool(command).split()
    assert all(len(line) <= 40 or "/" in line for line in shown.splitlines())


def test_a_command_leaves_no_journal_of_sqlite_behind(vault, memtool):
    """Until its journal is emptied, a database still has the text of a note that was forgotten."""
    path = vault.remember("The spare key is under the third flowerpot.").path
    vault.close()
    memtool("recall", "spare key")
    memtool("forget", path)
    memtool("recall", "spare key")
    state = vault.path / ".git" / "memtool"
    assert not list(state.rglob("*-wal"))
    assert not any(b"third flowerpot" in place.read_bytes() for place in state.glob("cache/index-*"))


def test_a_program_can_use_its_vault_while_it_exits(vault):
    """Only a command closes the databases for good. A closed one would pass for damaged, and be made anew."""
    program = f"""
import atexit
from memtool import Vault
vault = Vault({str(vault.path)!r})
def last_words():
    before = vault._index.catalog().database
    vault.remember("The bins go out on Monday.")
    print(vault._index.catalog().database is before)
atexit.register(last_words)
vault.remember("The spare key is in the shed.")
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "True\n"


@posix_only
def test_the_undo_that_a_command_offers_goes_to_the_same_vault(tmp_path):
    memtool, other = Terminal(tmp_path), tmp_path / "other notes"
    for folder in ("default", other):
        memtool("init", folder)
    saved = memtool.json("--vault", other, "remember", "The fence is green.")
    offered = memtool("--vault", other, "forget", saved["path"]).split("`")[1]
    memtool(*shlex.split(offered)[1:])
    assert (other / saved["path"]).exists()
    assert "`memtool undo " in memtool("forget", memtool.json("remember", "The gate is red.")["path"])


def test_every_suggested_command_names_a_vault_that_is_not_the_usual_one(tmp_path):
    memtool, named = Terminal(tmp_path), f"memtool --vault {tmp_path / 'other'} "
    assert "\n  memtool remember" in memtool("init", "default")
    assert f"\n  {named}remember" in memtool("init", "other")
    assert f"{named}rollback" in memtool("--vault", "other", "snapshot", "before")
    assert f"{named}connect" in memtool("--vault", "other", "status")
    memtool("--vault", "other", "sync", code=1)
    assert f"{named}sync --remote" in memtool.errors
    saved = memtool.json("--vault", "other", "remember", "At night, run `memtool sync` by hand.")
    for words in (("show", saved["path"]), ("recall", "What do I run at night?"), ("list",)):
        assert "run `memtool sync` by hand" in memtool("--vault", "other", *words)
        assert "run `memtool sync` by hand" in memtool("--vault", "other", *words, "--json")
    assert f"{named}sync --remote" in memtool.json("--vault", "other", "sync", code=1)["error"]["hint"]
