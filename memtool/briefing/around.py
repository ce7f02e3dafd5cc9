"""The briefing's lines on the projects around a session."""

from memtool.briefing.manifest import title_for
from memtool.errors import count
from memtool.search.catalog import Catalog
from memtool.sessions.around import projects_around
from memtool.sessions.place import Place
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text import quote
from memtool.text.excerpts import one_line

TITLE = "Projects around this one"
NOTICE = (
    "Before you work in one, call `wake` with its name as `project` for its rules; `recall` and `read` take that too."
)
_MOST_PROJECTS, _MOST_TITLES = 12, 3


def lines_on_projects(catalog: Catalog, reader: Reader, place: Place) -> list[str]:
    """A line for each project of which the vault knows anything, with the titles of its newest memories."""
    lines = []
    for related in projects_around(catalog, reader.actor, place):
        there = Reader(reader.agent, related.name, reader.share)
        visible = catalog.visible(there, (*MEMORY_KINDS, "session"))
        entries = [
            entry
            for entry in visible
            if entry.scope(catalog.settings).project and entry.path not in catalog.successors()
        ]
        memories = sorted((entry for entry in entries if entry.kind in MEMORY_KINDS), key=lambda entry: -entry.day)
        line = f"- {related.name} (in {related.folder}): {count(len(entries) - len(memories), 'session')}, "
        line += count(len(memories), "memory", "memories")
        line += "".join(f'; "{title_for(catalog, there, entry)}"' for entry in memories[:_MOST_TITLES])
        lines.append((len(entries), quote.defused(one_line(line))))
    return [line for size, line in sorted(lines, reverse=True)[:_MOST_PROJECTS] if size]
