"""The screen on which the person ticks a checklist's items."""

from dataclasses import replace

from rich.console import Console
from rich.text import Text

from memtool.cli import cards
from memtool.cli.keys import STOP, read_key
from memtool.inbox.checklists import Tickable

_MOVES = {"j": 1, "\x1b[B": 1, "\x1bOB": 1, "\x1bP": 1, "k": -1, "\x1b[A": -1, "\x1bOA": -1, "\x1bH": -1}
_KEYS = [("↑↓", "move"), ("space", "tick or untick"), ("*", "all or none")]


def _draw(console: Console, items: list[Tickable], at: int, on_enter: str) -> None:
    keys, shown = cards.key_lines([*_KEYS, ("enter", on_enter)]), list[Text]()
    room, first = max(console.height - 2 - len(keys.wrap(console, console.width)), 1), 0
    for n, item in enumerate(items):
        if n == at:
            first = len(shown)
        lines = [part for line in cards.item_lines(item) for part in line.wrap(console, console.width - 2)]
        shown += [Text.assemble("> " if n == at and line is lines[0] else "  ", line) for line in lines]
    start = max(min(first - room // 3, len(shown) - room), 0)
    console.clear()
    console.print(f"{sum(item.is_ticked for item in items)} of {len(items)} are ticked", style="bold")
    console.print(Text("\n").join(shown[start : start + room]))
    console.print(keys)


def ticked_by_keys(console: Console, items: list[Tickable], on_enter: str = "back to the card") -> list[int]:
    """Let the person tick items. Returns the numbers of those that are ticked, counted from 1."""
    items, at = list(items), 0
    while True:
        _draw(console, items, at, on_enter)
        key = read_key(or_resize=True)
        if key in (*STOP, "\r", "\n", "\x1b", "q", "t"):
            return [n for n, item in enumerate(items, 1) if item.is_ticked]
        if key == "*":
            is_full = all(item.is_ticked for item in items)
            items = [replace(item, is_ticked=not is_full) for item in items]
        elif key in (" ", "x"):
            items[at] = replace(items[at], is_ticked=not items[at].is_ticked)
        at = min(max(at + _MOVES.get(key, 0), 0), len(items) - 1)
