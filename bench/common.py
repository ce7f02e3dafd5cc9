"""What the benchmarks share: a sandbox, and timing."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from figures import failures

MEMTOOL = [sys.executable, "-m", "memtool"]


@contextmanager
def sandbox(needs_data: bool = True) -> Iterator[tuple[Path, Path]]:
    """The data folder, and a scratch folder that is also the home. Exits 1 if a figure has become worse."""
    data = Path("".join(sys.argv[1:2])).resolve()
    if needs_data and not (data / "locomo").is_dir():
        raise SystemExit(f"Usage: {sys.argv[0]} DATA, where DATA holds locomo/. See docs/measurements.md.")
    from huggingface_hub.constants import HF_HUB_CACHE

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(HF_HUB_CACHE=HF_HUB_CACHE, HOME=folder, GIT_CONFIG_NOSYSTEM="1", MEMTOOL_WATCH="0")
        for name in ("PYTHONDONTWRITEBYTECODE", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "MEMTOOL_VAULT"):
            os.environ.pop(name, None)
        yield data, Path(folder).resolve()
    if failures:
        raise SystemExit("Worse than recorded, or wrong: " + "; ".join(failures))


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def medians(rounds: int, *works: Callable[[int], object]) -> list[float]:
    """Median milliseconds of each. They take turns, so that a busy moment falls on all alike."""
    times: list[list[float]] = [[] for _ in works]
    for n in range(rounds + 2):
        for work, taken in zip(works, times, strict=True):
            start = time.perf_counter()
            work(n)
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken[2:]) for taken in times]


def peak_megabytes(command: list, environment: dict | None = None, wrapper: list | tuple = ()) -> float:
    """Of the largest of its processes. Through a small one, since a child's peak begins at that of its parent."""
    script = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=s.DEVNULL); "
    script += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    done = subprocess.run(
        [*wrapper, sys.executable, "-c", script, *command], env=environment, capture_output=True, check=True
    )
    return int(done.stdout) / 1024
