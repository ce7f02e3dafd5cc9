"""What a sync with nothing to do costs, and what a year of commits does to everyday commands."""

import subprocess
import time
from pathlib import Path

from common import medians, sandbox, target

from memtool import Vault
from memtool.store.operations import Operation

NOTES, COMMITS = 2000, 20_000


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    return subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True, check=True).stdout.decode()


def note(commit: int) -> tuple[str, str]:
    return f"memories/note-{commit % NOTES}.md", f"Note {commit % NOTES} says {commit} things about the weather.\n"


def old_vault(folder: Path) -> Vault:
    """Its objects are left loose, as single commits leave them."""
    Vault.init(folder)
    stream, start = [], int(time.time()) - 365 * 86400
    for n in range(COMMITS):
        path, text = note(n)
        message = Operation("capture" if n % 2 else "edit", "person", f"Change {path}").message()
        stream += [f"commit refs/heads/main\ncommitter A <a@example.invalid> {start + 1500 * n} +0000\n"]
        stream += [f"data {len(message)}\n{message}", "from refs/heads/main^0\n" * (n == 0)]
        stream += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"]
    git(
        folder, "-c", f"fastimport.unpackLimit={10 * COMMITS}", "fast-import", "--quiet", stdin="".join(stream).encode()
    )
    git(folder, "reset", "-q", "--hard")
    return Vault(folder)


def new_vault(folder: Path) -> Vault:
    (folder / "memories").mkdir(parents=True)
    for path, text in map(note, range(COMMITS - NOTES, COMMITS)):
        (folder / path).write_text(text)
    return Vault(Vault.init(folder).path)


def a_year(new: Vault, old: Vault) -> None:
    for vault in (new, old):
        vault.index()
        for n in range(25):
            vault.remember(f"A recent note, number {n}.")
    while (old.path / ".git/gc.pid").exists():
        time.sleep(1)
    loose = int(git(old.path, "count-objects").split()[0])
    target(f"After {COMMITS:,} commits, {loose:,} objects are loose (git packs them at 6,700)", loose < 6700)
    saved: dict[Vault, list[str]] = {new: [], old: []}
    works = {
        "remember": lambda vault, n: saved[vault].append(vault.remember(f"Timed note {n}.").operation),
        "log": lambda vault, _: vault.log(),
        "undo ID": lambda vault, _: vault.undo(saved[vault].pop()),
        "undo": lambda vault, _: vault.undo(),
    }
    for name, work in works.items():
        young, aged = medians(15, lambda n, work=work: work(new, n), lambda n, work=work: work(old, n))
        target(f"{name}: {aged:.0f} ms, {aged / young:.2f}x a new vault's (at most 2x)", aged <= 2 * young)


def quiet_sync(vault: Vault, label: str) -> None:
    remote = vault.path.with_suffix(".git")
    git(vault.path.parent, "init", "-q", "--bare", str(remote))
    vault.sync(remote)
    ours, theirs = medians(40, lambda _: vault.sync(), lambda _: (git(vault.path, "fetch"), git(vault.path, "status")))
    target(
        f"A quiet sync of {label}: {ours / theirs:.2f}x `git fetch` and `git status` (at most 2x)", ours <= 2 * theirs
    )


if __name__ == "__main__":
    with sandbox(needs_data=False) as (_, scratch):
        quiet_sync(Vault(Vault.init(scratch / "empty").path), "an empty vault")
        new, old = new_vault(scratch / "new"), old_vault(scratch / "old")
        a_year(new, old)
        quiet_sync(old, f"{NOTES:,} notes")
