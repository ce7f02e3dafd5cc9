import os
import random
import shlex
import subprocess

import pytest
from support import posix_only, write

from memtool.charter.check_lines import checks_in, checks_on
from memtool.charter.matching import Call, stopping

FORCE = "deny command: `git push *--force*`"
STOPPED = [
    "git push --force",
    "git  push origin main --force-with-lease",
    "make && git push --force || echo failed",
    "echo a | git push --force | tee log",
    "make\ngit push --force\n",
    "git push \\\n  --force",
    "sudo -u git -E /usr/bin/git push --force",
    "env -i A=1 B=2 git push --force",
    "A=1 timeout 5m nice -n 3 git push --force",
    "bash -lc 'cd x; git push --force'",
    "sh -c \"bash -c 'git push --force'\"",
    "bash <<EOF\ngit push --force\nEOF",
    "eval 'git push --force'",
    "git -C ../other -c a=b push --force",
    'echo "$(git push --force)"',
    "(cd x && git push --force) &",
    "for r in a b; do git push $r --force; done",
    "git push 2>&1 --force",
    "make && git push >/dev/null --force",
    "'git' \"push\" --for''ce",
    "\\git push --force",
    "echo a | xargs -n1 git push --force",
    "cat <<EOF > a; git push --force\nb\nEOF",
    "bash <<'EOF' 2>&1 | tail -3\ngit push --force\nEOF",
    "if then fi )\ngit push --force",
]
PASSED = [
    "git push origin main",
    "git commit -m 'git push --force'",
    'git commit -m "do not; git push --force && more"',
    "git push origin -o 'no --force here'",
    "git commit -m \"$(cat <<'EOF'\nWhy\n\ngit push --force is banned\nEOF\n)\"",
    "cat > notes.md <<EOF\ngit push --force\nEOF",
    "echo git push --force",
    "sudo grep git push --force",
    "ls # git push --force",
    "git push origin; echo --force",
    "bash script.sh 'git push --force'",
    "git commit -F - <<'EOF' 2>&1 | tail -3\nWhy\n\ngit push --force is refused\nEOF",
    "cat > a <<'EOF'; wc a\ngit push --force\nEOF",
    "",
]


def stops(line, command, folder="/project"):
    call = Call(folder, "Bash")
    call.runs(command)
    return stopping(checks_on(line), call, [folder]) is not None


@pytest.mark.parametrize("command", STOPPED)
def test_a_command_is_found_however_it_is_wrapped(command):
    assert stops(FORCE, command)


@pytest.mark.parametrize("command", PASSED)
def test_text_that_only_mentions_it_passes(command):
    assert not stops(FORCE, command)


def test_globs_are_whole_and_see_quoted_text_only_if_they_quote():
    assert [stops("deny command: `npm publish *`", f"npm {words}") for words in ("publish", "publish -w a", "pub")] == [
        True,
        True,
        False,
    ]
    assert not stops("deny command: `git stash`", "git stash list")
    assert stops("deny command: `scripts/deploy.sh *`", "./scripts/deploy.sh prod")
    assert not stops("deny command: `psql *DROP*`", "psql -c 'DROP TABLE a'")
    assert stops('deny command: `psql *"*DROP*"*`', "psql -c 'DROP TABLE a'")


@posix_only
def test_what_bash_really_runs_is_what_is_stopped(tmp_path):
    write(tmp_path, "bin/git", '#!/bin/sh\necho "$1 $2" >> "$RAN"\n').chmod(0o755)
    wrappings = [
        *("true && {}", "false || {}", "true; {}", "true\n{}", "echo a | {{ {}\n}}", "( {}\n)", "x=$( {}\n)"),
        *("if true; then {}\nfi", "for n in 1; do {}\ndone", "bash -c {quoted}", "env A=1 sh -ec {quoted}"),
        *("eval {quoted}", "echo {quoted}", "git commit -m {quoted}", "cat <<'END{n}'\n{}\nEND{n}"),
        *("bash <<'END{n}'\n{}\nEND{n}", "timeout 9 /bin/bash -c {quoted}", "A={quoted}"),
    ]
    chance, outcomes = random.Random(16), set()
    for _ in range(150):
        line = chance.choice(["git push --force", f"{tmp_path}/bin/git push --force", "git push origin"])
        for n in range(chance.randint(1, 3)):
            line = chance.choice(wrappings).format(line, quoted=shlex.quote(line), n=n)
        ran = write(tmp_path, "ran", "")
        subprocess.run(["bash", "-c", line], env={"PATH": f"{tmp_path}/bin:{os.defpath}", "RAN": ran}, input=b"")
        outcomes.add(is_forced := "push --force" in ran.read_text())
        assert stops(FORCE, line) == is_forced, line
    assert outcomes == {True, False}


