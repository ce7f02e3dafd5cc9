"""Offers after tool calls, earlier answers, and what the briefing says of earlier work. The sessions are invented."""

import pytest
from exports import Transcript
from support import note, read, write

from memtool.sessions.triggers import names_it

ERROR = "Error: the migration lock is already held by process 4711"
QUESTION = "Why does the invoice export drop umlauts?"
ANSWER = "The exporter writes Latin-1 unless EXPORT_ENCODING is set, so set that to utf-8."


def reads(host, path):
    return host.send("PostToolUse", tool_name="Read", tool_input={"file_path": f"{host.folder}/{path}"})


def fails(host, error, command="make migrate"):
    given = {"tool_name": "Bash", "tool_input": {"command": command}, "error": f"Exit code 1\n{error}"}
    return host.send("PostToolUseFailure", **given)


@pytest.mark.parametrize(
    ("name", "place", "holds"),
    [
        ("cart.py", "/p/src/cart.py", True),
        ("cart.py", "/p/src/minicart.py", False),
        ("cart.py", "/elsewhere/cart.py", False),
        ("src/cart.py", "/p/lib/cart.py", False),
        ("db/migrations/", "/p/db/migrations/7/up.sql", True),
        ("p/", "/p/a.py", False),
        ("/p", "/p/a.py", False),
        ("/p/db", "/p/db/a.py", True),
    ],
)
def test_which_files_a_name_means(name, place, holds):
    assert names_it(name, place, "/p") == holds


@pytest.mark.long
def test_what_is_remembered_of_a_file_or_folder_is_offered_once(vault, host, memtool):
    assert reads(host, "src/billing.py") == ""
    own = vault.remember("billing.py is generated from the schema; edit that instead.")
    vault.remember("Nothing in db/migrations/ may be changed once it is merged.")
    vault.remember("billing.py holds the margins.", private=True)
    vault.remember("billing.py is a stub here.", project="blog")
    text = reads(host, "src/billing.py")
    assert "> billing.py is generated" in text
    assert "margins" not in text
    assert "stub" not in text
    assert reads(host, "src/billing.py") == reads(host, "src/cart.py") == ""
    assert "once it is merged" in host.send(
        "PostToolUse", tool_name="Bash", tool_input={"command": "cat db/migrations/1.sql"}
    )
    assert (own.path, "names billing.py") in [(e["what"], e["why"]) for e in memtool.json("injected")["injections"]]
    memtool("mute", own.path)
    assert reads(host.another(), "src/billing.py") == ""


def test_a_note_that_was_made_private_by_hand_is_not_offered(vault, host):
    note(vault, "a.md", "billing.py holds the margins.")
    host.prompt("Look at the invoices.")
    note(vault, "a.md", "billing.py holds the margins.", private="true")
    assert reads(host, "billing.py") == ""


def test_of_a_long_note_only_the_part_on_the_file_is_given(vault, host):
    lines = [f"- module{n}.py does the work of part number {n}, and nothing but that." for n in range(30)]
    note(vault, "map.md", "\n".join(lines))
    text = reads(host, "module7.py")
    assert "part number 7," in text
    assert "number 8" not in text
    assert "number 9," in reads(host, "module9.py")


@pytest.mark.long
def test_an_error_that_was_met_before_brings_its_fix(vault, host, memtool):
    session = Transcript("one", host.folder).person("Migrate.").run("make migrate", ERROR).run("make lint")
    session.agent("A crashed run left the migration lock behind.").run("bin/unlock --force").run("make migrate")
    log = session.run("make docs", "Task failed").run("touch x").run("make docs").into(vault)
    assert fails(host, "Task failed", "make docs") == fails(host, "Error: the database is unknown here") == ""
    text = fails(host, ERROR.replace("4711", "52"))
    assert f"{log}#2" in text
    assert "> Bash: bin/unlock --force" in text
    assert "left the migration lock" in text
    assert fails(host, ERROR) == ""
    assert memtool.json("injected")["injections"][0]["what"] == f"{log}#2"
    host.end()
    assert not any(b"already held" in file.read_bytes() for file in vault.path.rglob("*") if file.is_file())
    memtool("mute", f"{log}#4")
    assert fails(host.another(), ERROR) == ""


@pytest.mark.parametrize(
    ("rerun", "proves_it"),
    [
        ("make migrate | tail -5", False),
        ("make migrate || true", False),
        ("make migrate; echo done", False),
        ("make migrate 2>&1 && echo 'a|b'", True),
        ("set -o pipefail; make migrate | tail", True),
    ],
)
def test_a_rerun_whose_failure_would_be_hidden_proves_no_fix(vault, host, rerun, proves_it):
    Transcript("one", host.folder).person("Go.").run("make migrate", ERROR).run("unlock").run(rerun).into(vault)
    assert ("unlock" in fails(host, ERROR)) == proves_it


