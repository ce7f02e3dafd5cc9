import os
import subprocess
import sys

import pytest
from hosts import Host
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MEMTOOL, git, posix_only, read, write

from memtool import Reader, Vault
from memtool.text.quote import wrapped

NEXT_DAY = {"MEMTOOL_NOW": "2026-06-16T09:30:00+00:00"}


def test_the_briefing_has_its_parts_in_order_and_nothing_else(vault, host, shop):
    vault.remember("The cellar is damp.", title="House")
    vault.remember("Send the invoice.", due="2026-06-14")
    vault.remember("Renew the lease.", title="Later", due="2026-12-01")
    vault.remember("See the doctor.", due="2026-06-01", private=True)
    vault.handoff("Login works; logout is next.", folder=shop)
    text = host.start()
    parts = ["does not have", "Charter", "> Login works", "> Send the invoice.", "Manifest", "memories/house.md"]
    assert sorted(parts, key=text.index) == parts
    assert not [word for word in ("damp", "lease", "doctor") if word in text]


def test_the_whole_charter_comes_at_every_start(vault, host):
    charter = read(vault, "charter.md").strip()
    host.prompt("Early words.")
    for source in ("startup", "resume", "clear", "compact"):
        text = host.start(source)
        assert charter in text
        assert ("was compacted" in text) == (source == "compact")
    assert host.log().path in text


def test_a_host_that_does_not_restart_after_compacting_is_briefed_on_the_next_prompt(vault, shop):
    gemini = Host(vault, shop, "gemini-cli")
    gemini.send("PreCompress")
    assert ["Charter" in gemini.send("BeforeAgent", prompt=f"go {n}") for n in range(2)] == [True, False]


def test_broken_settings_or_no_time_still_leave_the_charter(rough, host):
    rough.remember("Send the invoice.", due="2026-06-14")
    hurried = host.start(env={"MEMTOOL_HOOK_SECONDS": "0.05"})
    write(rough, "memtool.yaml", "format: 1\nrule: x\n")
    broken = host.start()
    assert all(read(rough, "charter.md").strip() in text for text in (hurried, broken))
    assert "memtool.yaml:2" in broken
    assert "invoice" not in broken
    assert "`wake` tool gives them" not in broken
    asked = rough.wake()
    assert asked.charter
    assert "memtool.yaml:2" in asked.text
    assert "invoice" not in asked.text


def test_a_section_of_the_charter_can_belong_to_a_project(vault, shop, home):
    write(
        vault,
        "charter.md",
        "# Rules\nAll.\n## Shop (project: shop, blog)\nOnly.\n```\n# c\n```\n### Sub\nDeep.\n## End\nLast.\n",
    )
    assert "Only." in vault.wake(folder=shop).charter
    general = "# Rules\nAll.\n## End\nLast."
    assert vault.wake(folder=home).charter == Vault(vault.path, reader=Reader("a")).show("charter.md").text == general


@settings(max_examples=40)
@given(cap=st.integers(1000, 6000))
def test_it_fits_any_cap_and_accounts_for_what_it_drops(rough, cap):
    if not (rough.path / "n0.md").exists():
        for n in range(300):
            write(
                rough,
                f"n{n}.md",
                f"---\ndue: {'2026-01-01' if n < 9 else ''}\n---\n" + "Promise 🎉. " * (n % 9 * 9 + 1),
            )
    briefing = rough.wake(cap=cap)
    assert len(wrapped(briefing.text).encode("utf-16-le")) // 2 <= cap
    assert briefing.dropped == 309 - len(briefing.due) - len(briefing.manifest)
    assert f"{300 - len(briefing.manifest)} manifest items (`manifest`" in briefing.text
    assert all(f"> {read(rough, path).split('---')[2].strip()}\n" in briefing.text for path in briefing.due)
    assert briefing.charter_whole or "WARNING" in briefing.text


def test_a_charter_over_the_cap_is_a_warning_to_both(vault, host):
    write(vault, "memtool.yaml", "format: 1\nwake_cap: 2000\n")
    write(vault, "charter.md", "".join(f"- Rule {n} holds.\n" for n in range(2500)))
    output = host.raw(host.event("SessionStart"))
    text = host.start()
    assert len(text) <= 2000
    assert "WARNING: the charter is too long" in text[:200]
    assert "- Rule 0 holds." in text
    assert "systemMessage" in output
    assert "too long" in vault.status().hook_failures[0].reason


