"""Help, usage errors, completion and pipes."""

import os
import re
import subprocess

import pytest
from support import MEMTOOL, posix_only, write

from memtool.cli.commands import MODULES


@pytest.mark.parametrize("command", ["remember", "connect", "recall", "ledger", "ledger show"])
def test_help_has_an_example_and_cuts_nothing(memtool, command):
    shown = memtool(*command.split(), "-h", env={"COLUMNS": "80"})
    assert f"Example: memtool {command}" in shown
    assert "…" not in shown


@pytest.mark.parametrize("command", ["", "list", "library", "ledger show"])
def test_help_shows_no_value_for_a_flag(memtool, command):
    shown = memtool(*command.split(), "--help")
    assert "--help" in shown
    assert "bool" not in shown


def test_the_overview_is_short_and_leads_to_every_command(memtool):
    def listed(overview):
        return set(re.findall(r"(?m)^│ ([a-z]+) ", overview))

    short = memtool("--help", env={"COLUMNS": "80"})
    assert ("recall" in listed(short), "synt" in listed(short), "help --all" in short) == (True, False, True)
    assert listed(memtool("help", "--all")) == set(MODULES)
    assert memtool(code=2, env={"COLUMNS": "80"}) == short


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("search key", "memtool recall"),
        ("recal key", "memtool recall"),
        ("status --vault x", "before the command"),
        ("connect", "gemini-cli"),
        ("disconnect", "--all"),
        ("remember buy milk", "in quotes"),
        ("ledger new", "Example: memtool ledger new"),
    ],
)
def test_wrong_usage_names_the_next_step(memtool, typed, said):
    assert memtool.json(*typed.split(), code=2)["error"]["code"] == "usage"
    assert said in memtool.errors


def test_an_options_value_may_look_like_a_call_for_help(vault, memtool):
    saved = vault.remember("Run it with -h.")
    memtool("edit", saved.id, "--replace", "-h", "--with", "--help")
    assert "with --help." in vault.show(saved.id).content


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rec", "recall record"), ("show k", "key.md"), ("connect cu", "cursor"), ("rollback g", "good")],
)
def test_completion(vault, memtool, typed, offered):
    write(vault, "key.md", "In the shed.")
    vault.snapshot("good")
    asked = {"COMP_WORDS": f"memtool {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert memtool(env={"_MEMTOOL_COMPLETE": "complete_bash", **asked}).split() == offered.split()


@posix_only
@pytest.mark.parametrize("words", [["remember", "--help"], ["nonsense"]])
def test_no_color(memtool, words):
    colour = r"\x1b\[(?:\d;)?3\dm"
    assert re.search(colour, memtool.on_terminal(*words)[1])
    assert not re.search(colour, memtool.on_terminal(*words, env={"NO_COLOR": "1"})[1])


@posix_only
@pytest.mark.parametrize(("words", "code"), [(["status"], 0), (["export"], 0), (["check"], 1)])
def test_a_reader_that_has_had_enough_changes_no_exit_status(rough, words, code):
    write(rough, "broken.md", "<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n" * 500)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MEMTOOL, *words], cwd=rough.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode == code
    assert b"rror" not in done.stderr
