"""The long forms of the trials in tests/test_trials.py. Each ends in a traceback if anything was lost."""

import subprocess
import sys
from pathlib import Path

from common import sandbox, target
from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from memtool import Vault

TESTS = Path(__file__).parents[1] / "tests"
sys.path.append(str(TESTS))


def writers(scratch: Path) -> None:
    from hosts import repository
    from writers import write_at_once

    with Vault(Vault.init(scratch / "vault").path) as vault:
        written = write_at_once(vault, repository(scratch / "project"), 125)
    target(f"{written:,} writes by 8 writers are each there once", written == 1000)


def kills(scratch: Path) -> None:
    done = subprocess.run([sys.executable, TESTS / "killing.py", scratch / "kills", "1", "500"])
    target("After each kill the next command recovered, with the operation whole or absent", done.returncode == 0)


def clones(_: Path) -> None:
    from convergence import Clones

    runs = settings(
        max_examples=150,
        stateful_step_count=40,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Clones, settings=runs)
    print("met    150 histories of up to 40 steps on 3 clones converge, and lose no sentence")


if __name__ == "__main__":
    with sandbox(needs_data=False) as (_, scratch):
        (scratch / ".gitconfig").write_text("[user]\nname = Trial\nemail = trial@example.invalid\n")
        for trial in (writers, kills, clones):
            if f"--{trial.__name__}" in sys.argv or len(sys.argv) == 1:
                trial(scratch)
