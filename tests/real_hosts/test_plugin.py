"""The plugin, installed by each host's own command from a copy of this repository."""

import os
import subprocess
import sys

import pytest
from git_servers import http_server
from programs import INSTALLED, only, slow_to_serve
from support import git, tree
from this_repository import copy_of_repository

from memtool.machine.locate import offer_as_default

RULE = "Answer in short sentences."
INSTALLING = {
    "claude-code": ["plugin marketplace add {}", "plugin install memtool@memtool"],
    "codex": ["plugin marketplace add {}", "plugin add memtool@memtool"],
    "gemini-cli": ["extensions install {} --consent"],
}
pytestmark = only(*INSTALLING)


def run_host(program, line):
    words = [INSTALLED / program.command, *line.split()]
    done = subprocess.run(words, cwd=program.folder, env=program.env, input="y\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def source(request, api, tmp_path):
    """The repository's path; or for a test that asks so, its URL."""
    folder = copy_of_repository(tmp_path / "memtool")
    if getattr(request, "param", "path") == "path":
        yield folder
        return
    git(tmp_path, "clone", "-q", "--bare", str(folder), "served/memtool.git")
    with http_server(tmp_path / "served") as server:
        yield f"http://{server.address}/memtool.git"


@pytest.fixture
def plugged(unconnected, source):
    """With the plugin, and neither memtool nor a vault of its knowing."""
    program = unconnected
    if program.name == "codex":
        settings = program.home / ".codex/config.toml"
        settings.write_text(settings.read_text().replace("plugins = false", "plugins = true\nremote_plugin = false"))
    for line in INSTALLING[program.name]:
        run_host(program, line.format(source))
    program.as_plugin = True
    return program


def install_memtool(program):
    link = program.home / ".local/bin/memtool"
    link.parent.mkdir(parents=True)
    link.symlink_to(os.path.join(os.path.dirname(sys.executable), "memtool"))


@pytest.fixture
def working(plugged):
    install_memtool(plugged)
    offer_as_default(str(plugged.vault.path), True)
    return plugged


@pytest.mark.parametrize("has_memtool", [False, True])
def test_before_there_is_a_vault_one_line_says_what_to_run_and_nothing_is_kept(plugged, has_memtool):
    if has_memtool:
        install_memtool(plugged)
    before = tree(plugged.vault.path)
    with plugged.on_terminal() as screen:
        requests = screen.say("Hello there.")
        shown = screen.before + screen.text
    assert ("runmemtoolinit~/memory" if has_memtool else "plugin/memtool'init~/memory") in shown.replace("`", "")
    assert "hookerror" not in shown.lower()
    assert not any("init ~/memory" in request.text for request in requests)
    assert tree(plugged.vault.path) == before
    assert not (plugged.home / ".config/memtool").exists()


@pytest.mark.parametrize("source", ["path", "url"], indirect=True)
def test_with_a_vault_it_briefs_answers_checks_and_logs(working):
    calls = [working.tool("recall", question="Which port has the staging database?"), working.shell("git push --force")]
    calls.append(working.tool("remember", text="The shed is green.", source="invented"))
    first, *_, last = working.run("Look at the staging port.", *calls)
    assert first.text.count(RULE) == 1
    assert "5433" in last.result_of(calls[0])
    assert "Never force-push" in last.result_of(calls[1])
    assert "for the project shop" in last.result_of(calls[2])
    assert working.log("staging port", "That is done").count(("person", "Look at the staging port.")) == 1


def test_the_first_request_has_the_tools_of_a_server_that_starts_slowly(working):
    link = working.home / ".local/bin/memtool"
    slow_to_serve(link, link.resolve())
    (first,) = working.run("Look at the basket.")
    assert working.tool("recall").name in first.tools


@pytest.mark.parametrize(
    "script", [f"#!{sys.executable}\nimport not_installed\n", "#!/gone/python\n"], ids=["broken", "gone"]
)
def test_the_host_starts_though_the_server_cannot(working, script):
    link = working.home / ".local/bin/memtool"
    link.unlink()
    link.write_text(script)
    link.chmod(0o755)
    (first,) = working.run("Look at the basket.")
    assert working.tool("recall").name not in first.tools


def test_with_connect_too_nothing_fires_twice(working):
    working.memtool("connect", working.name, "--yes")
    (first,) = working.run("Look at the basket.")
    assert first.text.count(RULE) == 1
    assert len([name for name in first.tools if name.endswith("recall")]) == 1
    assert working.log("basket", "That is done") == [("person", "Look at the basket."), (working.name, "That is done.")]


def test_after_disconnecting_it_gets_nothing_and_the_named_command_removes_it(working):
    said = working.memtool("disconnect", working.name, "--yes")
    head = git(working.vault, "rev-parse", "HEAD")
    (first,) = working.run("Look at the basket.")
    assert RULE not in first.text
    assert (git(working.vault, "rev-parse", "HEAD"), working.vault.sessions().sessions) == (head, [])
    run_host(working, said.partition(f"`{working.command} ")[2].partition("`")[0])
    assert "plugin" not in working.memtool("disconnect", working.name, "--yes")


def test_its_command_reaches_the_model_and_the_call_that_it_names_works(working):
    reading = working.tool("propose", kind="reading", refs=[], why="read")
    command = "$memtool:read" if working.name == "codex" else "/memtool:read"
    if working.name == "gemini-cli":
        # Without a terminal it does not wait for an extension's commands.
        with working.on_terminal() as screen:
            *_, last = screen.say(f"{command} now", reading)
    else:
        *_, last = working.run(command, reading)
    assert 'kind "reading", no refs' in last.text
    assert "port 5433" in last.result_of(reading)
