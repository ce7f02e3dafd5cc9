"""The hosts that memtool knows, and what they have together. A new host is listed here."""

import os
import re

from memtool.hosts.claude_code import ClaudeCode
from memtool.hosts.claude_desktop import ClaudeDesktop
from memtool.hosts.codex import Codex
from memtool.hosts.cursor import Cursor
from memtool.hosts.gemini_cli import GeminiCLI
from memtool.hosts.host import Host
from memtool.hosts.opencode import OpenCode
from memtool.text.quote import TAG

HOSTS = {host.name: host for host in (ClaudeCode(), Codex(), GeminiCLI(), OpenCode(), Cursor(), ClaudeDesktop())}

# A log names a call by its host's word for the tool. These are in lower case.
SHELLS = {tool for host in HOSTS.values() for tool in host.shells}
EDITORS = {tool for host in HOSTS.values() for tool in host.editors}
READERS = {tool for host in HOSTS.values() for tool in host.readers}
PATCH_TOOLS = {tool for host in HOSTS.values() for tool in host.patchers}

_TAGS = "|".join([TAG, "tool_result|function_results", *(host.tags for host in HOSTS.values() if host.tags)])
# A tag that is never closed counts only on a line of its own: within a sentence, it is being talked about.
_HOSTS_PARTS = rf"(?sm)<({_TAGS})(?:\s[^<>]*)?>.*?</\1>|^<(?:{_TAGS})>$.*"
_SCANNED = 100_000


def typed_part(prompt: str) -> str:
    """A prompt as it was entered, without what any host put around it. They copy each other's forms."""
    text = prompt[:_SCANNED].lstrip()
    if "<" in text:
        text = re.sub(_HOSTS_PARTS, "", text).lstrip()
    for host in HOSTS.values():
        text = host.unwrapped(text)
    return (text + prompt[_SCANNED:]).strip()


def is_in_agents_shell() -> bool:
    """Whether an agent, and not the person, seems to have started this command."""
    return any(host.shell_variable in os.environ for host in HOSTS.values() if host.shell_variable)


def full_name(name: str) -> str:
    """The name of the host that has this alias. Any other name stays as it is."""
    return next((host.name for host in HOSTS.values() if name and host.alias == name), name)


def host_named(name: str) -> Host:
    if (host := HOSTS.get(full_name(name))) is None:
        from memtool.errors import MemtoolError, did_you_mean

        raise MemtoolError("usage", f"{name!r} is not a host that memtool knows.", did_you_mean(name, tuple(HOSTS)))
    return host
