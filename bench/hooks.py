"""What a host waits for: the hook before each tool, with 100 checks, and the server's first answer."""

import json
import subprocess
import sys

from common import MEMTOOL, medians, sandbox, target

from memtool import Vault

CHECKS = ("command: `git push *--flag-{}*`", "command: `tool-{} *`", "edit: `db/{}/**`", "read: `**/secret-{}.*`")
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
    }
    python, *times = medians(60, lambda _: subprocess.run([sys.executable, "-c", "pass"]), *calls.values())
    for name, taken in zip(calls, times, strict=True):
        target(f"{name}: {taken:.0f} ms = {taken / python:.1f}x python -c pass <= 4x", taken <= 4 * python)
    sdk, served = medians(9, lambda _: subprocess.run([sys.executable, "-c", "import mcp"]), first_answer)
    print(f"serve answers after {served:.0f} ms = {served / sdk:.2f}x python -c 'import mcp'")
