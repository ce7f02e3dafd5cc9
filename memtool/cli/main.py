"""Starting a command, and turning what goes wrong into a message and an exit status."""

import os
import sys

from memtool.cli import everyday
from memtool.cli.commands import MODULES, say_help
from memtool.cli.context import given
from memtool.cli.output import bar, say, say_json
from memtool.store.errors import MemtoolError


def _dispatch(command: str, arguments: list[str]) -> None:
    is_completing = "_MEMTOOL_COMPLETE" in os.environ
    if command in ("", "--help", "-h") and not is_completing:
        say_help()
        sys.exit(0 if command else 2)
    if is_completing or not everyday.run_if_plain(command, arguments):
        from memtool.cli.parser import parser

        app = parser([MODULES[command]]) if command in MODULES and not is_completing else parser()
        app(prog_name="memtool", windows_expand_args=False)


def run(vault: str | None, arguments: list[str]) -> None:
    """`arguments` are those after any `--vault`."""
    given.vault = vault
    try:
        _dispatch("".join(arguments[:1]), arguments[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would try to flush again at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except MemtoolError as error:
        if "--json" in sys.argv:
            say_json({"error": {"code": error.code, "message": error.message, "hint": error.hint, **error.details}})
        say(("Error: ", "red"), error.message, error=True)
        if error.hint:
            say(("Hint: ", "cyan"), error.hint, error=True)
        sys.exit(2 if error.code == "usage" else 1)
    finally:
        bar.stop()