@posix_only
@pytest.mark.parametrize(
    ("glob", "path", "is_stopped"),
    [
        ("db/migrations/**", "db/migrations/a/1.sql", True),
        ("db/migrations/**", "src/../db/migrations/1.sql", True),
        ("db/migrations/**", "link/1.sql", True),
        ("db/migrations/**", "vendor/db/migrations/1.sql", False),
        ("db/migrations/**", "../db/migrations/1.sql", False),
        ("db/migrations", "db/migrations/1.sql", True),
        ("/db/*.sql", "db/1.sql", True),
        ("db/*.sql", "db/a/1.sql", False),
        (".env", "app/.env", False),
        ("**/.env*", ".env.local", True),
        ("**/.env", "../other/.env", True),
        ("**/project/**", "a.txt", False),
        ("db/{a,b}/**", "db/b/1", True),
        ("app/[id]/**", "app/[id]/page", True),
        ("~/.ssh/**", "~/.ssh/config", True),
    ],
)
def test_paths_are_matched_from_the_root(tmp_path, glob, path, is_stopped):
    root = tmp_path.resolve() / "project"
    (root / "db/migrations").mkdir(parents=True)
    (root / "link").symlink_to("db/migrations")
    patch = f"apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a\n*** Move to: {path}\n*** End Patch\nEOF"
    for command in (f"echo a >> {path}", f"sed -i s/a/b/ {path}", patch):
        assert stops(f"deny edit: `{glob}`", command, str(root)) == is_stopped
    assert stops(f"deny read: `{glob}`", f"cat {path} | wc", str(root)) == is_stopped
    assert not stops(f"deny edit: `{glob}`", f"cat {path}; echo {path}", str(root))


@pytest.mark.parametrize(
    "text",
    [
        "- Never force-push.\n  - deny command: `git push *--force*`",
        "1. Never force-push.\n  - deny command: `git push *--force*`",
        "* Never\n  force-push. <!-- a: b; promoted 2026-01-01 -->\n\t* **Deny command:** `git push *--force*`.",
        "Never force-push.\n\n- deny command `git push *--force*`",
        "- Never force-push.\n  deny command: `git push *--force*`",
        "- Never force-push.\n\n  -\xa0deny\xa0commands: `` git push *--force* ``  <!-- why -->",
        "```\nunclosed\n\n- Never force-push.\n    - deny command: `git push *--force*`",
    ],
)
def test_a_check_is_read_as_people_type_it(text):
    (check,) = checks_in(f"# Charter\n\n{text}\n- Another rule.\n")
    assert (str(check), check.rule) == (FORCE, "Never force-push.")


def test_a_rule_keeps_its_lead_in_and_examples_are_no_checks():
    text = f"Never:\n- Force-push.\n  - {FORCE}\n\n```\n- {FORCE}\n```\n\n<!--\n- {FORCE}\n-->\n"
    assert [check.rule for check in checks_in(text)] == ["Never: Force-push."]


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("(cd db/migrations && ls); echo x > notes", False),
        ("cd db/migrations && ls && cd - && touch notes", False),
        ("(cd web && ls); echo x > db/migrations/1", True),
        ("pushd db && touch migrations/1", True),
        ('echo x > "$PWD/db/migrations/1"', True),
        ("cd db && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: migrations/1\n*** End Patch\nEOF", True),
        ("rm -r db", True),
        ("mv db old", True),
        ("git rm db/migrations/1", True),
        ("rm -r db/seeds web", False),
        ("cp db/migrations/1 /elsewhere", False),
    ],
)
def test_a_shells_edits_are_followed_from_folder_to_folder(command, is_stopped):
    assert stops("deny edit: `db/migrations/**`", command) == is_stopped


def test_a_search_for_a_name_does_not_read_that_file():
    assert not stops("deny read: `**/.env`", "rg -g '*.py' .env")
    assert stops("deny read: `**/.env`", "grep -A 2 a .env")
