"""A program's prompts, rewound turns and other sessions' titles are not the person's words. All data is invented."""

import json
import random

import pytest
from exports import WHEN, lines
from hosts import Host
from logged import said_by, turns_in
from support import write

from memtool.hosts.known import HOSTS
from memtool.hosts.transcript import Transcript

BY_SDK = {"CLAUDE_CODE_ENTRYPOINT": "sdk-py"}
RULE = "From now on we always pack parcels in paper, because foam is dear."
THREAD = "0" * 8 + "-0000-4000-8000-" + "0" * 12


def claude(number, parent, kind, text, **more):
    place = {"uuid": f"r{number}", "parentUuid": parent and f"r{parent}", "sessionId": "s", "timestamp": WHEN}
    return {"type": kind, **place, "message": {"role": kind, "content": text}, **more}


def codex(role, text, **more):
    message = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
    return {"timestamp": WHEN, "type": "response_item", "payload": message, **more}


def codex_meta(**more):
    return {"timestamp": WHEN, "type": "session_meta", "payload": {"id": THREAD, "cwd": "/gone/shop", **more}}


def gemini(number, kind, text):
    return {"id": f"m{number}", "timestamp": WHEN, "type": kind, "content": text}


def opencode(number, role, text):
    return {"info": {"id": f"m{number}", "role": role}, "parts": [{"id": f"p{number}", "type": "text", "text": text}]}


def run(host, prompt, env=None):
    host.prompt(prompt, env)
    host.reply("Done.", env)
    host.end()


@pytest.mark.long
def test_a_programs_runs_leave_the_persons_work_in_the_briefing(host, rough, shop):
    run(host, "Split the label printer into two modules.")
    for number in range(6):
        run(host.another(), f"{RULE} Job {number}.", BY_SDK | {"MEMTOOL_NOW": f"2026-06-15T10:0{number}:00+00:00"})
    briefing = rough.wake(folder=shop)
    assert "label printer" in briefing.handoffs[0].text
    assert "parcels" not in briefing.text
    assert len(said_by(rough, "program")) == 6
    assert rough.findings(kind="lesson").proposals == []
    assert "label printer" in rough.recall("What was the last session on?").hits[0].text


@pytest.mark.long
def test_a_programs_handoff_stands_beside_the_persons(host, rough, shop):
    rough.handoff("The printer is half split.", folder=shop)
    host.prompt("Write the release notes.", BY_SDK)
    with host.serving() as agent:
        agent.call("handoff", text="The notes are written.")
    host.end()
    own, programs = rough.wake(folder=shop).handoffs
    assert own.text == "The printer is half split."
    assert "a program started" in programs.origin


def test_a_programs_prompt_files_no_correction(host, rough):
    assert "filed" not in host.prompt("correction: never pack in foam", BY_SDK)
    host.end()
    assert rough.register().modes == []


def test_a_person_who_works_through_the_sdk_can_say_so(host, rough):
    run(host, RULE, BY_SDK | {"MEMTOOL_PERSON": "1"})
    assert said_by(rough, "person") == [RULE]


def test_a_codex_hook_goes_by_the_rollout_where_it_has_no_process(rough, shop, tmp_path):
    host, rollout = Host(rough, shop, "codex"), write(tmp_path, "rollout.jsonl", lines(codex_meta(source="exec")))
    host.prompt(RULE, transcript_path=str(rollout))
    host.end()
    assert turns_in(rough) == [("program", RULE)]


@pytest.mark.parametrize(
    ("records", "who"),
    [
        ([claude(1, None, "user", RULE, entrypoint="sdk-cli")], "program"),
        ([claude(1, None, "user", RULE, entrypoint="sdk-ts", origin={"kind": "human"})], "person"),
        ([claude(1, None, "user", RULE, entrypoint="claude-vscode")], "person"),
        ([codex_meta(source="exec"), codex("user", RULE)], "program"),
        ([codex_meta(source="vscode"), codex("user", RULE)], "person"),
    ],
)
def test_an_import_knows_who_prompted(vault, tmp_path, records, who):
    vault.import_from(write(tmp_path, "one.jsonl", lines(*records)))
    assert turns_in(vault) == [(who, RULE)]


def test_a_message_from_elsewhere_is_no_prompt(vault, tmp_path):
    records = [claude(1, None, "user", "Hello."), claude(2, 1, "user", RULE, origin={"kind": "peer"})]
    vault.import_from(write(tmp_path, "one.jsonl", lines(*records)))
    assert turns_in(vault) == [("person", "Hello.")]


