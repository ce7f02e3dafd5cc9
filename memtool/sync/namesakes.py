"""Two projects that got one name on two machines. Merged, each one's agents would read the other's memories.

So before the merge this machine's project takes another name, in all that was written for it here.
"""

import re
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import count, zip_longest

from memtool.erase.local import BY_PROJECT
from memtool.errors import Unreadable
from memtool.git import trees
from memtool.git.run import Git
from memtool.history import past
from memtool.machine import files
from memtool.machine.state import read_disposable, write_json
from memtool.markdown.splice import set_key, set_setting
from memtool.sessions.place import is_same
from memtool.store import logs
from memtool.store.documents import CHARTER, PERSON, Document, parsed
from memtool.store.operations import USES, Operation
from memtool.store.project_names import NOW, identifiers_in, renames_among
from memtool.store.rewriting import rewritten
from memtool.store.settings import PROJECTS, SETTINGS, TEAM_LINES
from memtool.store.store import Store
from memtool.store.transaction import Transaction
from memtool.sync.replay import twins

# What stands before a project's name, in each kind of file that holds lines of several projects.
_BEFORE_THE_NAME = {
    CHARTER: r"\(projects?:(?:[^)]*,)?\s*",
    SETTINGS: r"\bproject: *[\"']?",
    "register/": r"^- project: ",
    f"{USES}/": r'"project": "',
}


def part(current: Transaction, theirs: str) -> list[str]:
    """Renames each project of this machine whose name they have given to another. Returns what must be said."""
    git, remarks = current.store.git, []
    here, there = _projects(git, "HEAD"), _projects(git, theirs)
    ours, others = _by_present_name(here), _by_present_name(there)
    clashing = {name for name in here.keys() & there.keys() if not is_same(ours[name], others[name])}
    if not clashing:
        return []
    base = git.text("merge-base", "HEAD", theirs, ok=(0, 1)) or trees.empty(git)
    # A rename brings all that was saved, and takes nothing along into a project with another history.
    renamed = {new for _, new in renames_among(here).items() - renames_among(there).items()}
    not_joining = _named_unasked(git, theirs) | {
        name for name in renamed & clashing if set(ours[name]).isdisjoint(others[name])
    }
    for name in sorted((clashing - _projects(git, base).keys()) & not_joining):
        same_there = (other for other in there if is_same(ours[name], there[other]))
        unused = (f"{name}-{n}" for n in count(2) if f"{name}-{n}" not in {*here, *there})
        new_name = next(same_there, None) or next(unused)
        _rename(current, base, name, new_name, here[name])
        remarks.append(f"Another machine has a different project named {name}, so this machine's is now {new_name}.")
    return remarks


def _projects(git: Git, revision: str) -> dict[str, list[str]]:
    """Each project's name with its identifiers. A damaged file has none: a sync may be what repairs it."""
    with suppress(Unreadable):
        return identifiers_in(git.blobs([f"{revision}:{PROJECTS}"])[0])
    return {}


def _by_present_name(listed: dict[str, list[str]]) -> dict[str, list[str]]:
    """Each name with the identifiers of the project that it stands for."""
    renames = renames_among(listed)
    return {name: listed.get(renames.get(name, name), []) for name in listed}


def _named_unasked(git: Git, theirs: str) -> set[str]:
    """The names that memtool has made up here since the last sync. One that the person chose may be meant to join."""
    sent = set(twins(git, "HEAD", theirs))
    unsent = [commit.operation for commit in past.commits(git, "HEAD", f"^{theirs}") if commit.hash not in sent]
    names = set()
    for operation, following in zip_longest(unsent, unsent[1:]):
        is_unasked = operation.actor != PERSON or (following and following.name == "handoff")
        if operation.name == "project" and is_unasked:
            names.add(operation.summary.rpartition(" ")[2])
    return names


def _rename(current: Transaction, base: str, name: str, new_name: str, identifiers: list[str]) -> None:
    store, changes, seals = current.store, [], dict[str, str]()
    for path, (shared, ours) in trees.differences(store.git, base, "HEAD").items():
        is_read = files.is_markdown(path) or path.startswith((PROJECTS, TEAM_LINES, *_BEFORE_THE_NAME))
        document = parsed(path, store.read_bytes(path)) if is_read and ours and ours.is_file else None
        if document is None:
            continue
        earlier = Document.parse(path, trees.read(store.git, path, shared) or b"")
        if path == PROJECTS:
            text = set_setting(set_setting(document.text, name, None), new_name, identifiers)
            text = re.sub(rf"(?<={NOW}){re.escape(name)}(?![\w-])", new_name, text)
        elif path == TEAM_LINES:
            digests = identifiers_in(document.data).get(name)
            text = set_setting(set_setting(document.text, name, None), new_name, digests) if digests else document.text
        elif document.project.casefold() == name and earlier.project.casefold() != name:
            text = _resealed(document, set_key(document.text, "project", new_name, path), seals)
        else:
            text = _renamed_in_new_lines(document, earlier, name, new_name)
        if text != document.text:
            changes.append(rewritten(document, text))
    current.apply(Operation("project", "memtool", f"Rename {name} to the project {new_name}"), changes)
    current.require_history()
    _rename_on_this_machine(store, name, new_name, seals)


def _renamed_in_new_lines(document: Document, earlier: Document, name: str, new_name: str) -> str:
    lines = list(document.lines)
    for start, before in _BEFORE_THE_NAME.items():
        if not document.path.startswith(start):
            continue
        pattern = re.compile(rf"({before}){re.escape(name)}(?![\w-])", re.IGNORECASE)
        for change, _, _, first, end in SequenceMatcher(None, earlier.lines, document.lines).get_opcodes():
            if change != "equal":
                lines[first:end] = [pattern.sub(rf"\g<1>{new_name}", line) for line in lines[first:end]]
    return "".join(lines)


def _resealed(before: Document, text: str, seals: dict[str, str]) -> str:
    """A sound log with the seals that follow from its new header. `seals` gains each by its old one."""
    if before.kind != "session" or logs.first_broken(before):
        return text
    log = Document.parse(before.path, text.encode())
    seal = logs.header_seal(log)
    for turn in logs.turns(log):
        seals[turn.seal] = seal = logs.render(turn, seal)[1]
    return re.sub(r"(?m)^(<!-- \S+ )(\w+)(?= -->)", lambda line: line[1] + seals.get(line[2], line[2]), text)


def _rename_on_this_machine(store: Store, name: str, new_name: str, seals: dict[str, str]) -> None:
    for record in BY_PROJECT:
        with store.changing_local(record) as by_project:
            if name in by_project:
                by_project[new_name] = by_project.pop(name)
    for place in store.state.glob("sessions/*.mark"):
        mark = read_disposable(place)
        if mark.get("seal") in seals:
            write_json(place, mark | {"seal": seals[mark["seal"]]})
