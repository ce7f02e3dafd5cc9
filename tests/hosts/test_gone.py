"""A host goes on when memtool cannot start, and the person is told. `tests/real_hosts` tries the real ones."""

import json
import subprocess
import sys

import pytest
from hosts import Host
from support import posix_only

from memtool.hosts.known import HOSTS


@posix_only
@pytest.mark.parametrize("python", ["/gone/python", "false"])
@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini-cli", "cursor"])
def test_every_hook_line_succeeds_without_memtool(memtool, name, python):
    host = HOSTS[name]
    memtool("connect", name)
    for event, (entry,) in json.loads(host.hooks_file.read_text())["hooks"].items():
        line = entry.get("hooks", [entry])[0]["command"].replace(sys.executable, python)
        output = subprocess.run(line, shell=True, capture_output=True, check=True).stdout
        told = str(json.loads(output or "{}"))
        assert ("checks are off" in told) == (host.events[event] in ("start", "prompt")), event


def test_connecting_again_takes_back_that_codex_needs_memtool(memtool):
    file = HOSTS["codex"].server_file
    memtool("connect", "codex")
    file.write_text(file.read_text().replace("startup_timeout_sec", "required = true\nstartup_timeout_sec"))
    memtool("connect", "codex")
    assert "required" not in file.read_text()


def test_the_person_is_told_when_the_vault_is_gone(rough, shop):
    (rough.path / "memtool.yaml").unlink()
    host = Host(rough, shop)
    assert "checks are off" in json.loads(host.raw(host.event("SessionStart", source="startup")))["systemMessage"]