def test_the_fix_for_one_http_status_is_none_for_another(vault, host):
    error = "Error: the request to the rates service failed with HTTP {}"
    session = Transcript("one", host.folder).person("Go.").run("make migrate", error.format(404))
    session.run("fix-address").run("make migrate").into(vault)
    assert fails(host, error.format(503)) == ""
    assert "fix-address" in fails(host, error.format(404))


def test_what_did_not_help_and_other_projects_are_not_offered(vault, host):
    Transcript("one", host.folder).person("Go.").run("make migrate", ERROR).run("reboot").run(
        "make migrate", ERROR
    ).into(vault)
    Transcript("two", "/w/blog").person("Go.").run("make migrate", ERROR).run("unlock").run("make migrate").into(vault)
    assert fails(host, ERROR) == ""


@pytest.mark.long
def test_a_question_is_offered_its_earlier_answer(vault, host, memtool):
    session = (
        Transcript("one", host.folder).person(QUESTION).agent("Let me look.").run("grep -r encode .").agent(ANSWER)
    )
    log = (
        session.person("Run the invoice export tests and commit.")
        .agent(f"All pass, and it is committed. {ANSWER}")
        .into(vault)
    )
    assert host.prompt("Run the invoice export tests and commit.") == host.prompt("Why does this drop rows?") == ""
    text = host.prompt("why are umlauts dropped in the invoice export?")
    assert f"{log}#4" in text
    assert ANSWER in text
    assert "Let me look" not in text
    assert host.prompt(QUESTION) == ""
    memtool("mute", log)
    assert host.another().prompt(QUESTION) == ""


def test_the_manifest_puts_what_matters_first_with_titles(vault, shop):
    for n in range(1, 29):
        note(vault, f"daily/2026-03-{n:02}.md", f"Walked to work, day {n}.")
        note(vault, f"receipts/bakery {n}.md", f"Bakery, 4.{n:02} EUR.", date="2026-03-14")
    note(vault, "ops/runbook.md", "# Deploying the shop\n\nFirst drain the queue.", date="2024-01-01")
    note(vault, "About me.md", "I am left-handed, and read German.", date="2023-01-01")
    briefing = vault.wake(folder=shop)
    assert set(briefing.manifest[:2]) == {"About me.md", "ops/runbook.md"}
    assert '"Deploying the shop"' in briefing.text


def test_sessions_have_subjects_and_the_last_on_a_topic_is_found(vault, shop, memtool):
    plan = "Implement the following plan:\n\n# Plan: Retry the webhooks\n\nStep one."
    said = ["The webhooks arrive twice, please look into it.", plan, "Paint the checkout button green, please."]
    logs = [
        Transcript(f"s{n}", shop, f"2025-03-1{n}").person(text).agent("Done.").into(vault)
        for n, text in enumerate(said)
    ]
    assert [session["subject"] for session in memtool.json("sessions", "webhook")["sessions"]] == [
        "Retry the webhooks",
        said[0],
    ]
    assert vault.recall("the last session on webhooks").hits[0].path == logs[1]
    assert vault.recall("What did we do in the last session?").hits[0].path == logs[2]
    assert vault.recall("the last session on quantum gravity").weak
    assert f'- 2025-03-11 on main: "Retry the webhooks" ({logs[1]})' in vault.wake(folder=shop).text


def test_a_handoff_that_was_overtaken_says_so_and_then_goes(vault, shop):
    path = vault.handoff("Logout is next.", folder=shop).path
    for n in range(3):
        text = vault.wake(folder=shop).text
        assert "Logout is next." in text
        assert ("may have overtaken it" in text) == (n > 0)
        Transcript(f"s{n}", shop, f"2030-01-0{n + 1}").person("Something else entirely, please.").into(vault)
    text = vault.wake(folder=shop).text
    assert "Logout is next." not in text
    assert f"{path}, is left out: 3 sessions" in text


def test_promises_are_listed_until_they_are_closed(vault, memtool):
    soon, late = (
        vault.remember("Send the draft.", due="2031-01-01"),
        vault.remember("Return the drill.", due="2020-01-01"),
    )
    assert f'- due 2031-01-01: "Send the draft." ({soon.path})' in vault.wake().text
    memtool("edit", soon.path, "--done")
    (card,) = vault.findings().proposals
    vault.accept(card.id, form="done")
    briefing = vault.wake()
    assert briefing.due == briefing.open == vault.findings().proposals == []
    assert "promise done" in vault.show(late.path).origin
    write(vault, late.path, read(vault, late.path).replace("\ndone: ", "\ndone: false # "))
    assert vault.wake().due == [late.path]
    memtool("edit", vault.remember("A fact.").path, "--done", code=1)
    assert "no promise" in memtool.errors


def test_an_answer_is_found_though_the_talk_went_on(vault, host):
    Transcript("one", host.folder).person(QUESTION).agent(ANSWER).person("ok thanks").agent("You are welcome.").into(
        vault
    )
    assert ANSWER in host.prompt(QUESTION)
