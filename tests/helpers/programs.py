"""The real hosts, each in a home of its own, with an empty environment, a made-up key and a stand-in model."""

import json
import os
import re
import shutil
import signal
import struct
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from model_api import Call
from support import MEMTOOL, write

INSTALLED = Path(__file__).parents[2] / ".venv/hosts/node_modules/.bin"
KEY = "made-up-key-0123456789abcdef"


class Program:
    name = command = first_keys = ""
    as_plugin = False

    def __init__(self, home, folder, api):
        self.home, self.folder, self.api = home, folder, api
        path = os.pathsep.join([os.path.dirname(shutil.which("node")), "/usr/bin", "/bin"])
        self.env = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8", "SHELL": "/bin/bash"}
        # The embedding model is the one thing that is shared with the real home.
        self.env |= {"HF_HUB_CACHE": os.environ["HF_HUB_CACHE"], "HF_HUB_OFFLINE": "1"}
        # Most tests run a host without a terminal, which is quicker, and play a person all the same.
        self.env |= {"MEMTOOL_PERSON": "1"}
        self.session, self.options = None, []
        self.set_up()

    def run(self, prompt, *steps, resume=False, trusting=True):
        """One process for one prompt. Returns the requests that the model was sent."""
        self.api.script, before = list(steps), len(self.api.requests)
        words = [INSTALLED / self.command, *self.arguments(prompt, resume, trusting)]
        done = subprocess.run(
            words, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180
        )
        self.output = done.stdout + done.stderr
        assert done.returncode == 0, self.output[-3000:]
        assert not self.api.script, self.output[-3000:]
        events = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        self.session = next(event[self.session_field] for event in events if self.session_field in event)
        return self.api.requests[before:]

    def memtool(self, *arguments, code=0):
        """As the person runs it, in this home."""
        done = subprocess.run([*MEMTOOL, *map(str, arguments)], cwd=self.folder, env=self.env, capture_output=True)
        assert done.returncode == code, done.stderr
        return done.stdout.decode()

    def on_terminal(self):
        return Screen(self)

    def stop_service(self):
        """End what it has left running."""

    def transcripts(self):
        return self.home / self.keeps_transcripts


class Screen:
    """A host on a pseudo-terminal, for several prompts in one process."""

    def __init__(self, program):
        import fcntl
        import pty
        import termios

        self.api, self.shown, self.before = program.api, "", ""
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        self._process = subprocess.Popen(
            ["setsid", "--ctty", INSTALLED / program.command, *program.on_screen],
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            cwd=program.folder,
            env=program.env | {"TERM": "xterm-256color"},
        )
        os.close(theirs)
        self._program = program
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError):
            while data := os.read(self._ours, 1 << 16):
                # Hosts ask where the cursor is, and what the terminal can do.
                for question, answer in ((b"\x1b[6n", b"\x1b[1;1R"), (b"\x1b[c", b"\x1b[?62c")):
                    if question in data:
                        os.write(self._ours, answer)
                self.shown += data.decode(errors="replace")

    def __enter__(self):
        try:
            self.wait_for(self._program.ready)
            if self._program.first_keys:
                self.settle()
                self.press(self._program.first_keys)
            self.settle()
        except BaseException as error:
            self.__exit__(error)
            raise
        return self

    def __exit__(self, error, *_):
        try:
            if not error:
                self.enter(self._program.leaving)
                self._process.wait(60)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            os.close(self._ours)

    @property
    def text(self):
        """Without spaces, since hosts draw those by moving the cursor."""
        return re.sub(r"\x1b\[[^a-zA-Z]*[a-zA-Z]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|[\s\u2500-\u28ff]", "", self.shown)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.text[-1500:]
            assert self._process.poll() is None, self.text[-1500:]
            time.sleep(0.05)

    def wait_for(self, words):
        self.wait_until(lambda: "".join(words.split()) in self.text)

    def settle(self):
        """Until nothing has been drawn for a while. Some screens never rest."""
        for _ in range(8):
            before = len(self.shown)
            time.sleep(1.5)
            if len(self.shown) == before:
                return

    def press(self, keys):
        os.write(self._ours, keys.encode())

    def enter(self, line):
        self.before, self.shown = self.before + self.text, ""
        self.press(line)
        self.wait_for(line[-12:])
        # Enter right after other keys is taken for part of a paste.
        time.sleep(0.6)
        self.press("\r")

    def say(self, prompt, *steps):
        """Returns the turn's requests."""
        ending, before = f"Turn{len(self.api.requests)}ends.", len(self.api.requests)
        self.api.script = [*steps, ending]
        self.enter(prompt)
        self.wait_for(ending)
        self.settle()
        return self.api.requests[before:]


