"""Whether a stranger could read a remote: git asks it with none of the person's credentials."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from memtool.git import failures
from memtool.git.run import ENVIRONMENT, Git
from memtool.machine.processes import NO_WINDOW

_READ_DIRECTLY = ("http", "https", "git", "ftp", "ftps")
_SSH = re.compile(r"(?:ssh|git\+ssh|ssh\+git)://(?:[^/]*@)?(\[[^/]+\]|[^/:]+)(?::\d*)?/(.*)")
_SCP_STYLE = re.compile(r"(?:[^/:]*@)?(\[[^/]+\]|[^/:]+):(?!//|:)/?(.*)")
# Only what finds git and the way to a server is passed on. Anything else might identify the person.
_VARIABLES = re.compile(
    r"(?i)PATH|SYSTEMROOT|(DY)?LD_LIBRARY_PATH|GIT_EXEC_PATH|\w+_proxy"
    r"|GIT_SSL_(CAINFO|CAPATH|NO_VERIFY)|SSL_CERT_(FILE|DIR)|CURL_CA_BUNDLE"
)
_SETTINGS = re.compile(r"(?m)^(http\.(?:proxy|sslcainfo|sslcapath|sslverify|sslbackend|curloptresolve)) (.*)$")
_TURNED_AWAY = re.compile(
    r"could not read (Username|Password)|Authentication failed|returned error: 40[134]|' not found"
    # A page to log in on, in place of the repository.
    r"|unable to update url base|is this a git repository"
)


class _Stranger(Git):
    """A git whose home is an empty folder, so that it finds no helper, header, cookie, certificate or netrc."""

    def environment(self, more: Mapping[str, str]) -> dict[str, str]:
        passed_on = {name: value for name, value in os.environ.items() if _VARIABLES.fullmatch(name)}
        apart = {"HOME": str(self.root), "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        return {**passed_on, **ENVIRONMENT, **apart, **more}


def is_local(url: str) -> bool:
    return url.startswith("file://") or os.path.isabs(url) or ":" not in url.partition("/")[0]


def without_login(url: str) -> str | None:
    """The address without its user and password; `None` if its protocol cannot be tried that way."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{re.sub(r'^[^/]*@', '', rest)}" if scheme.lower() in _READ_DIRECTLY else None


def https_twin(url: str) -> str | None:
    """Where a hosting service would show the repository of an SSH address; `None` for any other address."""
    ssh = _SSH.fullmatch(url) or _SCP_STYLE.fullmatch(url)
    return f"https://{_real_host(ssh[1])}/{ssh[2]}" if ssh else None


def _real_host(host: str) -> str:
    """The host that a name in the person's SSH configuration stands for. `ssh -G` connects to nothing."""
    with suppress(OSError, subprocess.TimeoutExpired):
        command = ["ssh", "-G", "--", host.strip("[]")]
        settings = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=5, creationflags=NO_WINDOW
        ).stdout
        if named := re.search(r"(?m)^hostname (\S+)", settings):
            return f"[{named[1]}]" if ":" in named[1] else named[1]
    return host


def is_readable(git: Git, url: str, seconds: float) -> bool | None:
    """Whether the repository at an address without a login answers a stranger; `None` if that cannot be told."""
    settings = git.text("config", "--get-urlmatch", "http", url, ok=(0, 1, 128))
    # Left to itself, git would offer a Kerberos ticket.
    options = ["-c", "http.emptyAuth=false"]
    for key, value in _SETTINGS.findall(settings):
        options += ["-c", f"{key}={os.path.expanduser(value)}"]
    with tempfile.TemporaryDirectory() as home:
        packets = Path(home, "packets")
        try:
            stranger = _Stranger(Path(home), seconds)
            refs = stranger.run("ls-remote", "--", url, options=tuple(options), env={"GIT_TRACE_PACKET": str(packets)})
        except failures.TimedOut:
            return None
        except failures.Failed as error:
            return False if _TURNED_AWAY.search(error.output) else None
        # git takes any web page for an empty repository, but only a real one answers in packets.
        return bool(refs) or packets.exists()
