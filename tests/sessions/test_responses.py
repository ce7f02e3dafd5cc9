"""What the person says outside a prompt is logged as theirs. All sessions here are invented."""

import json

import pytest
from exports import Transcript, refusal
from hosts import Host

from memtool.hosts.error_lines import fingerprint_of_error, telling_line
from memtool.hosts.known import HOSTS
from memtool.store import logs
from memtool.store.documents import Document

QUESTIONS = {"questions": [{"question": "Which store?", "id": "store"}, {"question": 'Keep "v1"?', "id": "old"}]}
ANSWERED = (
    'Your questions have been answered: "Which store?"="The "small" one", "Keep "v1"?"="No". You can now continue.'
)


def turns_of(vault, path=None):
    shown = vault.show(path or vault.sessions().sessions[0].path)
    found = logs.turns(Document.parse(shown.path, shown.content.encode()))
    return [(turn.who, turn.text) for turn in found if turn.who != "end"]


def steered(session):
    session.edit("cart.py", refused="why not keep prices in cents?").call("AskUserQuestion", QUESTIONS, ANSWERED)
    session.call("Read", {"file_path": "/a.txt"}, refusal("FORGED")).call("ExitPlanMode", {}, refusal(), True)
    return session.person([{"type": "text", "text": "[Request interrupted by user for tool use]"}])


def expected(folder):
    return [
        ("person", "Fix the cart."),
        ("tool", f"Edit: {folder}/cart.py (failed)\nrefused by the person"),
        ("person", "why not keep prices in cents?"),
        ("claude-code", "Which store?"),
        ("person", 'The "small" one'),
        ("claude-code", 'Keep "v1"?'),
        ("person", "No"),
        ("tool", "ExitPlanMode (failed)\nrefused by the person"),
        ("memtool", "The person interrupted the agent."),
    ]


def test_an_import_keeps_refusals_answers_and_interruptions(vault):
    session = steered(Transcript("one").person("Fix the cart."))
    found = turns_of(vault, session.into(vault))
    assert [turn for turn in found if turn[1] not in ("AskUserQuestion", "Read: /a.txt")] == expected("/srv/shop")
    assert vault.import_from(session.write(vault.path.parent)).sessions == 0


def test_hooks_keep_them_and_an_import_then_adds_nothing(host, tmp_path):
    session = Transcript(host.session, host.folder).person("Fix the cart.")
    file = session.write(tmp_path)
    host.prompt("Fix the cart.", transcript_path=str(file))
    steered(session).write(tmp_path)
    host.send("SessionEnd", transcript_path=str(file))
    assert turns_of(host.vault) == expected(host.folder)
    assert host.vault.import_from(file).sessions == 0


def test_opencode_passes_a_refusal_on(rough, shop):
    host = Host(rough, shop, "opencode")
    host.prompt("Tidy up.")
    error = "The user rejected permission to use this specific tool call with the following feedback: not the logs"
    host.send("PostToolUseFailure", tool_name="bash", tool_input={"command": "rm -r logs"}, error=error)
    assert turns_of(rough)[1:] == [
        ("tool", "bash: rm -r logs (failed)\nrefused by the person"),
        ("person", "not the logs"),
    ]


@pytest.mark.parametrize(
    ("name", "questions", "answers"),
    [
        ("codex", QUESTIONS["questions"], {"store": {"answers": ["SQLite"]}}),
        ("codex", QUESTIONS["questions"], {"store": {"answers": ["None of the above", "user_note: SQLite"]}}),
        ("gemini-cli", [{"question": "Which store?"}], {"0": "SQLite"}),
    ],
)
def test_answers_in_json(name, questions, answers):
    host = HOSTS[name]
    found = host.said_through(host.asking_tool, {"questions": questions}, False, json.dumps({"answers": answers}))
    assert found == [(name, "Which store?"), ("person", "SQLite")]


def test_words_that_stand_only_in_the_queue_are_kept_once(vault):
    session = Transcript("one").person("Go.")
    for text in ("use the blue basket", "and then stop", "<agent-notification>x</agent-notification>"):
        session.records.append({"type": "queue-operation", "operation": "enqueue", "content": text})
    said = [text for who, text in turns_of(vault, session.person("and then stop").into(vault)) if who == "person"]
    assert said == ["Go.", "use the blue basket", "and then stop"]