CLAUDE_REWOUND = [
    claude(1, None, "user", "First."),
    claude(2, 1, "assistant", "Yes."),
    claude(3, 2, "user", RULE),
    claude(4, 3, "assistant", "Paper it is."),
    claude(5, 2, "user", "Last."),
]
CODEX_BEGUN = [codex_meta(), codex("user", "First.", ordinal=1), codex("assistant", "Yes.", ordinal=2)]
CODEX_BEGUN += [codex("user", RULE, ordinal=3), codex("assistant", "Paper it is.", ordinal=4)]
ROLLED_BACK = {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}}
REWOUND = {
    "claude-code": {"s.jsonl": CLAUDE_REWOUND},
    "claude-code, to its start": {
        "s.jsonl": [claude(7, None, "user", RULE), claude(8, 7, "assistant", "Paper it is."), *CLAUDE_REWOUND]
    },
    "codex": {"rollout.jsonl": [*CODEX_BEGUN, ROLLED_BACK, codex("user", "Last.")]},
    "codex, in a second file": {
        f"rollout-2025-03-14T10-00-00-{THREAD}.jsonl": CODEX_BEGUN,
        f"rollout-2025-03-14T10-05-00-{THREAD}_{THREAD}.jsonl": [
            codex_meta(history_base={"thread_id": THREAD, "end_ordinal_exclusive": 3}),
            codex("user", "Last.", ordinal=4),
        ],
    },
    "gemini-cli": {
        "session.jsonl": [
            {"sessionId": "g", "projectHash": "0"},
            *(gemini(1, "user", "First."), gemini(2, "gemini", "Yes.")),
            *(gemini(3, "user", RULE), gemini(4, "gemini", "Paper it is.")),
            {"$rewindTo": "m3"},
            gemini(5, "user", "Last."),
        ]
    },
    "opencode 2": {
        "export.json": [
            {
                "info": {"id": "o", "revert": {"messageID": "m5"}},
                "messages": [
                    {"id": "m1", "type": "user", "text": "First."},
                    {"id": "m2", "type": "assistant", "content": [{"type": "text", "text": "Yes."}]},
                    {"id": "m3", "type": "synthetic", "text": "The shell has finished."},
                    {"id": "m4", "type": "user", "text": "Last."},
                    {"id": "m5", "type": "user", "text": RULE},
                ],
            }
        ]
    },
    "opencode": {
        "export.json": [
            {
                "info": {"id": "o", "revert": {"messageID": "m4"}},
                "messages": [
                    *(opencode(1, "user", "First."), opencode(2, "assistant", "Yes."), opencode(3, "user", "Last.")),
                    *(opencode(4, "user", RULE), opencode(5, "assistant", "Paper it is.")),
                ],
            }
        ]
    },
}


@pytest.mark.parametrize("name", REWOUND)
def test_an_import_leaves_out_what_was_taken_back(vault, tmp_path, name):
    for file, records in REWOUND[name].items():
        write(tmp_path, f"past/{file}", lines(*records))
    imported = vault.import_from(tmp_path / "past")
    assert [text for _, text in turns_in(vault)] == ["First.", "Yes.", "Last."]
    assert "a turn that you took back" in str(imported.skipped)


@pytest.mark.parametrize(
    "records",
    [
        [*CODEX_BEGUN, codex_meta() | {"ordinal": 5}, codex("user", "Last.", ordinal=6)],
        [
            *CLAUDE_REWOUND[:4],
            {"type": "system", "uuid": "r5", "parentUuid": None, "logicalParentUuid": "r2"},
            claude(6, 5, "user", "Last."),
        ],
    ],
    ids=["a rollout's facts are written again", "a part is summarised"],
)
def test_what_is_no_rewind_takes_nothing_back(vault, tmp_path, records):
    vault.import_from(write(tmp_path, "s.jsonl", lines(*records)))
    assert said_by(vault, "person") == ["First.", RULE, "Last."]


def test_whatever_the_rewinds_the_prompts_that_stand_lead_to_the_last():
    for seed in range(200):
        chance, records, standing = random.Random(seed), [], []
        for number in range(1, 30, 2):
            if chance.random() < 0.3:
                del standing[chance.randint(0, len(standing)) :]
            parent = standing[-1] + 1 if standing else None
            records += [claude(number, parent, "user", str(number)), claude(number + 1, number, "assistant", "Yes.")]
            standing.append(number)
        transcript = Transcript(HOSTS["claude-code"])
        transcript.host.read(records, transcript)
        assert [int(transcript.turns[place].text) for place in transcript.standing_prompts()] == standing, seed


@pytest.mark.long
def test_a_logged_turn_that_was_taken_back_is_nobodys_word(vault, shop, tmp_path):
    host, records = Host(vault, shop), [*CLAUDE_REWOUND[:4], claude(5, 2, "user", "Last.")]
    transcript = write(tmp_path, "s.jsonl", "")
    for number, record in enumerate(records, 1):
        text, fields = record["message"]["content"], {"transcript_path": str(transcript)}
        if record["type"] == "user":
            host.prompt(text, **fields)
        else:
            host.send("Stop", last_assistant_message=text, **fields)
        transcript.write_text(lines(*records[:number]))
    host.end()
    assert said_by(vault, "person") == ["First.", "Last."]
    assert said_by(vault, "taken-back") == [RULE, "Paper it is."]
    assert vault.sessions().sessions[0].state == "ended"
    assert vault.findings(kind="lesson").proposals == []
    assert "paper" not in str(vault.recall("How do we pack parcels?").hits).lower()
    # An erase writes the log anew, and must leave it sealed and the turn taken back.
    vault.erase(f"{vault.sessions().sessions[0].path}#1", confirm=True)
    assert said_by(vault, "taken-back") == [RULE, "Paper it is."]


