"""Warm recall over MCP against an earlier commit, in turns in one run.

python bench/reply_speed.py DATA [COMMIT]

By default that is the last one that served a single passage of each file.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import datasets
from anyio.from_thread import start_blocking_portal
from common import medians, sandbox, target
from mcp import Client, StdioServerParameters

TOP = Path(__file__).parents[1]
ROUNDS = 150


@contextmanager
def serving(source: Path, vault: Path, questions: list[str]) -> Iterator[Callable[[int], None]]:
    """A function that asks a server of this source the question of a round."""
    arguments = ["-P", "-m", "memtool", "--vault", str(vault), "serve"]
    environment = os.environ | {"PYTHONPATH": str(source)}
    server = StdioServerParameters(command=sys.executable, args=arguments, env=environment, cwd=vault.parent)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def ask(n: int) -> None:
            result = portal.call(client.call_tool, "recall", {"question": questions[n]})
            if result.is_error:
                raise SystemExit(result.content[0].text)

        yield ask


def compare(label: str, earlier: Path, vault: Path, questions: list[str]) -> None:
    """Each has a copy of the vault, since their indexes may differ. No question is asked twice."""
    copy = shutil.copytree(vault, vault.with_name(f"{vault.name}-earlier"))
    (copy / "memtool.yaml").write_text((copy / "memtool.yaml").read_text().replace("format: 2", "format: 1"))
    with serving(TOP, vault, questions) as ask_now, serving(earlier, copy, questions) as ask_earlier:
        now, then = medians(min(ROUNDS, len(questions) - 2), ask_now, ask_earlier)
    target(f"{label}: {now:.1f} ms = {now / then:.2f}x {then:.1f} ms <= 1.3x", now <= 1.3 * then)


def main() -> None:
    with sandbox() as (data, scratch):
        (earlier := scratch / "earlier").mkdir()
        archive = subprocess.check_output(["git", "-C", TOP, "archive", "".join(sys.argv[2:3]) or "1653e36"])
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        *_, talk = datasets.conversations(data)
        for label, corpus in ("1,000 notes", datasets.many_notes(data, 1000)), ("LoCoMo", datasets.sessions(talk)):
            corpus.build(scratch / corpus.name).close()
            compare(label, earlier, scratch / corpus.name, [question for question, _ in corpus.questions])


if __name__ == "__main__":
    main()
