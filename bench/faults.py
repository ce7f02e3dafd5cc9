"""The long forms of the trials in tests/test_trials.py. Each ends in a traceback if anything was lost."""

import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from common import sandbox
from figures import require

from memtool import Vault

HELPERS = Path(__file__).parents[1] / "tests/helpers"
sys.path.append(str(HELPERS))
HISTORIES, READ_HISTORIES = 1000, 40


def writers(scratch: Path) -> None:
    from hosts import repository
    from writers import write_at_once

    with Vault(Vault.init(scratch / "vault").path) as vault:
        written = write_at_once(vault, repository(scratch / "project"), 125)
    require(f"{written:,} writes by 8 writers are each there once", written == 1000)


def kills(scratch: Path) -> None:
    done = subprocess.run([sys.executable, HELPERS / "killing.py", scratch / "kills", "1", "500"])
    require("After each kill the next command recovered, with the operation whole or absent", done.returncode == 0)


def clones(_: Path) -> None:
    from histories import trial

    run_histories(trial, HISTORIES, "converge, lose no sentence and serve no private one")


def readings(_: Path) -> None:
    from read_histories import trial

    run_histories(trial, READ_HISTORIES, "with a lying drafter serve no private wording, and leave no erased one")


def run_histories(trial: Callable[[int], Counter[str]], number: int, promise: str) -> None:
    total, failures = Counter[str](), []
    with ProcessPoolExecutor() as pool:
        for running in [pool.submit(trial, seed) for seed in range(number)]:
            if failure := running.exception():
                failures.append(failure)
                print(failure, flush=True)
            else:
                total += running.result()
    print(", ".join(f"{number:,} {name}" for name, number in total.most_common()))
    require(f"{number:,} histories on 3 clones {promise}", not failures)


if __name__ == "__main__":
    with sandbox(needs_data=False) as (_, scratch):
        (scratch / ".gitconfig").write_text("[user]\nname = Trial\nemail = trial@example.invalid\n")
        for trial in (writers, kills, clones, readings):
            if f"--{trial.__name__}" in sys.argv or len(sys.argv) == 1:
                trial(scratch)