def test_a_correction_goes_with_its_turn(vault, shop):
    host, prompt = Host(vault, shop, "opencode"), "correction: never pack in foam"
    host.prompt(prompt, prompt_id="one")
    assert len(vault.register().modes) == 1
    host.send("PromptUndone", prompt=prompt, prompt_id="one")
    host.end()
    assert vault.register().modes == []


def test_of_a_prompt_that_was_sent_again_the_second_stands(vault, shop):
    host = Host(vault, shop, "opencode")
    host.prompt(RULE, prompt_id="one")
    host.reply("No.")
    host.send("PromptUndone", prompt=RULE, prompt_id="one")
    host.prompt(RULE, prompt_id="two")
    host.end()
    assert turns_in(vault) == [("taken-back", RULE), ("taken-back", "No."), ("person", RULE)]


@pytest.mark.parametrize(
    ("titles", "subject"),
    [
        ([{"type": "summary", "summary": "Another session's work", "leafUuid": "elsewhere"}], "Print the new labels."),
        ([{"type": "summary", "summary": "Labels printed", "leafUuid": "r2"}], "Labels printed"),
        ([{"type": "custom-title", "customTitle": "My labels"}, {"type": "ai-title", "aiTitle": "A b"}], "My labels"),
    ],
)
def test_a_session_has_only_a_title_that_is_about_it(vault, tmp_path, titles, subject):
    records = [*titles, claude(1, None, "user", "Print the new labels."), claude(2, 1, "assistant", "Printed.")]
    vault.import_from(write(tmp_path, "s.jsonl", lines(*records)))
    assert vault.sessions().sessions[0].subject == subject


def test_a_templates_heading_is_no_subject(vault, tmp_path):
    prompt = "# Task\n\n```\nDraw a chart of the returns.\n```\n\n# Method\n\n1. Think."
    vault.import_from(write(tmp_path, "r.jsonl", lines(codex_meta(), codex("user", prompt))))
    assert vault.sessions().sessions[0].subject == "Draw a chart of the returns."


@pytest.mark.parametrize(
    "status, printed, failed", [("failed", "No rule.", True), ("completed", "The job exited with code 1", False)]
)
def test_a_hook_and_an_import_agree_on_whether_a_codex_call_failed(tmp_path, status, printed, failed):
    end = {"type": "event_msg", "payload": {"type": "item_completed", "item": {"id": "c", "status": status}}}
    call = {"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": json.dumps({"cmd": "make"})}
    output = {"type": "function_call_output", "call_id": "c", "output": printed}
    records = [{"type": "response_item", "payload": call}, end, {"type": "response_item", "payload": output}]
    host = HOSTS["codex"]
    host.read(records, transcript := Transcript(host))
    assert ("(failed)" in transcript.turns[0].text) == failed
    event = {"transcript_path": str(write(tmp_path, "r.jsonl", lines(*records))), "tool_use_id": "c"}
    assert host.has_failed(event) == failed


SUMMARY = "So far we have talked about parcels."
BEFORE_COMPACTION = [codex_meta(), codex("user", "First."), codex("assistant", "Yes.")]
COMPACTED = {
    "codex": [
        *BEFORE_COMPACTION,
        codex("assistant", SUMMARY),
        {"type": "event_msg", "payload": {"type": "token_count"}},
        {"type": "compacted", "payload": {"message": f"Here is what the other model wrote:\n{SUMMARY}"}},
    ],
    "codex, by its server": [*BEFORE_COMPACTION, {"type": "compacted", "payload": {"message": ""}}],
    "claude-code": [
        *(claude(1, None, "user", "First."), claude(2, 1, "assistant", "Yes.")),
        {"type": "system", "subtype": "compact_boundary", "uuid": "r3", "parentUuid": None},
        claude(4, 3, "user", SUMMARY, isCompactSummary=True),
    ],
}


@pytest.mark.parametrize("name", COMPACTED)
def test_the_summary_of_a_compaction_is_no_turn(vault, tmp_path, name):
    vault.import_from(write(tmp_path, "past.jsonl", lines(*COMPACTED[name])))
    assert [text for _, text in turns_in(vault)] == ["First.", "Yes."]


def test_neither_hooks_nor_a_later_import_log_the_summary_of_a_compaction(vault, shop, tmp_path):
    host = Host(vault, shop, "codex")
    records = [codex_meta(id=host.session, cwd=str(shop)), *COMPACTED["codex"][1:]]
    rollout = write(tmp_path, "rollout.jsonl", lines(*records[:2]))
    host.prompt("First.", transcript_path=str(rollout))
    rollout.write_text(lines(*records))
    host.send("Stop", last_assistant_message="Yes.", transcript_path=str(rollout))
    assert vault.import_from(rollout).sessions == 0
    assert [text for _, text in turns_in(vault)] == ["First.", "Yes."]
