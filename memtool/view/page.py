"""One self-contained page. Its policy lets the browser run its own script, and fetch nothing at all."""

import base64
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.machine import files
from memtool.search.index import Index
from memtool.view.facts import facts

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("parts", "overview", "memories", "ledgers", "register", "mnestome", "sessions", "start")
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
    script = '"use strict";\n' + "".join((_ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    policy = f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)}; base-uri 'none'"
    # With no `<` in it, no note can end the element that holds the data.
    inert = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'{_OPENING}<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>memtool</title><style>{style}</style></head>\n<body><noscript>This page needs JavaScript.</noscript>\n"
        f'<script type="application/json" id="data">{inert}</script>\n<script>{script}</script></body></html>\n'
    )


def view(index: Index, place: Path | None) -> Viewed:
    store = index.store
    if place is not None:
        place = place.expanduser().resolve()
        if place.is_relative_to(store.root) and not place.is_relative_to(store.state):
            raise MemtoolError(
                "refused", f"{place} is inside the vault, where it would be committed.", "Name another place."
            )
        if place.is_dir() or (place.exists() and place.stat().st_size and not _is_a_page(place)):
            raise MemtoolError("refused", f"{place} exists, and is not a page of memtool's.", "Name a new file.")
    place, data = place or store.state / "view.html", facts(index)
    files.write_file(place, render(data).encode(errors="replace"), mode=0o600)
    return Viewed(str(place), len(data["memories"]), data["missing"])


def _is_a_page(place: Path) -> bool:
    with open(place, "rb") as file:
        return file.read(len(_OPENING)) == _OPENING.encode()
