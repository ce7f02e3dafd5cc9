"""The part of recall_speed.py that times hooks and the MCP server, through the commands that `connect` writes."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from common import medians, target
from mcp import Client, StdioServerParameters


def measure(vault: Path, scratch: Path, questions: list[str]) -> None:
    project = scratch / "project"
    project.mkdir()
    memtool = [sys.executable, "-P", "-m", "memtool", "--vault", str(vault)]

    def run(*command: str, stdin: bytes = b"", folder: Path = project) -> bytes:
        return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=True).stdout

    def hook(name: str, session: object = "one", **fields: object) -> bytes:
        event = {"hook_event_name": name, "session_id": str(session), "cwd": str(project), **fields}
        return run(*memtool, "hook", "claude-code", stdin=json.dumps(event).encode())

    def failures() -> list[str]:
        return [each["reason"] for each in json.loads(run(*memtool, "status", "--json"))["hook_failures"]]

    run("git", "init", "-q")
    run("git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "--allow-empty", "-m", "Begin")
    hooks = {
        "start": lambda n: hook("SessionStart", n, source="startup"),
        "prompt": lambda n: hook("UserPromptSubmit", n, prompt=questions[200 + n]),
        "late": lambda n: hook("PostToolUse", n, tool_name="Bash", tool_input={"command": "make"}),
        "tool": lambda n: hook("PostToolUse", n, tool_name="Bash", tool_input={"command": f"make test-{n}"}),
        "stop": lambda n: hook("Stop", n, last_assistant_message=f"That is done, for the {n}th time."),
        "end": lambda n: hook("SessionEnd", n, reason="other"),
    }
    slowest = dict.fromkeys(hooks, 0.0)
    for n in range(8):
        for name, send in hooks.items():
            start = time.perf_counter()
            send(n)
            slowest[name] = max(slowest[name], time.perf_counter() - start)
    late = slowest.pop("late")
    target(f"the hook after a prompt, which gives what that one missed, < 4 s: {late:.2f} s", late < 4)
    times = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in slowest.items())
    target(f"without the watcher, the slowest of each hook < 1 s: {times}", max(slowest.values()) < 1)
    print(f"cut short: {failures() or 'none'}")

    del os.environ["MEMTOOL_WATCH"]
    server = StdioServerParameters(command=memtool[0], args=[*memtool[1:], "serve"], env=dict(os.environ), cwd=project)
    with subprocess.Popen([*memtool, "watch"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as watcher:
        try:
            time.sleep(8)
            offered = []
            python, prompt, tool, stop = medians(
                60,
                lambda _: run(sys.executable, "-c", "pass"),
                lambda n: offered.append(bool(hook("UserPromptSubmit", prompt=questions[300 + n]))),
                lambda n: hook("PostToolUse", tool_name="Bash", tool_input={"command": f"make test-{n}"}),
                lambda n: hook("Stop", last_assistant_message=f"That is done, for the {n}th time."),
            )
            print(f"python -c pass: {python:.0f} ms; {sum(offered)} of {len(offered)} prompts got an offer")
            for name, taken, most in (("tool", tool, 4), ("stop", stop, 4), ("prompt", prompt, 8)):
                target(f"{name} hook {taken:.0f} ms = {taken / python:.1f}x <= {most}x", taken <= most * python)

            with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

                def recall(n: int) -> None:
                    result = portal.call(client.call_tool, "recall", {"question": questions[400 + n]})
                    assert result.structured_content["hits"][0]["signals"]["semantic"]

                status, asked = medians(100, lambda _: run("git", "status", folder=vault), recall)
            target(
                f"MCP recall {asked:.0f} ms = {asked / status:.2f}x git status ({status:.0f} ms) <= 1x", asked <= status
            )
        finally:
            watcher.terminate()