class ClaudeCode(Program):
    name, command, session_field = "claude-code", "claude", "session_id"
    keeps_transcripts, ready, leaving, clearing = ".claude/projects", "for shortcuts", "/exit", "/clear"
    on_screen = ("--permission-mode", "default", "--allowedTools", "Bash")

    def set_up(self):
        self.env |= {"ANTHROPIC_BASE_URL": self.api.url, "ANTHROPIC_API_KEY": KEY}
        self.env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
        seen = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []}}
        projects = {str(self.folder): {"hasTrustDialogAccepted": True}}
        write(self.home, ".claude.json", json.dumps(seen | {"projects": projects}))

    def arguments(self, prompt, resume, trusting):
        more = ["--resume", self.session] if resume else []
        more += (
            ["--allowedTools", "Bash,Read,Write,Edit,Agent,mcp__memtool,mcp__plugin_memtool_memtool"]
            if trusting
            else []
        )
        return ["-p", prompt, "--output-format", "stream-json", "--verbose", *more]

    def tool(self, name, /, **arguments):
        return Call(f"mcp__{'plugin_memtool_' if self.as_plugin else ''}memtool__{name}", arguments)

    def shell(self, command):
        return Call("Bash", {"command": command})

    def create(self, file, text):
        return Call("Write", {"file_path": str(file), "content": text})

    def read(self, file):
        return Call("Read", {"file_path": str(file)})

    def delegate(self, prompt):
        return Call("Agent", {"description": "Look", "prompt": prompt, "subagent_type": "general-purpose"})


class Codex(Program):
    name, command, session_field = "codex", "codex", "thread_id"
    keeps_transcripts, ready, leaving, clearing = ".codex/sessions", "Use existing model", "/quit", "/clear"
    on_screen = ("--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access")
    first_keys = "2"
    """It begins by offering a newer model."""

    def set_up(self):
        self.env |= {"MADE_UP_KEY": KEY}
        lines = ['model = "gpt-5.5"', 'model_provider = "stand-in"', "check_for_update_on_startup = false"]
        lines += ["[model_providers.stand-in]", 'name = "stand-in"', f'base_url = "{self.api.url}/v1"']
        lines += ['env_key = "MADE_UP_KEY"', 'wire_api = "responses"']
        lines += ["[analytics]", "enabled = false", "[features]", "plugins = false", "apps = false"]
        lines += [f'[projects."{self.folder}"]', 'trust_level = "trusted"']
        write(self.home, ".codex/config.toml", "\n".join(lines) + "\n")

    def arguments(self, prompt, resume, trusting):
        more = ["--sandbox", "danger-full-access"] if trusting else []
        approving = ["-c", 'mcp_servers.memtool.default_tools_approval_mode="approve"']
        more += (
            approving if trusting and "mcp_servers.memtool" in (self.home / ".codex/config.toml").read_text() else []
        )
        more += ["resume", self.session] if resume else []
        return ["exec", "--json", "--dangerously-bypass-hook-trust", *self.options, *more, prompt]

    def tool(self, name, /, **arguments):
        return Call(name, arguments, "mcp__memtool")

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def create(self, file, text):
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {file}\n+{text}\n*** End Patch\n")

    def delegate(self, prompt):
        return Call("spawn_agent", {"message": prompt}, "multi_agent_v1")


