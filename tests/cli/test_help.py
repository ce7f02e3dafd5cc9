"""Help, usage errors, completion and pipes."""

import os
import subprocess

import pytest
from support import MEMTOOL, posix_only, write

from memtool.cli.commands import MODULES


@pytest.mark.parametrize("command", ["", "remember", "connect", "want", "ledger", "ledger show"])
def test_help_fits_a_narrow_terminal_and_cuts_no_option(memtool, command):
    wide, narrow = (memtool(*command.split(), "--help", env={"COLUMNS": width}) for width in ("200", "40"))
    assert wide.split() == narrow.split() and wide.startswith("Usage: memtool")
    assert all(len(line) <= 40 or "|" in line or "Example" in line for line in narrow.splitlines()[1:])


def test_the_overview_fits_one_screen_and_leads_to_every_command(memtool):
    short = memtool("--help", env={"COLUMNS": "80"})
    assert len(short.splitlines()) < 24 and "recall" in short and "synt" not in short and "help --all" in short
    listed = [line.split()[0] for line in memtool("help", "--all").splitlines() if line.startswith("  ")]
    assert set(MODULES) <= set(listed)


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
    assert memtool.json(*typed.split(), code=2)["error"]["code"] == "usage" and said in memtool.errors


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
    assert "\x1b[" in memtool.on_terminal(*words)[1]
    assert "\x1b[" not in memtool.on_terminal(*words, env={"NO_COLOR": "1"})[1]


@posix_only
@pytest.mark.parametrize(("words", "code"), [(["--help"], 0), (["export"], 0), (["check"], 1)])
def test_a_reader_that_has_had_enough_changes_no_exit_status(rough, words, code):
    write(rough, "broken.md", "<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n" * 500)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*MEMTOOL, *words], cwd=rough.path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.returncode == code and b"rror" not in done.stderr
