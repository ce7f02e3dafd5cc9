"""Runs the real `main` in a process forked from one that has done the imports, which are most of a command's time."""

import atexit
import gc
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_READ_AT_THE_START = ("PYTHON", "HF_", "LC_", "LANG", "NO_COLOR", "COLUMNS", "TMPDIR")
_STREAMS = ("stdin", "stdout", "stderr")
_own = threading.local()


def _settled(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_THE_START)}


def start():
    """Once for a session, in the environment that most tests have."""
    if sys.platform == "linux" and not os.environ.get("COLD") and not hasattr(_own, "server"):
        _own.settled = _settled(os.environ)
        _own.server = subprocess.Popen([sys.executable, __file__], stdin=-1, stdout=-1, text=True, cwd="/")


def run(command, folder, stdin, environment):
    """`None` where a fork would differ from a new process."""
    if not hasattr(_own, "server") or _settled(environment) != _own.settled:
        return None
    with tempfile.TemporaryDirectory() as streams:
        Path(streams, "stdin").write_bytes(stdin)
        _own.server.stdin.write(json.dumps([command, str(folder), environment, streams], default=str) + "\n")
        _own.server.stdin.flush()
        status = int(_own.server.stdout.readline())
        return subprocess.CompletedProcess(
            command, status, *(Path(streams, name).read_bytes() for name in _STREAMS[1:])
        )


def _become(arguments, folder, environment, streams):
    from memtool.__main__ import main

    signal.alarm(120)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    time.tzset()
    for n, name in enumerate(_STREAMS):
        os.dup2(os.open(Path(streams, name), os.O_WRONLY | os.O_CREAT if n else os.O_RDONLY), n)
        setattr(sys, name, open(n, "w" if n else "r", closefd=False))  # noqa: SIM115
    sys.argv[:], status = ["memtool", *arguments], 0
    try:
        main()
    except SystemExit as end:
        status = end.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def _serve():
    os.environ.update(OPENBLAS_NUM_THREADS="1", HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_VERBOSITY="error")
    import memtool
    from memtool.cli.parser import parser
    from memtool.search.model import find_model, load_model
    from memtool.store.settings import MODEL

    for module in pkgutil.walk_packages(memtool.__path__, "memtool."):
        if module.name not in ("memtool.anthropic", "memtool.agents.server"):
            import_module(module.name)
    for name in ("sklearn.cluster", "markdown_it", "rapidfuzz", "tomlkit"):
        import_module(name)
    # The parser loads half of itself only when it has arguments to read.
    with suppress(memtool.MemtoolError):
        parser()(["--vault", os.devnull, "list"], standalone_mode=False)
    with tempfile.TemporaryDirectory() as folder:
        load_model(find_model(MODEL, Path(folder), download=False, insist=False, progress=None))
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            try:
                _become(*json.loads(line))
            finally:
                traceback.print_exc()
                os._exit(99)
        sys.stdout.write(f"{os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}\n")
        sys.stdout.flush()


if __name__ == "__main__":
    _serve()
