"""The executor that a shell command counts as: its program, with its subcommand where it has them."""

import posixpath
import re
from itertools import pairwise, takewhile

from memtool.hosts.throwaway import INTERPRETER, is_scratch

_WRAPPERS = "sudo env time timeout nohup nice xargs command exec npx uvx bunx"
_RUN_ANOTHER = ("uv run", "poetry run", "pdm run", "pipenv run", "bundle exec", "pnpm exec", "npm exec")
_NO_TOOLS = "cd export set unset source . : true false test [ exit read wait sleep"
_WITH_SUBCOMMANDS = (
    "git gh docker podman kubectl helm npm pnpm yarn bun deno pip pip3 uv poetry conda cargo go make just mvn gradle "
    "mise task dotnet brew apt apt-get systemctl terraform aws gcloud az rails bundle composer ruff swift "
    "mvnw gradlew manage.py artisan rake mix sbt bazel nx turbo hatch pixi flutter dart zig stack cabal"
)
_RUN_SCRIPTS = ("npm", "pnpm", "yarn", "bun", "mise", "hatch", "pixi", "turbo")
_TAKE_A_VALUE = ("-C", "-c", "-f", "-n", "--prefix", "--namespace", "--git-dir", "--directory", "--filter")


def name_of(words: list[str]) -> str:
    """`npm run lint` for `CI=1 npm run lint -- --fix`. Empty for what is no tool, such as `cd`."""
    while words and (words[0] in _WRAPPERS.split() or re.match(r"\w+=|-|\d+[smh]?$", words[0])):
        words = words[2 if words[0] in ("-u", "-g") else 1 :]
    if not words:
        return ""
    program, rest, second = posixpath.basename(words[0]), words[1:], "".join(words[1:2])
    if program in _NO_TOOLS.split() or not re.fullmatch(r"[\w.+-]+", program):
        return ""
    is_shell = program in ("sh", "bash", "zsh")
    if is_shell and len(rest) > 1 and re.fullmatch(r"-\w*c", second):
        # What it is given to run is among the line's commands already.
        return ""
    if f"{program} {second}" in _RUN_ANOTHER or (program.startswith("python") and second == "-m"):
        return name_of(rest[1:])
    is_file = re.fullmatch(r"[\w./][\w./-]*", second) and not is_scratch(second)
    if is_file and (is_shell or re.fullmatch(INTERPRETER, program)):
        return name_of(rest)
    return _with_subcommand(program, rest)


def _with_subcommand(program: str, rest: list[str]) -> str:
    if program not in _WITH_SUBCOMMANDS.split():
        return program
    plain = [word for before, word in pairwise(["", *rest]) if word[:1] != "-" and before not in _TAKE_A_VALUE]
    # `npm run lint` and `npm run build` are two tools, as `make lint` and `make build` are.
    most = 2 if program in _RUN_SCRIPTS and plain[:1] == ["run"] else 1
    return " ".join([program, *takewhile(lambda word: re.fullmatch(r"[a-z][\w:-]{0,24}", word), plain[:most])])