class GeminiCLI(Program):
    name, command, session_field = "gemini-cli", "gemini", "session_id"
    keeps_transcripts, ready, leaving, clearing = ".gemini/tmp", "Type your message", "/quit", "/clear"
    on_screen = ("-m", "gemini-2.5-flash", "--yolo")

    def set_up(self):
        self.env |= {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.api.url}
        self.env |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        write(self.home, ".gemini/settings.json", json.dumps(settings))

    def arguments(self, prompt, resume, trusting):
        more = ["--resume", self.session] if resume else []
        more += ["--yolo"] if trusting else []
        return ["-m", "gemini-2.5-flash", "-o", "stream-json", *self.options, *more, "-p", prompt]

    def tool(self, name, /, **arguments):
        return Call(f"mcp_memtool_{name}", arguments)

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def create(self, file, text):
        return Call("write_file", {"file_path": str(file), "content": text})

    def read(self, file):
        return Call("read_file", {"file_path": str(file)})

    def delegate(self, prompt):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})


class OpenCode(Program):
    name, command, session_field = "opencode", "opencode", "sessionID"
    keeps_transcripts, ready, leaving, clearing = "exported.json", "Ask anything", "/exit", "/clear"
    on_screen, exporting = (), ("export",)

    def set_up(self):
        self.env |= {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"}
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{self.api.url}/v1", "apiKey": KEY},
            "models": {"model": {"name": "model", "limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {"model": "stand-in/model", "provider": {"stand-in": provider}, "autoupdate": False}
        folder = self.home / ".config/opencode"
        write(folder, "opencode.json", json.dumps(settings))
        # Otherwise it tries to install its plugin library.
        (folder / "node_modules").mkdir()
        needs = {"dependencies": {"@opencode-ai/plugin": "*"}}
        write(folder, "package.json", json.dumps(needs))
        write(folder, "package-lock.json", json.dumps({"lockfileVersion": 3, "packages": {"": needs}}))

    def arguments(self, prompt, resume, trusting):
        more = ["--session", self.session] if resume else ["--title", "t"]
        return ["run", "--format", "json", *more, *(["--auto"] if trusting else []), *prompt.split()]

    def tool(self, name, /, **arguments):
        return Call(f"memtool_{name}", arguments)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def create(self, file, text):
        return Call("write", {"filePath": str(file), "content": text})

    def read(self, file):
        return Call("read", {"filePath": str(file)})

    def delegate(self, prompt):
        return Call("task", {"description": "Look", "prompt": prompt, "subagent_type": "general"})

    def transcripts(self):
        with open(super().transcripts(), "wb") as file:
            words = [INSTALLED / self.command, *self.exporting, self.session]
            subprocess.run(words, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, stdout=file, check=True)
        return super().transcripts()


class OpenCode2(OpenCode):
    """With a server of its own, which ends with it. Without that option it starts a service that stays."""

    command = Path(__file__).parents[2] / ".venv/opencode-2/node_modules/.bin/opencode"
    on_screen, exporting = ("--standalone",), ("session", "export", "--standalone")

    def set_up(self):
        super().set_up()
        self.options = ["--standalone"]

    def arguments(self, prompt, resume, trusting):
        run, *rest = super().arguments(prompt, resume, trusting)
        return [run, *self.options, *rest]

    def shell(self, command):
        return Call("shell", {"command": command})

    def create(self, file, text):
        return Call("write", {"path": str(file), "content": text})

    def read(self, file):
        return Call("read", {"path": str(file)})

    def delegate(self, prompt):
        return Call("subagent", {"description": "Look", "prompt": prompt, "agent": "general"})

    def stop_service(self):
        words = [INSTALLED / self.command, "service", "stop"]
        subprocess.run(words, cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)


PROGRAMS = {program.name: program for program in (ClaudeCode, Codex, GeminiCLI, OpenCode)} | {"opencode-2": OpenCode2}


def slow_to_serve(script, real):
    """Write a script that runs the real program, and for a server only after three seconds."""
    script.unlink(missing_ok=True)
    script.write_text(f'#!/bin/sh\ncase "$*" in *serve*) sleep 3 ;; esac\nexec {real} "$@"\n')
    script.chmod(0o755)


def only(*names):
    return pytest.mark.parametrize("unconnected", names, indirect=True)
