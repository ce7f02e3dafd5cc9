"""A log whose release did not know a secret for one: no door serves it, and `check` says how to erase it."""

import re
import shlex
import shutil

import pytest
from exports import Transcript
from support import git, write

from memtool import Reader, Vault
from memtool.text import secrets

VALUE = "Otter" + "7Kettle42"
SETTING = f"DB_PASS={VALUE}"


@pytest.fixture
def log(rough, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(secrets, "_spans", lambda *_, **__: [])
        said = Transcript("old").person(f"Why does the parcel job fail with {SETTING} set?").run("make parcel")
        path = said.agent(f"The parcel job reads {SETTING} too early.").person("Thanks.").into(rough)
    # A new release builds its own index.
    shutil.rmtree(rough.path / ".git/memtool/cache")
    return path


@pytest.mark.parametrize(
    "door",
    [
        lambda agent, log: agent.show(log),
        lambda agent, log: agent.recall("parcel job"),
        lambda agent, log: agent.recall("the last session on the parcel job"),
        lambda agent, log: agent.manifest(),
        lambda agent, log: agent.sessions(),
        lambda agent, log: agent.wake(),
    ],
    ids=["read", "recall", "last session", "manifest", "sessions", "briefing"],
)
def test_an_agent_gets_it_redacted(rough, log, door):
    served = str(door(Vault(rough.path, reader=Reader("claude-code", "shop")), log))
    assert "parcel job" in served
    assert VALUE not in served


def test_the_page_has_it_redacted(rough, log, tmp_path):
    rough.view(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "parcel job" in page
    assert VALUE not in page


def test_the_person_sees_the_file_as_it_is(rough, log):
    assert VALUE in rough.show(log).text


def test_check_names_each_turn_but_not_the_value(rough, log):
    checked = rough.check()
    lines = (rough.path / log).read_text().split("\n")
    assert [SETTING in lines[problem.line - 1] for problem in checked.problems] == [True, True]
    assert VALUE not in str(checked)
    assert checked.ok


@pytest.mark.long
def test_the_repair_that_check_names_erases_it(rough, log, memtool):
    for problem in rough.check().problems:
        memtool(*shlex.split(re.search("`memtool (.*)`", problem.repair)[1]), "--yes")
    assert VALUE not in git(rough, "log", "--all", "-p")
    assert rough.check().problems == []


def test_a_later_import_repeats_no_call(rough, monkeypatch):
    said = Transcript("old").person("Send the parcels.").run(f"{SETTING} make parcel").agent("Sent.")
    with monkeypatch.context() as older:
        older.setattr(secrets, "_spans", lambda *_, **__: [])
        said.into(rough)
    assert "make parcel" not in rough.show(said.person("Once more, please.").into(rough)).text


def test_a_note_that_history_holds_may_be_moved(rough):
    write(rough, "server.md", f"{SETTING}\n")
    git(rough, "add", "server.md")
    git(rough, "commit", "-m", "Add a note")
    (rough.path / "server.md").rename(rough.path / "moved.md")
    rough.remember("Another fact.")
    assert git(rough, "status", "--porcelain") == ""


def test_a_new_note_with_a_setting_is_held_back(rough):
    write(rough, "server.md", f"{SETTING}\n")
    rough.remember("Another fact.")
    assert VALUE not in git(rough, "log", "-p")
