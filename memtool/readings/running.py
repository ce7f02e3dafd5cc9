"""One run of the drafter, sealed off from tools, files and hooks: a host by its name, or a shell line."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from memtool.errors import Unreadable
from memtool.hosts.drafters import DRAFTERS
from memtool.hosts.drafting import Failure, Reply
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.machine.processes import Finished, Overrun, run_bounded
from memtool.text.encoding import decode, readable, with_line_end

OPENING = "This is a request from memtool to its drafter, and no message from a person."
"""Each prompt's first line. By it an import knows these runs, and no host takes the prompt for a slash command."""
_MOST_BYTES = 1024 * 1024
_MOST_BYTES_OF_A_HOST = 16 * _MOST_BYTES
"""A host also prints its events, and its catalog of models."""
_SECONDS_FOR_THE_ACCOUNT = 30
_SEE_COMMAND = "`memtool drafter` shows its command."
_PROGRAM = re.compile(
    r"""(?:(?:\w+=(?:"[^"]*"|'[^']*'|\S)*|env|nice|npx|bunx|-y|--yes|timeout +\S+) +)*"""  # what only starts a program
    r"""(?P<program>"[^"]*"|'[^']*'|[^\s"';&|]+)"""
)
_MENTION = re.compile(r"(?<!\w)@|\$(?=[\w:-]*[^\W\d])")
"""Even without tools, a host attaches the file that `@path` names, or the skill that `$name` does."""
_FULL_WIDTH = {"@": "\uff20", "$": "\uff04"}


def name_of(command: str) -> str:
    """The name of the program that a shell line starts."""
    start = _PROGRAM.match(command)
    return (start and Path(start["program"].strip("\"'")).stem) or "drafter"


def host_in(command: str) -> Host | None:
    """The host that a shell line starts, if it begins with one."""
    program = name_of(command)
    return next((host for host in HOSTS.values() if host.program and program in (host.program, host.name)), None)


def account_of(command: str) -> str:
    """Who would pay for a call now. Empty for a shell line, of which that cannot be known. Raises Failure."""
    drafter = DRAFTERS.get(command)
    if not drafter:
        return ""
    with _empty_folder() as folder:
        account = drafter.account(partial(_run_host, drafter.host, folder, _SECONDS_FOR_THE_ACCOUNT))
    if not account:
        raise drafter.not_logged_in(f"{drafter.host.title} is not logged in")
    return account


def run(command: str, model: str, instructions: str, text: str, seconds: int) -> Reply:
    """The reply, with the signs that were defused as they stood in the text. Raises Failure."""
    original = instructions + text
    instructions, text = _defused(instructions), _defused(text)
    with _empty_folder() as folder:
        if drafter := DRAFTERS.get(command):
            file = folder / "instructions.txt"
            file.write_text(instructions, encoding="utf-8")
            run_host = partial(_run_host, drafter.host, folder, seconds)
            reply = drafter.ask(run_host, file, f"{OPENING}\n\n{text}", model)
        else:
            reply = _run_line(command, folder, seconds, f"{OPENING}\n\n{instructions}\n{text}")
    words = with_line_end(readable(reply.text)).strip()
    if not words:
        raise Failure("wrote nothing", _SEE_COMMAND, reply.tokens)
    return reply._replace(text=_restored(words, original))


def _defused(text: str) -> str:
    """The text with full-width signs in its mentions. Unlike a backslash, they stay valid when quoted in JSON."""
    return _MENTION.sub(lambda sign: _FULL_WIDTH[sign[0]], readable(text))


def _restored(reply: str, original: str) -> str:
    """The reply with plain signs, but for those that the person wrote in full width themselves."""
    for plain, wide in _FULL_WIDTH.items():
        # JSON may spell the sign as an escape.
        reply = re.sub(rf"(?i)(?<!\\)((?:\\\\)*)\\u{ord(wide):04x}", rf"\1{wide}", reply)
        reply, *after_signs = reply.split(wide)
        for rest in after_signs:
            word = re.findall(r"\w*", rest)[0]
            reply += (wide if wide + word in original and plain + word not in original else plain) + rest
    return reply


@contextmanager
def _empty_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _run_host(
    host: Host, folder: Path, seconds: int, arguments: list[str], stdin: str = "", variables: Mapping[str, str] = {}
) -> Finished:
    program = shutil.which(host.program)
    if not program:
        raise Failure(f"needs `{host.program}`, which is not on the PATH", f"Install {host.title}, or add it there.", 0)
    return _run_sealed([program, *arguments], stdin, folder, variables, seconds, _MOST_BYTES_OF_A_HOST)


def _run_line(command: str, folder: Path, seconds: int, prompt: str) -> Reply:
    done = _run_sealed(_with_sealing_options(command), prompt, folder, {}, seconds, _MOST_BYTES)
    if done.status:
        errors = f" ({done.errors[-300:].strip()})" if done.errors.strip() else ""
        raise Failure(f"ended with status {done.status}{errors}", _SEE_COMMAND)
    try:
        return Reply(decode(done.output)[0])
    except Unreadable:
        raise Failure("wrote something that is not text", _SEE_COMMAND) from None


def _run_sealed(
    command: str | list[str], stdin: str, parent: Path, variables: Mapping[str, str], seconds: int, most_bytes: int
) -> Finished:
    """A run in a new folder, in which every host is sealed, since a script may start any."""
    try:
        folder = tempfile.mkdtemp(dir=parent)
        # With this, memtool's own hooks log nothing and refuse every call, and its server has no tools.
        environment = {**os.environ, **variables, "MEMTOOL_DRAFTING": "1"}
        for host in HOSTS.values():
            environment |= host.seal(Path(folder))
        return run_bounded(command, stdin.encode(), folder, environment, seconds, most_bytes)
    except Overrun as overrun:
        raise Failure(str(overrun), "`memtool drafter` shows its command, and `--seconds` gives it longer.") from None
    except OSError as error:
        raise Failure(f"could not be started ({error})", _SEE_COMMAND, 0) from None


def _with_sealing_options(command: str) -> str:
    """The shell line, with the options that leave a host without tools, servers or history, if it begins with one."""
    start, host = _PROGRAM.match(command), host_in(command)
    if not start or not host:
        return command
    opening, options = re.compile(host.sealed_after).match(command, start.end()), host.sealing_options(command.split())
    if not opening or not options:
        return command
    quoted = subprocess.list2cmdline(options) if os.name == "nt" else shlex.join(options)
    return f"{command[: opening.end()]} {quoted}{command[opening.end() :]}"
