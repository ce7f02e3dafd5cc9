import ctypes
import socket
import struct
import sys
from pathlib import Path

import pytest
from hosts import eventually, repository
from model_api import ModelAPI
from programs import INSTALLED, PROGRAMS
from support import git, write

from memtool import Vault
from memtool.watch import resident

_NEW_NETWORK, _SET_FLAGS, _UP = 0x40000000, 0x8914, 1
CHARTER = """# Charter

- Answer in short sentences. <!-- k3x9q2mf: heard, 2026-03-14; promoted 2026-03-15 -->
- Never force-push.
  - deny command: `git push *--force*`
- Ask before you touch a migration.
  - ask edit: `db/migrations/**`
"""


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.hosts)


@pytest.fixture
def api():
    """In a network of this test's own, which has nothing but loopback. Hosts inherit it."""
    if sys.platform != "linux" or not INSTALLED.exists() or any(name != "lo" for _, name in socket.if_nameindex()):
        pytest.skip("the real hosts run in `make test-hosts`")
    import fcntl

    assert ctypes.CDLL(None).unshare(_NEW_NETWORK) == 0
    with socket.socket() as line:
        fcntl.ioctl(line, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    stand_in = ModelAPI()
    yield stand_in
    stand_in.close()


@pytest.fixture(params=PROGRAMS)
def unconnected(request, api, home, tmp_path, monkeypatch):
    """With the real clock, the real deadlines, and no watcher yet."""
    monkeypatch.delenv("MEMTOOL_NOW")
    program = PROGRAMS[request.param](home, repository(tmp_path / "shop"), api)
    with Vault(Vault.init(tmp_path / "vault").path) as vault:
        write(vault, "charter.md", CHARTER)
        vault.verify("charter.md")
        vault.remember("The staging database listens on port 5433.", title="Staging port")
        vault.index()
        program.vault = vault
        program.log = lambda *words: _log(vault, words)
        yield program
        program.stop_service()
        program.memtool("--vault", vault.path, "watch", "--auto", "off")
        resident.stop(str(vault.path / ".git/memtool"))


@pytest.fixture
def program(unconnected):
    unconnected.said = unconnected.memtool("--vault", unconnected.vault.path, "connect", unconnected.name, "--yes")
    return unconnected


def _log(vault, words):
    """The turns of all logs, once they are committed. That happens after the host has exited."""
    from memtool.store import logs
    from memtool.store.documents import parsed

    def turns():
        paths = git(vault, "ls-tree", "-r", "--name-only", "HEAD", "sessions").split()
        found = [turn for path in paths for turn in logs.turns(parsed(path, (vault.path / path).read_bytes()))]
        return all(any(word in turn.text for turn in found) for word in words) and found

    return [(turn.who, turn.text) for turn in eventually(turns) if turn.who not in ("memtool", "end")]