@pytest.mark.parametrize(
    "folder",
    [
        "/gone/shop/.worktrees/1",
        "/gone/shop/.worktrees/team/fix/src",
        "/gone/shop/.claude/worktrees/2",
        "/gone/shop-worktrees/3",
        "/gone/.codex/worktrees/4f2a/shop",
        "C:\\gone\\shop\\.worktrees\\1",
    ],
)
def test_a_worktree_that_is_gone_belongs_to_its_repository(vault, folder):
    Transcript("one", folder).person("Hello.").into(vault)
    assert vault.sessions().sessions[0].project == "shop"


def test_a_gone_worktree_takes_its_repositorys_name_and_choice(vault, shop, memtool, tmp_path):
    memtool("project", shop, "--name", "store")
    Transcript("one", f"{shop}-worktrees/1").person("Hello.").into(vault)
    assert vault.sessions().sessions[0].project == "store"
    memtool("project", shop, "--use", "none")
    assert vault.import_from(Transcript("two", f"{shop}-worktrees/2").person("Hi.").write(tmp_path)).sessions == 0


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "src/a.go:12:3: err is never checked (errcheck)",
            "[lint] $ lint\nlib/b.go:7:1: err is never checked (errcheck)",
        ),
        (
            "Error: port 3000 is already in use",
            "> serve\n\x1b[31mError: port 3001 is already in use\x1b[0m\nTask failed",
        ),
        (
            'Traceback (most recent call last):\n  File "a.py"\n    raise_error_here()\nKeyError: "basket"',
            'FAILED\nE       KeyError: "basket"',
        ),
    ],
)
def test_one_error_has_one_fingerprint(one, other):
    assert fingerprint_of_error(telling_line(one)) == fingerprint_of_error(telling_line(other)) != ""


@pytest.mark.parametrize(
    "output",
    ["Task failed", "Exit code 1\n[lint] ERROR task failed", "make: *** [Makefile:3: all] Error 2", "2 tests failed"],
)
def test_a_line_that_tells_nothing_has_none(output):
    assert telling_line(output) == ""


def test_of_an_error_only_its_fingerprint_is_logged(vault):
    path = Transcript("one").person("Go.").run("make", "fatal: the marmalade is missing").into(vault)
    fingerprint = fingerprint_of_error("fatal: the marmalade is missing")
    assert turns_of(vault, path)[1] == ("tool", f"Bash: make (failed)\nerror {fingerprint}")
    assert fingerprint != fingerprint_of_error("fatal: the bread is missing")


def test_neither_a_tools_own_error_nor_a_copy_of_a_request_passes_for_speech(host, tmp_path):
    session = Transcript(host.session, host.folder).person("Go.")
    file = session.write(tmp_path)
    host.prompt("Go.", transcript_path=str(file))
    session.call("mcp__till__pay", {}, refusal("FORGED"), True).records[-1]["permissionDecision"] = {
        "decision": "accept"
    }
    session.agent("COPIED").records[-1]["type"] = "api-request-blob"
    host.send("SessionEnd", transcript_path=str(session.write(tmp_path)))
    assert turns_of(host.vault) == [("person", "Go.")]
    session.name = session.records[0]["sessionId"] = session.records[1]["sessionId"] = "other"
    session.records[2]["sessionId"] = "other"
    assert "FORGED" not in str(turns_of(host.vault, session.into(host.vault)))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ('"Redis" user notes: never cache prices', "Redis\nnever cache prices"),
        ('"Redis" selected preview:\nAlways use "redis" here. user notes: but small', "Redis\nbut small"),
        ('"Redis" They also wrote: "and keep it small"', "Redis\nand keep it small"),
    ],
)
def test_notes_on_an_answer_are_the_persons_and_a_preview_is_not(given, said):
    result = f'User has answered your questions: "Which cache?"={given}. You can now continue with these in mind.'
    found = HOSTS["claude-code"].said_through(
        "AskUserQuestion", {"questions": [{"question": "Which cache?"}]}, False, result
    )
    assert found == [("claude-code", "Which cache?"), ("person", said)]


def test_words_after_the_mark_of_an_interruption_are_kept(vault):
    path = Transcript("one").person("[Request interrupted by user]\nNot on staging.").into(vault)
    assert turns_of(vault, path) == [("memtool", "The person interrupted the agent."), ("person", "Not on staging.")]