def test_handoffs_are_kept_by_project_and_branch(vault, shop, home):
    for text in ("Old.", "On main."):
        vault.handoff(text, folder=shop)
    git(shop, "switch", "-qc", "feature")
    assert vault.wake(folder=shop).handoffs == vault.wake(folder=home).handoffs == []
    vault.handoff("On feature.", folder=shop)
    git(shop, "switch", "-q", "main")
    assert [handoff.text for handoff in vault.wake(folder=shop).handoffs] == ["On main."]


def test_a_branch_without_a_handoff_is_pointed_to_the_last_on_another(vault, shop, home):
    path = vault.handoff("On main.", folder=shop).path
    git(shop, "switch", "-qc", "feature")
    assert f"The last on another branch is {path}." in vault.wake(folder=shop).text
    assert "another branch" not in vault.wake(folder=home).text


def test_a_session_that_ended_without_a_handoff_is_rebuilt_from_its_words(vault, host):
    host.prompt("Rename the cart module.")
    host.reply("Renamed, but two tests fail.")
    host.end()
    text = host.another().start()
    assert "ended without a handoff" in text
    assert "[rebuilt from the log of claude-code" in text
    assert 'person: "Rename the cart module."' in text
    assert 'claude-code: "Renamed, but two tests fail."' in text
    assert "rebuilt" not in host.start("resume")


def test_a_handoff_covers_its_session_up_to_where_it_was_written(vault, host, shop):
    host.prompt("Wrap up.")
    vault.handoff("All done.", folder=shop)
    host.reply("Saved.")
    host.end()
    assert [handoff.source for handoff in vault.wake(folder=shop).handoffs] == ["written"]
    host.prompt("One more thing: fix the logo.")
    host.end()
    rebuilt, written = vault.wake(folder=shop).handoffs
    assert "logo" in rebuilt.text
    assert "Wrap up" not in rebuilt.text
    assert written.text == "All done."


def test_a_session_in_another_window_is_not_taken_for_dead(vault, host):
    host.prompt("Still working on it.")
    now = host.another().start()
    assert "still running" in now
    assert "rebuilt" not in now
    assert "fell silent without a handoff" in host.another().start(env=NEXT_DAY)


@posix_only
@pytest.mark.parametrize("is_killed", [False, True])
def test_the_hosts_process_decides_where_it_is_known(vault, host, tmp_path, is_killed):
    hook = [*MEMTOOL, "--vault", str(vault.path), "hook", "claude-code"]
    event = host.event("UserPromptSubmit", prompt="Half way through.")
    script = f"import subprocess, sys; subprocess.run({hook!r}, input={event!r}); print(flush=True); sys.stdin.read()"
    command = [sys.executable, write(tmp_path, "claude", script)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ) as process:
        process.stdout.readline()
        if is_killed:
            process.kill()
            process.wait()
        text = host.another().start(env=None if is_killed else NEXT_DAY)
    assert ("rebuilt" in text, "still running" in text) == (is_killed, not is_killed)


def test_a_session_belongs_to_the_branch_that_it_ended_on(vault, host, shop, memtool):
    host.prompt("Add coupons on a new branch.")
    git(shop, "switch", "-qc", "coupons")
    host.reply("Half done.")
    memtool("capture", "pause")
    host.end()
    assert "Half done." in vault.wake(folder=shop).handoffs[0].text


def test_a_damaged_record_costs_as_little_as_it_can_and_is_never_silent(rough, host):
    write(rough, "projects.yaml", bytes(41))
    assert read(rough, "charter.md").strip() in host.start()
    write(rough, ".git/memtool/choices.json", "{")
    assert "no charter" in host.start()
    assert "choices.json is damaged" in host.start()


def test_a_title_stops_naming_a_note_that_has_become_private(vault):
    write(vault, "Biopsy result.md", "It was benign.\n")
    write(vault, "todo.md", "Ring the clinic about [[Biopsy result]]\n")
    agent = Vault(vault.path, reader=Reader("coder"))
    assert "about [[Biopsy result]]" in agent.wake().text
    vault.edit("Biopsy result.md", header={"private": True})
    text = agent.wake().text
    assert "Ring the clinic" in text
    assert "Biopsy" not in text
