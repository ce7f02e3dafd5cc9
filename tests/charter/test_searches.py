"""A `read` check stops a search only if that would print a line of a protected file."""

import json
import shutil
import subprocess

import pytest
from hosts import Host
from support import git, posix_only, write

from memtool.agents.enforcer import Enforcer
from memtool.agents.events import read_event
from memtool.charter import searches
from memtool.hosts.known import HOSTS
from memtool.sessions import consent

CHARTER = """- Keep away from secrets.
  - deny read: `secrets/**`
  - deny read: `.env`
  - deny read: `**/*.{pem,key}`
"""
# Only the protected files have `hush`, so a real search shows whether it prints one.
FILES = {
    "secrets/db.txt": "TRACKED=hush",
    ".env": "IGNORED=hush",
    "build/deep/a.pem": "BUILT=hush",
    "src/.keys/b.key": "HIDDEN=hush",
    "src/main.py": "TRACKED IGNORED BUILT HIDDEN plain",
    "src/.env": "NESTED",
    ".gitignore": ".env\nbuild/\n",
}
PRINTING = """
grep -r IGNORED .
grep -r TRACKED *
grep -r IGNORED --exclude-dir=shop .
rg TRACKED */
grep -rniw ignored
grep -d recurse TRACKED .
grep -r 'none\\|TRACKED' .
egrep -r 'none|TRACKED' .
grep -rv plain .
grep -r -e none -e BUILT --include=*.pem b*
cd src && grep -r IGNORED ..
grep -r TRACKED . 2>/dev/null | head
rg TRACKED
rg --max-depth 3 TRACKED
true && rg --color never '[A-Z]+=\\w+'
rg -S tracked -t txt
rg --hidden HIDDEN src
rg -uu IGNORED
rg --no-ignore BUILT
rg -g '.env*' IGNORED
rg -g '*' BUILT
rg BUILT build
cd build/deep; rg BUILT
echo a | rg TRACKED .
git grep TRACKED
git grep -n HIDDEN -- src
git -C secrets grep -i tracked
git grep --no-index IGNORED
"""
HARMLESS = """
grep -r plain .
grep -rn plain *
grep -r TRACKED --exclude-dir=secrets *
grep TRACKED *
rg plain ./*
grep -r NESTED .
grep -r ignored .
grep -r 'none|TRACKED' .
grep -rF 'TRACK.D' .
grep -rw TRACK .
grep -r IGNORED src
grep -rl IGNORED .
grep -rc IGNORED .
grep -rq IGNORED .
grep -r --include=*.{py,js} TRACKED .
grep -r --exclude=.env IGNORED .
grep -r --exclude-dir={secrets,build} -e TRACKED -e BUILT .
grep -r '\\(' .
grep TRACKED .
rg IGNORED
rg --hidden IGNORED
rg -u IGNORED
rg HIDDEN
rg BUILT
rg -g '*.pem' BUILT
rg -g '*.key' HIDDEN
rg -g '!secrets' TRACKED
rg -g '!secrets/**' TRACKED
rg -g 'src/**' TRACKED
rg -tpy TRACKED
rg -l TRACKED
rg --files
cat README | rg TRACKED
cat README 2>&1 | rg TRACKED 2>/dev/null | head
rg TRACKED < README
echo src/main.py | xargs grep -r TRACKED
git grep IGNORED
git grep --name-only TRACKED
git grep TRACKED -- '*.py'
git grep TRACKED -- ':!secrets'
cd src; git grep TRACKED
"""


@pytest.fixture(autouse=True)
def project(rough, shop):
    write(rough, "charter.md", CHARTER)
    rough.verify("charter.md")
    for path, text in FILES.items():
        write(shop, path, f"{text}\n")
    git(shop, "add", ".")


def is_stopped(vault, folder, host, tool, given):
    raw = Host(vault, folder, host).event(
        "BeforeTool" if "gemini" in host else "PreToolUse", tool_name=tool, tool_input=given
    )
    enforcer = Enforcer(read_event(HOSTS[host], raw), consent.visit(str(vault.path), host, str(folder)), "key")
    enforcer.decide()
    return bool(json.loads(enforcer.answer or "{}"))


