"""A host that serves as the drafter gets the prompt, and nothing else. `tests/real_hosts` tries the real ones."""

import json

import pytest
from exports import claude_transcript
from support import posix_only, write

from memtool.readings import consent, drafter, running

pytestmark = posix_only


def fake(folder, name):
    """It keeps what it was given, and repeats the prompt's last line."""
    script = (
        f'#!/bin/sh\nprintf "%s\\n" "$@" > {folder}/words; env > {folder}/variables; tee {folder}/prompt | tail -n 1\n'
    )
    write(folder, name, script).chmod(0o755)
    return folder / name


def ask(vault, command, prompt):
    consent.set_drafter(vault._store, command, None)
    return drafter.ask(vault._store, "Repeat this.", prompt)


def test_no_mention_reaches_the_host_and_the_reply_has_the_words_as_they_were(vault, tmp_path):
    prompt = '@diary.md, see @/home/me/diary.md and (@"my diary.md"), or write to me@example.org'
    assert ask(vault, str(fake(tmp_path, "wrapper")), prompt) == prompt
    given = (tmp_path / "prompt").read_text()
    assert given.startswith(running.OPENING)
    assert given.count("\uff20") == 3
    assert "CLAUDE_CODE_DISABLE_ATTACHMENTS=1" in (tmp_path / "variables").read_text()


@pytest.mark.parametrize(
    ("program", "rest", "added"),
    [
        ("claude", "-p --model haiku | cat", ["--tools", "", "--safe-mode"]),
        ("codex", "exec --skip-git-repo-check -", ["exec", "--ephemeral", "-c"]),
        ("codex", "-m small exec", ["-m", "small", "exec", "--ephemeral"]),
        ("llm", "-m claude", ["-m", "claude"]),
    ],
)
def test_a_host_is_started_with_the_options_that_seal_it(vault, tmp_path, program, rest, added):
    ask(vault, f'env LANG=C "{fake(tmp_path, program)}" {rest}', "Hello.")
    assert (tmp_path / "words").read_text().splitlines()[: len(added)] == added


def test_a_connected_host_that_is_drafting_may_call_nothing(host):
    call = host.event("PreToolUse", tool_name="Read", tool_input={"file_path": "README"})
    answer = json.loads(host.raw(call, {"MEMTOOL_DRAFTING": "1"}))
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    with host.serving(env={"MEMTOOL_DRAFTING": "1"}) as agent:
        assert agent.tools() == []


def test_an_import_knows_the_drafters_prompt(vault, tmp_path, shop):
    ask(vault, str(fake(tmp_path, "wrapper")), "The pond is cleaned in April.")
    transcript = claude_transcript("s", shop, (tmp_path / "prompt").read_text())
    imported = vault.import_from(write(tmp_path, "s.jsonl", transcript))
    assert imported.sessions == 0
    assert "drafter" in str(imported.skipped)
