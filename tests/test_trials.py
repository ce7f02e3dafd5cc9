"""Short forms of the trials in bench/faults.py, and the faults of a machine."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import read_histories
from histories import trial
from machines import settle
from support import MEMTOOL, git, git_hook, posix_only, refused, write
from typer.main import get_command
from writers import write_at_once

from memtool import Vault
from memtool.cli.parser import parser

pytestmark = pytest.mark.long

HERE = Path(__file__).parent


def test_eight_writers_at_once(vault, shop):
    assert write_at_once(vault, shop, 3) == 24


@posix_only
def test_a_killed_operation_happens_whole_or_not_at_all(tmp_path):
    done = subprocess.run(
        [sys.executable, HERE / "helpers/killing.py", tmp_path, "23", "5"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "killed 5 times" in done.stdout, done.stderr


@pytest.mark.parametrize("seed", [4, 7, 14])
def test_three_clones_lose_no_sentence_and_serve_no_private_one(seed):
    """The first release loses a sentence in the first and the last of these, and serves a private one in the second."""
    done = trial(seed)
    assert done["erases"]
    assert done["private sentences"]
    assert done["served sentences"]
    assert not done["needlessly withheld sentences"]


def test_with_a_drafter_that_lies_no_private_wording_is_served_and_no_erased_one_is_left():
    done = read_histories.trial(1)
    assert done["erases"]
    assert done["private sentences"]
    assert done["served facts"]


@posix_only
def test_the_lock_of_a_git_that_was_killed_with_its_writer_is_cleared(vault):
    hook = git_hook(vault, "reference-transaction", "kill -9 $WRITER $PPID")
    writer = ["sh", "-c", 'WRITER=$$ exec "$@"', "sh", *MEMTOOL, "--vault", vault.path, "remember", "Killed."]
    assert subprocess.run(writer).returncode == -9
    hook.unlink()
    assert list(vault.path.glob(".git/**/main.lock"))
    assert vault.remember("The next.").commit
    assert vault.list().total == 2


@posix_only
@pytest.mark.parametrize("fault", ["lock", "signer", "hook"])
def test_a_sync_that_git_cannot_commit_says_why_and_later_catches_up(laptop, desktop, fault):
    desktop.remember("There.")
    desktop.sync()
    write(laptop, "here.md", "Here.")
    place = {
        "lock": lambda: write(laptop, ".git/index.lock", ""),
        "signer": lambda: write(
            Path.home(), ".config/git/config", "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n"
        ),
        "hook": lambda: git_hook(laptop, "pre-commit", "echo not today; exit 1"),
    }[fault]()
    git(laptop, "config", "include.path", place if fault == "signer" else "none")
    with refused("git", {"lock": "index.lock", "signer": "sign", "hook": "not today"}[fault]):
        laptop.sync()
    place.unlink()
    assert settle(laptop, desktop).changed == ["here.md"]


def test_a_sync_needs_no_git_identity_and_no_cache(laptop, desktop, home):
    write(home, ".gitconfig", "[user]\nuseConfigOnly = true\n")
    for vault in (laptop, desktop):
        vault.remember(f"On the {vault.path.name}.")
        vault.close()
    shutil.rmtree(laptop.path / ".git/memtool/cache")
    for place in desktop.path.glob(".git/memtool/cache/*"):
        place.write_bytes(b"\0damaged" * 999)
    settle(laptop, desktop)
    assert Vault(desktop.path).list().total == 3


SMALL_DISK = """
mount -t tmpfs -o size=2m none "$1" && cd "$1" || exit 77
shift
"$@" clone "$REMOTE" vault && cd vault && echo "By hand." > hand.md || exit 1
if [ "$FAULT" = full ]; then cat /dev/zero > ../filler; else mount -o remount,ro ..; fi 2> /dev/null
"$@" remember "Refused." && exit 2
"$@" sync && exit 3
"$@" recall "When do we leave?" | grep -q Monday || exit 4
if [ "$FAULT" = full ]; then rm ../filler; else mount -o remount,rw ..; fi
"$@" sync && "$@" check
"""


@pytest.mark.parametrize(("fault", "said"), [("full", "No space left"), ("read-only", "Read-only file system")])
def test_a_real_disk_that_is_full_or_read_only(laptop, remote, tmp_path, fault, said):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
        pytest.skip("needs a mount namespace")
    command = ["unshare", "-rm", "sh", "-c", SMALL_DISK, "sh", write(tmp_path, "disk/.keep", "").parent, *MEMTOOL]
    done = subprocess.run(
        command, env=os.environ | {"REMOTE": str(remote), "FAULT": fault}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count(said) >= 2, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    assert laptop.sync().changed == ["hand.md"]


OFFLINE = Path(HERE, "offline_commands.txt").read_text(encoding="utf-8").splitlines()
IN_ONE_PROCESS = """
import os, shlex, sys
from memtool.__main__ import main
for line in sys.argv[1:]:
    sys.argv[1:] = shlex.split(line)
    try:
        main()
    except SystemExit as end:
        assert end.code != 2, line
"""


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_no_command_but_sync_and_clone_opens_a_connection(rough, home):
    """Traced at the system's level, so native libraries and child processes count too."""
    assert {line.split()[0] for line in OFFLINE} | {"share", "sync", "clone"} == set(get_command(parser()).commands)

    def connections(*lines, folder=rough.path):
        tracing = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg", "-o", home / "calls"]
        subprocess.run(
            [*tracing, sys.executable, "-c", IN_ONE_PROCESS, *lines],
            cwd=folder,
            input=b"",
            check=True,
            capture_output=True,
        )
        return [line for line in (home / "calls").read_text().splitlines() if "AF_INET" in line]

    write(rough.path.parent, "notes.md", "A note from elsewhere.")
    git(rough, "init", "-q", "../shop")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        git(rough, "remote", "add", "origin", f"git://127.0.0.1:{ours.getsockname()[1]}/vault")
        assert connections("sync", *OFFLINE) == []
        assert connections(f"--vault {rough.path} share", folder=rough.path.parent / "shop") == []
        assert connections("sync --remote origin")
