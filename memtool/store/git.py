"""The only module that runs git: never prompting, never for long, whatever the person's configuration."""

import os
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from memtool.store.errors import MemtoolError
from memtool.store.processes import stop
from memtool.store.text import one_line

# Set inside a git hook or alias, these would point us at somebody else's repository.
_REDIRECTS = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"),
    *("GIT_NAMESPACE", "GIT_PREFIX", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
_ENVIRONMENT = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
_CONFIGURATION = (
    # An undo must give back the very bytes, so line ends are stored as they are.
    *("core.autocrlf=false", "core.safecrlf=false", "core.quotepath=false", "color.ui=never"),
    *("log.showSignature=false", "log.showRoot=true", "log.follow=false"),
    *("i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8"),
)
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# Editors hold git's locks for moments when they refresh their own view.
_WAITS_FOR_LOCK = (0.05, 0.15, 0.3)


def time_limit() -> float:
    try:
        return float(os.environ.get("MEMTOOL_GIT_TIMEOUT", "60"))
    except ValueError:
        raise MemtoolError("usage", "MEMTOOL_GIT_TIMEOUT is not a number.", "Give it in seconds.") from None


def nul_separated(items: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(item) + b"\0" for item in items)


def split_nul(output: bytes) -> list[str]:
    return [os.fsdecode(item) for item in output.split(b"\0") if item]


class Git:
    def __init__(self, root: Path, seconds: float | None = None) -> None:
        self.root = root
        self.seconds = seconds
        self.witness = threading.local()
        """While a thread writes, its `handle` is the open file by which the next writer learns of a crash."""

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        ok: Iterable[int] = (0,),
    ) -> bytes:
        for wait in (*_WAITS_FOR_LOCK, None):
            code, output, errors = self._once(arguments, stdin, env or {})
            if code in ok:
                return output
            if wait is None or b".lock': File exists" not in errors:
                break
            time.sleep(wait)
        said = (errors or output).decode("utf-8", "replace").strip()
        if ".lock': File exists" in said:
            lock = said.split(".lock'")[0].rpartition("/")[2] + ".lock"
            hint = f"If no git command is running, delete {lock} in the vault's .git folder."
            raise MemtoolError("git", f"Another program holds git's {lock}.", hint, passing=True)
        message = f"`git {arguments[0]}` failed: {one_line(said, 400) or f'exit status {code}'}"
        raise MemtoolError("git", message, "Put that right; `git status` in the vault may say more.", said=said)

    @contextmanager
    def patiently(self, files: int) -> Iterator[None]:
        """The time limit grows with the work."""
        before, self.seconds = self.seconds, (self.seconds or time_limit()) * (1 + files // 1000)
        try:
            yield
        finally:
            self.seconds = before

    def text(self, *arguments: str, ok: Iterable[int] = (0,)) -> str:
        return self.run(*arguments, ok=ok).decode("utf-8", "replace").strip()

    def environment(self, more: Mapping[str, str]) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
        # Without a ceiling, a damaged .git would make git use an enclosing repository.
        return {**inherited, **_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": str(self.root.parent), **more}

    def _once(self, arguments: tuple[str, ...], stdin: bytes, env: Mapping[str, str]) -> tuple[int, bytes, bytes]:
        limit, handle = self.seconds or time_limit(), getattr(self.witness, "handle", None)
        if handle is not None:
            os.utime(handle)
        try:
            process = subprocess.Popen(
                ["git", *(part for setting in _CONFIGURATION for part in ("-c", setting)), *arguments],
                cwd=self.root,
                env=self.environment(env),
                stdin=subprocess.PIPE if stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                pass_fds=() if handle is None else (handle,),
            )
        except FileNotFoundError:
            raise MemtoolError("git", "git was not found.", "Install git and put it on the PATH.") from None
        try:
            output, errors = process.communicate(stdin or None, timeout=limit)
        except subprocess.TimeoutExpired:
            stop(process)
            raise MemtoolError(
                "git",
                f"`git {arguments[0]}` did not finish within {limit:g} seconds.",
                "A git hook or signing key may be waiting for input. MEMTOOL_GIT_TIMEOUT sets the limit.",
                seconds=limit,
            ) from None
        except BaseException:
            stop(process)
            raise
        return process.returncode, output, errors

    def head(self) -> str | None:
        return self.resolve("HEAD")

    def resolve(self, revision: str) -> str | None:
        found = self.text("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}", ok=(0, 1, 128))
        return found or None

    def changed_paths(self, *within: str) -> dict[str, str]:
        """Paths that differ from the last commit, with git's two status letters."""
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        output = self.run("status", *options, "--", *within)
        return {line[3:]: line[:2] for line in split_nul(output) if not line.endswith("/")}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # `./` keeps a leading colon from being read as pathspec magic.
        listed = nul_separated(f"./{path}" for path in paths)
        output = self.run("check-ignore", "-z", "--stdin", stdin=listed, env={"GIT_LITERAL_PATHSPECS": "0"}, ok=(0, 1))
        return {path.removeprefix("./") for path in split_nul(output)}

    def all_ignored(self) -> tuple[str, ...]:
        """Files, and folders with their slash."""
        return tuple(
            split_nul(self.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
        )

    def contents(self, revision: str, paths: list[str]) -> dict[str, bytes | None]:
        """Files at a commit as a checkout would write them; `None` for those that it lacks."""
        found: dict[str, bytes | None] = dict.fromkeys(paths)
        # Attributes (line ends, LFS, encryption) apply only to a file asked for alone.
        attributes = (self.root / ".gitattributes").exists()
        alone = [path for path in paths if attributes or "\n" in path or "\r" in path]
        batch = list(found.keys() - set(alone))
        for path in alone:
            if self.text("cat-file", "-t", f"{revision}:{path}", ok=(0, 128)) == "blob":
                found[path] = self.run("cat-file", "--filters", f"{revision}:{path}")
        return found | dict(zip(batch, self.blobs([f"{revision}:{path}" for path in batch]), strict=True))

    def blobs(self, names: list[str]) -> list[bytes | None]:
        """`None` for a name that is no blob here."""
        requests = b"".join(os.fsencode(f"{name}\n") for name in names)
        output, at = self.run("cat-file", "--batch", stdin=requests) if names else b"", 0
        found: list[bytes | None] = []
        for _name in names:
            end = output.index(b"\n", at)
            *_, kind, size = output[at:end].split()
            at = end + 1
            found.append(output[at : at + int(size)] if size.isdigit() and kind == b"blob" else None)
            at += int(size) + 1 if size.isdigit() else 0
        return found

    def stage(self, paths: Iterable[str]) -> None:
        self.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=nul_separated(paths))

    def stage_content(self, path: str, data: bytes | None, executable: bool) -> None:
        """Stage bytes that are no longer what the file holds."""
        if data is None:
            self.run("update-index", "--force-remove", "--", path)
            return
        blob = self.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=data).decode().strip()
        self.run("update-index", "--add", "--cacheinfo", "100755" if executable else "100644", blob, path)

    def unstage_all(self) -> None:
        self.run("reset", "-q")

    def unstage(self, paths: list[str]) -> None:
        if paths:
            self.run("reset", "-q", "--pathspec-from-file=-", "--pathspec-file-nul", stdin=nul_separated(paths))

    def has_staged(self) -> bool:
        return bool(self.run("diff", "--cached", "--name-only", "--no-renames", "--no-ext-diff"))

    def commit(self, message: str, when: datetime) -> str:
        try:
            self.committing(("commit", "-q", "--allow-empty", "--cleanup=whitespace", "-F", "-"), message, when)
        except MemtoolError:
            # Left staged, a refused version would be offered again even after the file is put right.
            with suppress(MemtoolError):
                self.unstage_all()
            raise
        return self.text("rev-parse", "HEAD")

    def committing(
        self, arguments: tuple[str, ...], message: str, when: datetime, more: Mapping[str, str] | None = None
    ) -> bytes:
        """Run a command that makes a commit: in memtool's name if git knows no other."""
        stamp, text = when.isoformat(timespec="seconds"), message.encode("utf-8", "replace")
        # The person's hooks inherit this environment and expect ordinary pathspecs.
        env = {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp, "GIT_LITERAL_PATHSPECS": "0", **(more or {})}
        try:
            return self.run(*arguments, stdin=text, env=env)
        except MemtoolError as error:
            if not any(sign in str(error.details.get("said")) for sign in ("identity unknown", "empty ident")):
                raise
        for role in ("AUTHOR", "COMMITTER"):
            env = {f"GIT_{role}_NAME": "memtool", f"GIT_{role}_EMAIL": "memtool@localhost"} | env
        return self.run(*arguments, stdin=text, env=env)


def require_branch(git_dir: Path) -> None:
    """A commit in the middle of the person's own git work would finish or strand it."""
    for marker, act in _UNFINISHED.items():
        if (git_dir / marker).exists():
            hint = f"Finish it, or run `git {act} --abort` in the vault; `memtool sync` merges without conflicts."
            raise MemtoolError("git", f"The vault is in the middle of a git {act}.", hint, passing=True)
    if not (git_dir / "HEAD").read_bytes().startswith(b"ref:"):
        hint = "Return to your branch with `git switch -` in the vault."
        raise MemtoolError("git", "The vault is on a detached HEAD.", hint, passing=True)
