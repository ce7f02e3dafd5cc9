"""The person's yes to unasked reading. The host is a script here; `tests/real_hosts` tries the real ones."""

import json
import os

import pytest
from support import Terminal, note, posix_only, refused, write

from memtool.readings import consent, drafter
from memtool.store.reader import Scope

pytestmark = posix_only
QUESTION = b"read in the background?"


@pytest.fixture
def log_in(tmp_path, monkeypatch, home):
    """Installs a `claude` that only says who is logged in, and gives the function that changes that."""
    write(tmp_path, "bin/claude", f"#!/bin/sh\ncat {tmp_path}/account\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    (home / ".claude").mkdir()

    def log_in(email):
        write(tmp_path, "account", json.dumps({"loggedIn": bool(email), "email": email}))

    log_in("one@example.invalid")
    return log_in


def connect(memtool, typed, *options):
    """All but the last of `connect`'s questions are answered by options, or by the first Enter."""
    options = ("--unlisted", "record", "--auto-memory", "keep", *options)
    status, shown = memtool.on_terminal("connect", "claude-code", *options, typed=typed, env={"COLUMNS": "200"})
    assert status == 0, shown
    return shown


def test_connect_says_the_terms_and_takes_a_yes(vault, memtool, log_in):
    shown = connect(memtool, b"\ny\n")
    assert all(words in shown for words in ("your notes", "one@example.invalid", "200,000 tokens a day"))
    chosen = drafter.drafter_of(vault._store)
    assert (chosen.name, chosen.reads, chosen.since, chosen.backlog) == (
        "claude-code",
        True,
        vault._store.clock(),
        False,
    )
    assert drafter.may_read_unasked(vault._store)
    assert QUESTION.decode() not in connect(memtool, b"n\n")


def test_enter_is_a_no_and_is_remembered(vault, memtool, log_in):
    assert QUESTION.decode() in connect(memtool, b"\n\n")
    assert QUESTION.decode() not in connect(memtool, b"y\n")
    assert drafter.drafter_of(vault._store).command is None


def test_neither_yes_nor_a_missing_login_is_an_answer(vault, memtool, log_in):
    assert QUESTION.decode() not in connect(memtool, b"y\n", "--yes")
    log_in("")
    assert QUESTION.decode() not in connect(memtool, b"y\n")
    assert not consent.has_answered(vault._store)
    assert "claude auth login" in memtool("drafter", "claude-code")


def test_init_asks_also_about_a_host_that_is_not_connected(home, log_in):
    status, shown = Terminal(home).on_terminal("init", "memory", typed=b"n\ny\n")
    assert status == 0
    assert shown.count(QUESTION.decode()) == 1
    assert Terminal(home / "memory").json("status")["drafter"]["background"]


@pytest.mark.long
def test_a_drafter_of_an_earlier_release_only_drafts_until_it_is_named_again(vault, memtool, log_in):
    store = vault._store
    store.save_local("drafter", {"command": "KEY='a b' /opt/llm --key hunter2", "lessons": True})
    assert (drafter.drafter_of(store).name, drafter.drafter_of(store).reads) == ("llm", False)
    assert not memtool.json("drafter", "--seconds", "9")["reads"]
    assert "hunter2" not in memtool("status") + memtool("status", "--json")
    assert memtool.json("drafter", drafter.drafter_of(store).command)["reads"]
    assert not drafter.may_read_unasked(store)
    assert "Let `KEY=" in connect(memtool, b"\nn\n")


@pytest.mark.parametrize("option", ["--background", "--backlog"])
def test_only_the_persons_terminal_gives_a_yes(vault, memtool, option):
    memtool("drafter", "cat")
    if option == "--backlog":
        consent.allow_background(vault._store)
    before = drafter.drafter_of(vault._store)
    memtool("drafter", option, stdin=b"y\n", code=1)
    assert memtool.on_terminal("--yes", "drafter", option, typed=b"y\n")[0] == 1
    assert memtool.on_terminal("drafter", option, typed=b"y\n", env={"CODEX_THREAD_ID": "1"})[0] == 1
    assert drafter.drafter_of(vault._store) == before


def test_an_agents_call_is_put_to_the_person_and_cannot_raise_the_cap(memtool, host):
    call = host.event("PreToolUse", tool_name="Bash", tool_input={"command": "yes | memtool drafter --background"})
    assert json.loads(host.raw(call))["hookSpecificOutput"]["permissionDecision"] == "ask"
    memtool("drafter", "--cap", "900000", env={"CLAUDE_CODE_CHILD_SESSION": "1"}, code=1)
    assert memtool.json("drafter")["cap"] == 200_000


@pytest.mark.long
def test_each_yes_ends_with_what_it_was_given_to(vault, memtool, tmp_path):
    note(vault, "pond.md", "The pond is cleaned in April.")
    assert memtool.on_terminal("drafter", "cat", "--background", "--backlog", typed=b"y\ny\n")[0] == 0
    assert memtool.json("drafter", "cat")["backlog"]
    vault.import_from(write(tmp_path, "old/hedge.md", "The hedge is cut in June.\n").parent)
    assert (memtool.json("drafter")["background"], memtool.json("drafter")["backlog"]) == (True, False)
    assert not memtool.json("drafter", "tac")["background"]
    consent.allow_background(vault._store)
    assert not memtool.json("drafter", "--no-background")["background"]
    assert not drafter.may_read_unasked(vault._store)


@pytest.mark.long
def test_the_backlog_has_an_estimate_and_a_yes_of_its_own(vault, memtool):
    note(vault, "pond.md", "The pond is cleaned in April.")
    note(vault, "diary.md", "The zebra costume is in the shed.", private="true")
    memtool("drafter", "cat")
    assert "Add --background" in memtool.on_terminal("drafter", "--backlog", typed=b"y\n")[1]
    consent.allow_background(vault._store)
    estimate = f"1 note or log, about {vault.unread().tokens:,} tokens"
    assert estimate in memtool.on_terminal("drafter", "--backlog", typed=b"\n")[1]
    assert estimate in memtool("status")
    status = memtool.json("status")
    assert status["unread"]["sources"] == 1
    assert not status["drafter"]["backlog"]


def test_another_account_stops_it_and_status_says_why(vault, memtool, log_in):
    store = vault._store
    consent.set_drafter(store, "claude-code")
    consent.allow_background(store)
    consent.allow_backlog(store)
    log_in("two@example.invalid")
    assert "from the Claude plan of one@example.invalid to the Claude plan of two@" in memtool("status")
    with refused("refused", "account has changed"):
        drafter.ask(store, "Read.", "A note.", unasked=True)
    # A watcher can have another account than the terminal.
    log_in("one@example.invalid")
    assert "two@example.invalid" in memtool.json("status")["drafter"]["failure"]
    log_in("two@example.invalid")
    assert not consent.allow_background(store).backlog
    assert drafter.may_read_unasked(store)


def test_it_reads_no_more_than_its_hosts_agent(vault, memtool, log_in):
    store = vault._store
    scopes = {by: Scope(by, "", private=False, ignored=False) for by in ("person", "claude-code")}
    scopes["private"] = Scope("claude-code", "", private=True, ignored=False)

    def seen():
        return [name for name, scope in scopes.items() if drafter.reader_for(store, None).sees(scope)]

    memtool("connect", "claude-code", "--share", "own", "--yes")
    consent.set_drafter(store, "claude-code")
    consent.allow_background(store)
    assert seen() == ["claude-code"]
    assert drafter.may_read_unasked(store)
    memtool("connect", "claude-code", "--share", "all", "--yes")
    assert seen() == ["person", "claude-code"]
    assert not drafter.may_read_unasked(store)
    memtool("disconnect", "claude-code", "--yes")
    assert seen() == []
    assert not drafter.may_read_unasked(store)
    assert not drafter.drafter_of(store).reads
    assert not consent.set_drafter(store, "claude -p").reads


@pytest.mark.parametrize("is_above", [False, True])
def test_it_reads_nothing_of_a_project_that_is_kept_out(vault, memtool, shop, is_above):
    consent.set_drafter(vault._store, "cat")
    scope = Scope("person", "shop", private=False, ignored=False)
    if is_above:
        memtool("project", shop, "--name", "shop")
    assert drafter.reader_for(vault._store, "shop").sees(scope)
    memtool("project", shop.parent if is_above else shop, "--use", "none")
    assert not drafter.reader_for(vault._store, "shop").sees(scope)


@pytest.mark.parametrize(
    "words", [["gemini-cli"], ["cat", "--model", "small"], ["cat", "--cap", "-1"], ["cat", "--off"]], ids=" ".join
)
def test_a_choice_that_cannot_work_changes_nothing(memtool, words):
    memtool("drafter", *words, code=2)
    assert memtool.json("drafter")["command"] is None
