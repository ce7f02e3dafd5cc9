"""The `memtool` command."""

import io
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale, arguments and file names would lose everything that is not ASCII.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:] == ["--version"]:
        from memtool import __version__

        sys.stdout.write(f"memtool {__version__}\n")
        return
    from memtool.cli.main import run

    run()


if __name__ == "__main__":
    main()
