"""What a host waits for: the hooks around each tool, with 100 checks, and the server's first answer."""

import json
import os
import subprocess
import sys
import time

from common import MEMTOOL, medians, sandbox, target

from memtool import Vault

WATCHING, SILENT = {"MEMTOOL_WATCH": "1"}, {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
CHECKS = ("command: `git push *--flag-{}*`", "command: `tool-{} *`", "edit: `db/{}/**`", "read: `**/secret-{}.*`")
ERROR = "Exit code 2\nfatal: the linker cannot find its library"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}

with sandbox(needs_data=False) as (_, scratch):
    vault, project = Vault.init(scratch / "vault").path, scratch / "project"
    rules = (f"- Rule {n}.\n  - deny {CHECKS[n % len(CHECKS)].format(n)}\n" for n in range(100))
    (scratch / "vault/charter.md").write_text("".join(rules))
    subprocess.run(["git", "init", "-q", project], check=True)
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost"]
    subprocess.run(["git", *identity, "commit", "-q", "--allow-empty", "-m", "Begin"], cwd=project, check=True)

    def hook(is_stopped: bool, tool: str, **given: str) -> None:
        event = {"hook_event_name": "PreToolUse", "session_id": "one", "tool_name": tool, "tool_input": given}
        command = [*MEMTOOL, "--vault", vault, "hook", "claude-code"]
        done = subprocess.run(command, cwd=project, input=json.dumps(event).encode(), capture_output=True)
        assert bool(done.stdout) == is_stopped

    for n in range(200):
        (scratch / f"vault/note{n}.md").write_text(f"src/part{n}.py is generated, so edit its schema.\n")

    def after(name: str, tool: str, given: dict[str, str], **more: str) -> None:
        event = {"hook_event_name": name, "session_id": "one", "tool_name": tool, "tool_input": given, **more}
        command = [*MEMTOOL, "--vault", vault, "hook", "claude-code"]
        done = subprocess.run(command, cwd=project, input=json.dumps(event).encode(), capture_output=True)
        assert bool(done.stdout) == ("src/part" in str(given))

    def first_answer(_: int) -> None:
        request = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([*MEMTOOL, "--vault", vault, "serve"], cwd=project, text=True, **pipes) as server:
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "serverInfo" in server.stdout.readline()
            server.kill()

    calls = {
        "a command that passes": lambda n: hook(False, "Bash", command=f"make -j{n} && git push origin main | tee log"),
        "a command that is stopped": lambda n: hook(True, "Bash", command=f"make -j{n} && sudo git push --flag-96"),
        "an edit that passes": lambda n: hook(False, "Edit", file_path=f"src/{n}.py"),
        "an edit that is stopped": lambda n: hook(True, "Edit", file_path=f"db/98/{n}.sql"),
        "after a read": lambda n: after("PostToolUse", "Read", {"file_path": f"{project}/src/{n}.py"}),
        "after a command": lambda n: after("PostToolUse", "Bash", {"command": f"cat src/{n}.py | wc"}),
        "after a failure": lambda n: after("PostToolUseFailure", "Bash", {"command": f"make -j{n}"}, error=ERROR),
    }
    python, *times = medians(60, lambda _: subprocess.run([sys.executable, "-c", "pass"]), *calls.values())
    for name, taken in zip(calls, times, strict=True):
        target(f"{name}: {taken:.0f} ms = {taken / python:.1f}x python -c pass <= 4x", taken <= 4 * python)
    with subprocess.Popen([*MEMTOOL, "--vault", vault, "watch"], env=os.environ | WATCHING, **SILENT) as watcher:
        time.sleep(15)
        for first, label in ((0, "without"), (100, "with")):
            os.environ.update(WATCHING if first else {})
            python, taken = medians(
                30,
                lambda _: subprocess.run([sys.executable, "-c", "pass"]),
                lambda n, first=first: after("PostToolUse", "Read", {"file_path": f"{project}/src/part{first + n}.py"}),
            )
            target(f"a read with an offer, {label} the watcher: {taken / python:.1f}x <= 4x", taken <= 4 * python)
        watcher.terminate()
    sdk, served = medians(9, lambda _: subprocess.run([sys.executable, "-c", "import mcp"]), first_answer)
    print(f"serve answers after {served:.0f} ms = {served / sdk:.2f}x python -c 'import mcp'")
