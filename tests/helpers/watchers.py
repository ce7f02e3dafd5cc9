"""A real watcher, for as long as a test needs it."""

import subprocess
from contextlib import contextmanager

from hosts import eventually
from support import MEMTOOL

from memtool.watch import client


def state(vault):
    return str(vault.path / ".git/memtool")


def running(vault):
    return client.ask(state(vault), {"do": "status"}, 30)


@contextmanager
def watching(vault, *options):
    with subprocess.Popen([*MEMTOOL, "--vault", vault.path, "watch", *options]) as watcher:
        try:
            eventually(lambda: watcher.poll() is not None or running(vault))
            yield watcher
        finally:
            watcher.terminate()
