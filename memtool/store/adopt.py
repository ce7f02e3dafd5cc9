"""Making a vault of a folder, and adding other folders to it as read-only sources."""

import re
from dataclasses import dataclass
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.git.run import Git
from memtool.machine import files, locate
from memtool.machine.state import git_folder
from memtool.store.change import Change
from memtool.store.documents import CHARTER, PERSON
from memtool.store.operations import Operation
from memtool.store.settings import SETTINGS, read_settings
from memtool.store.shipped import shipped
from memtool.store.store import Store, disk_error
from memtool.store.transaction import Receipt, transaction
from memtool.text.dates import Clock
from memtool.text.names import slug

QUESTIONS = "questions.yaml"
STARTERS = {CHARTER: CHARTER, SETTINGS: f"templates/{SETTINGS}", QUESTIONS: f"templates/{QUESTIONS}"}
_SYNC_FILES = {
    ".obsidian/plugins/obsidian-git": "Obsidian Git",
    ".obsidian/plugins/remotely-save": "Remotely Save",
    ".obsidian/plugins/obsidian-livesync": "Obsidian LiveSync",
    ".stfolder": "Syncthing",
    ".dropbox": "Dropbox",
    ".dropbox.cache": "Dropbox",
}
_SYNC_FOLDERS = re.compile(r"(Dropbox|OneDrive|Google ?Drive|Nextcloud|iCloud|Mobile Documents)\b.*")


@dataclass(frozen=True, kw_only=True)
class Created(Receipt):
    path: str
    adopted: int
    """How many markdown files the folder already had."""
    created: list[str]
    suggestion: str | None


def synced_by(folder: Path) -> str | None:
    """The program that already syncs a folder, if one shows."""
    for place in (folder, *folder.parents):
        if named := _SYNC_FOLDERS.fullmatch(place.name):
            return named[1].replace("Mobile Documents", "iCloud")
        for name, program in _SYNC_FILES.items():
            # Dropbox also keeps its own settings in ~/.dropbox.
            if place != Path.home() and (place / name).exists():
                return program
    return None


def suggestion_for(folder: Path) -> str | None:
    program = None if (folder / SETTINGS).exists() else synced_by(folder)
    if program is None:
        return None
    return (
        f"{program} already syncs this folder, and two programs that write to one folder can collide. "
        "You can leave it alone and read it from a separate vault: `memtool init ~/memory`, then "
        f'`memtool --vault ~/memory source add "{folder}"`.'
    )


def init(folder: Path, clock: Clock) -> Created:
    """Make a vault of a folder. Safe to repeat: it adds what is absent and changes no file that exists."""
    folder = folder.expanduser().resolve()
    require_suitable(folder)
    suggestion = suggestion_for(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise disk_error(error) from None
    git = Git(folder)
    if git_folder(str(folder)) is None:
        git.run("init", "-q", "--initial-branch=main")
        git.run("config", "core.autocrlf", "false")
    store = Store(folder, clock)
    scan = files.Scan()
    files.scan(str(folder), "", lambda _: False, scan)
    present = {place.name.lower() for place in folder.iterdir()}
    is_new = SETTINGS not in present or git.head() is None
    with transaction(store, Operation("init", PERSON, "Adopt the existing files") if is_new else None) as current:
        changes = [
            Change(path, None, shipped(starter).read_bytes())
            for path, starter in STARTERS.items()
            if is_new and path not in present
        ]
        receipt = Receipt(missing=list(current.held.values()))
        if changes:
            receipt = current.apply(Operation("init", PERSON, "Set up the vault"), changes)
        elif current.obstacle:
            receipt.missing.append(f"Not committed yet. {current.obstacle}")
    return Created(
        path=str(folder),
        adopted=sum(path.lower() != CHARTER for path in scan.stamps),
        created=[change.path for change in changes],
        suggestion=suggestion,
        **vars(receipt),
    )


def require_suitable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise MemtoolError("refused", f"{folder} is a file, not a folder.", "Name a folder.")
    if folder in (Path.home().resolve(), Path(folder.anchor)):
        message = f"A vault in {folder} would commit everything below it. Nothing was changed."
        raise MemtoolError("refused", message, "Give it a folder of its own: memtool init ~/memory")
    if (folder / SETTINGS).is_file():
        read_settings((folder / SETTINGS).read_bytes())
    elif (outer := locate.vault_around(str(folder))) and git_folder(outer):
        raise MemtoolError("refused", f"{folder} is inside the vault {outer}.", "Use that one, or go elsewhere.")


def add_source(store: Store, folder: Path, name: str | None) -> str:
    folder = folder.expanduser().resolve()
    name = slug((name or folder.name).removeprefix("@"), "source")
    if not folder.is_dir():
        raise MemtoolError("not-found", f"There is no folder {folder}.", "Name a folder of markdown files.")
    with store.locked():
        sources = store.sources()
        if sources.get(name) == str(folder):
            return name
        for other in (store.root, *map(Path, sources.values())):
            if folder.is_relative_to(other) or other.is_relative_to(folder):
                message = f"{folder} overlaps {other}, so its notes would be read twice."
                raise MemtoolError("refused", message, "Name a folder apart from the vault and its sources.")
        if name in sources or (store.root / f"@{name}").exists():
            raise MemtoolError("refused", f"The name @{name} is taken.", "Choose another with --name.")
        store.save_local("sources", {**sources, name: str(folder)})
    return name


def remove_source(store: Store, name: str) -> None:
    with store.locked():
        sources = store.sources()
        if sources.pop(name.removeprefix("@"), None) is None:
            message = f"No read-only source is called {name!r}."
            raise MemtoolError("not-found", message, "`memtool source list` names them.")
        store.save_local("sources", sources)