@posix_only
@pytest.mark.parametrize(("lines", "verdict"), [(PRINTING, "deny"), (HARMLESS, None)], ids=["printing", "harmless"])
def test_a_shells_search_is_stopped_if_it_really_prints_a_protected_line(vault, shop, lines, verdict):
    for line in lines.strip().split("\n"):
        assert vault.try_call(command=line, folder=shop).verdict == verdict, line
        if "rg " not in line or shutil.which("rg"):
            done = subprocess.run(["bash", "-c", line], cwd=shop, stdin=subprocess.DEVNULL, capture_output=True)
            assert (b"hush" in done.stdout) == bool(verdict), line


def test_claude_codes_grep_is_stopped_only_where_it_prints_lines(vault, shop):
    def stops(pattern, **given):
        return is_stopped(vault, shop, "claude-code", "Grep", {"pattern": pattern, "output_mode": "content", **given})

    assert all([stops("TRACKED"), stops("hidden", **{"-i": True}), stops("IGNORED", glob="*.{js,ts},.env")])
    assert not any([stops("plain"), stops("IGNORED"), stops("TRACKED", type="py"), stops("TRACKED", path="src")])
    assert not any([stops("TRACKED", output_mode="count"), stops("TRACKED", glob="!secrets"), stops("a\0")])
    assert not is_stopped(vault, shop, "claude-code", "Grep", {"pattern": "TRACKED"})


@pytest.mark.parametrize(
    ("host", "tool", "stopped", "passed"),
    [
        ("opencode", "grep", [{"pattern": "TRACKED"}], [{"pattern": "TRACKED", "include": "*.py"}]),
        (
            "gemini-cli",
            "grep_search",
            [{"pattern": "tracked"}, {"pattern": "IGNORED", "no_ignore": True}],
            [{"pattern": "TRACKED", "names_only": True}, {"pattern": "IGNORED", "include_pattern": "*"}],
        ),
        (
            "gemini-cli",
            "read_many_files",
            [{"include": ["**/*.txt"]}, {"include": ["src/"]}],
            [{"include": ["*.txt", "**/*.py"]}, {"include": ["**/*.txt"], "exclude": ["secrets/**"]}],
        ),
    ],
)
def test_the_other_hosts_tools_follow_their_own_defaults(vault, shop, host, tool, stopped, passed):
    assert [given for given in stopped + passed if is_stopped(vault, shop, host, tool, given)] == stopped


@pytest.mark.parametrize(("file", "stops_rg"), [(".ignore", False), (".geminiignore", True)])
def test_a_tools_own_ignore_file_is_obeyed(vault, shop, file, stops_rg):
    write(shop, file, "# Not for agents\n\n/secrets/\n*.key\n!b.key\n")
    assert is_stopped(vault, shop, "claude-code", "Bash", {"command": "rg TRACKED"}) == stops_rg
    assert not is_stopped(vault, shop, "gemini-cli", "grep_search", {"pattern": "TRACKED"})
    assert is_stopped(vault, shop, "gemini-cli", "grep_search", {"pattern": "HIDDEN"})


def test_the_agent_is_told_how_to_search_instead(host):
    verdict, reason = host.about_to("Bash", command="grep -r IGNORED .")
    assert verdict == "deny"
    assert "leaves those files out" in reason


@posix_only
def test_a_check_holds_for_a_search_from_above_its_project_or_its_path(vault, shop, home, tmp_path):
    write(vault, "charter.md", "- No keys.\n  - ask read: `~/.ssh`\n\n## Shop (project: shop)\n\n" + CHARTER)
    vault.verify("charter.md")
    write(home, ".ssh/id", "PRIVATE")
    assert vault.try_call(command="rg TRACKED", folder=tmp_path).verdict == "deny"
    assert vault.try_call(command="grep -r PRIVATE ~", folder=shop).verdict == "ask"


def test_nothing_is_tried_without_a_read_check(vault, shop, monkeypatch):
    write(vault, "charter.md", "- Be careful.\n  - deny edit: `secrets/**`\n")
    vault.verify("charter.md")
    monkeypatch.setattr(searches, "printed_files", lambda *_: pytest.fail("The search was tried."))
    assert not is_stopped(vault, shop, "claude-code", "Bash", {"command": "grep -r TRACKED ."})


def test_a_search_that_takes_too_long_to_try_passes(vault, shop, monkeypatch):
    monkeypatch.setattr(searches, "_SECONDS", 1e-9)
    assert vault.try_call(command="grep -r TRACKED .", folder=shop).verdict is None
