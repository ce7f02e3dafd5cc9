"""One self-contained page. Its policy lets the browser run its own script, and fetch nothing at all."""

import base64
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.inbox.inbox import Inbox
from memtool.machine import files
from memtool.status import Status, status
from memtool.view.facts import facts

_ASSETS = Path(__file__).with_name("assets")
_LIBRARIES = Path(__file__).with_name("libraries")
_SHARED = ("parts", "place", "chooser", "markdown", "search", "history", "layout", "graph")
_SECTIONS = ("overview", "memories", "ledgers", "register", "mnestome", "sessions", "inbox", "charter", "facts")
_OPENING = "<!doctype html>\n<!-- Written by `memtool view`. -->\n"


@dataclass(frozen=True)
class Viewed:
    path: str
    memories: int
    missing: list[str]


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def render(data: object) -> str:
    style = (_ASSETS / "style.css").read_text(encoding="utf-8")
    sources = [*sorted(_LIBRARIES.glob("*.js")), *(_ASSETS / f"{name}.js" for name in (*_SHARED, *_SECTIONS, "start"))]
    script = '"use strict";\n' + ";\n".join(file.read_text(encoding="utf-8") for file in sources)
    # The opening of a comment would change how the browser finds the script's end.
    script = script.replace("<!--", "\\x3c!--")
    licences = (_LIBRARIES / "LICENSES.txt").read_text(encoding="utf-8")
    policy = f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)}; base-uri 'none'"
    # With no `<` in it, no note can end the element that holds the data.
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'{_OPENING}<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>memtool</title><style>{style}</style></head>\n<body><noscript>This page needs JavaScript.</noscript>\n"
        f'<script type="application/json" id="data">{inert}</script>\n<script>{script}</script>\n'
        f"<!-- The script holds D3 and markdown-it.\n{licences}--></body></html>\n"
    )


def view(inbox: Inbox, standing: Status | None, place: Path | None) -> Viewed:
    store = inbox.index.store
    if place is not None:
        place = place.expanduser().resolve()
        if place.is_relative_to(store.root) and not place.is_relative_to(store.state):
            message = f"{place} is inside the vault, where it would be committed."
            raise MemtoolError("refused", message, "Name another place.")
        if place.is_dir() or (place.exists() and place.stat().st_size and not _is_a_page(place)):
            raise MemtoolError("refused", f"{place} exists, and is not a page of memtool's.", "Name a new file.")
    place, data = place or store.state / "view.html", facts(inbox, standing or status(inbox.index))
    files.write_file(place, render(data).encode(errors="replace"), mode=0o600)
    return Viewed(str(place), len(data["memories"]), data["missing"])


def _is_a_page(place: Path) -> bool:
    with open(place, "rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()
