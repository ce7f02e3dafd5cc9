"""How a card of the prune session looks."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from memtool.cli.checks import would_have_stopped
from memtool.cli.output import diff_style, harmless
from memtool.errors import count, some
from memtool.inbox.checklists import Tickable
from memtool.prune.session import Card, Side
from memtool.text.excerpts import one_line

_TITLES = {
    "merge": "Merge?",
    "supersede": "Supersede?",
    "update": "Update this line?",
    "veto": "Has this changed?",
    "join": "One matter?",
    "stale": "Stale?",
    "promote": "Promote?",
    "lesson": "Keep this lesson?",
    "unasked": "Saved unasked",
    "unsourced": "Unsourced",
    "corrections": "File these corrections?",
    "ledger": "A new ledger?",
    "conflict": "A sync conflict",
    "release": "Let agents read this?",
    "age": "The ager's report",
    "fuse": "Fuse?",
    "executor": "A new executor?",
}
_GOES, _STAYS = "red", "green"
_MOST_SHOWN = 6000
_NARROW, _LOW = 56, 18
_BAR = 20
_WORD = re.compile(r"\w+(?:[.,:'’]\w+)*")


class _Column(NamedTuple):
    heading: Text
    text: Text
    origin: Text


def _text(words: str, style: str = "") -> Text:
    return Text(harmless(words).expandtabs(4), style)


def _highlighted(text: str, other: str, colour: str) -> Text:
    """The text, in which the words that `other` lacks stand out, also where there is no colour."""
    shown, against = _text(text[:_MOST_SHOWN]), _text(other[:_MOST_SHOWN])
    mine, theirs = list(_WORD.finditer(shown.plain)), _WORD.findall(against.plain.casefold())
    matcher = SequenceMatcher(None, [word[0].casefold() for word in mine], theirs, autojunk=False)
    for tag, start, end, *_ in matcher.get_opcodes():
        if tag != "equal" and start < end:
            shown.stylize(f"bold underline {colour}", mine[start].start(), mine[end - 1].end())
    return shown


def _focused(text: str, focus: list[str]) -> Text:
    """The part of a note around the words that the card is about, with those underlined."""
    pattern = "|".join(r"\s+".join(map(re.escape, words.split())) for words in focus if words.strip() != text)
    match = re.search(pattern, text) if pattern else None
    if not match:
        return _text(text[:_MOST_SHOWN])
    start = max(match.start() - _MOST_SHOWN // 2, 0)
    shown = _text(text[start : start + _MOST_SHOWN])
    shown.highlight_regex(pattern, "bold underline")
    return shown


def _clipped(console: Console, text: Text, width: int, most: int) -> Text:
    """At `most` that many lines of the text. If not all fit, they begin just before the first difference."""
    lines = list(text.wrap(console, width, overflow="fold"))
    if len(lines) > most:
        first = next((n for n, line in enumerate(lines) if line.spans), 0)
        start = max(0, min(first - 1, len(lines) - most + 1)) if first >= most - 1 else 0
        if most == 1:
            return Text.assemble(lines[0][: len(one_line(lines[0].plain + " " + lines[1].plain, width)) - 1], "…")
        shown = lines[start : start + most - 1]
        lines = [*shown, Text(f"… {count(len(lines) - len(shown), 'more line')}", "dim")]
    return Text("\n").join(lines)


def item_lines(item: Tickable) -> list[Text]:
    lines = [_text(f"[{'x' if item.is_ticked else ' '}] {item.text}")]
    if item.warning:
        lines.append(_text(f"    {item.warning}", "yellow"))
    return lines


def _columns(card: Card) -> list[_Column]:
    sides, proposal = card.sides, card.proposal
    column = partial(_column, card)
    more = f", with {len(sides) - 2} more" if len(sides) > 2 else ""
    if proposal.items:
        lines = [line for item in proposal.items for line in item_lines(item)]
        return [_plain_column("Checklist", "cyan", lines + _offered(card), some(proposal.refs))]
    match proposal.kind:
        case "merge":
            return [column(sides[0], "Stays", _STAYS, sides[1]), column(sides[1], f"Merged in{more}", _GOES, sides[0])]
        case "lesson":
            return _lesson(card)
        case "release":
            labels = ("Withheld", f"Withheld{more}")
            return [column(side, label, "cyan") for side, label in zip(sides, labels, strict=False)]
        case "update":
            return [column(sides[0], "Says", _GOES), column(sides[1], "Later word", _STAYS)]
        case "veto":
            return [column(sides[0], "Replaced", _GOES), column(sides[1], "Holds now", _STAYS)]
        case "join":
            return [column(side, name, "cyan") for side, name in zip(sides, card.finding.details["names"], strict=True)]
        case "supersede":
            return [column(sides[0], "Superseded", _GOES, sides[-1]), column(sides[-1], "Holds", _STAYS, sides[0])]
    return _now_and_afterwards(card)


def _lesson(card: Card) -> list[_Column]:
    details = card.finding.details
    places = [f"{path}#{turn}" for path, turn, _ in details["said"]]
    first, *others = (quote for *_, quote in details["said"])
    quotes = [_text(f'"{quote}"') for quote in dict.fromkeys([details.get("in_full", first), *others])]
    worder = details.get("read_by", card.proposal.by)
    return [
        _plain_column(f"{details.get('speaker') or 'You'} said", "cyan", quotes, "\n".join(places)),
        _plain_column("Kept as", _STAYS, [_text(details["wording"]), *_offered(card)], f"worded by {worder}"),
    ]


def _plain_column(heading: str, colour: str, lines: list[Text], origin: str) -> _Column:
    return _Column(_text(heading, f"bold {colour}"), Text("\n").join(lines), _text(origin, "dim"))


def _column(card: Card, side: Side, heading: str, colour: str, against: Side | None = None) -> _Column:
    """The column for one side, with what sets it apart from `against`, or else with the card's focus."""
    text = _highlighted(side.text, against.text, colour) if against else _focused(side.text, card.focus)
    return _plain_column(heading, colour, [text], f"{side.path}\n{side.origin}")


def _now(card: Card) -> list[_Column]:
    if card.sides:
        side = card.sides[0]
        if any(change.path == side.path and change.after is None for change in card.changes):
            return [_column(card, side, "Goes", _GOES)]
        return [_column(card, side, "Now", "cyan")]
    if evidence := "\n".join(card.proposal.evidence):
        return [_plain_column("Evidence", "cyan", [_text(evidence)], ", ".join(card.proposal.refs))]
    return []


def _now_and_afterwards(card: Card) -> list[_Column]:
    sides, proposal = card.sides, card.proposal
    writes_text = any(change.after for change in card.changes)
    if proposal.kind == "entry" or card.finding.details.get("unfound") or not writes_text:
        return _now(card)
    change = card.changes[0]
    if sides and change.path == sides[0].path and card.result and card.result != sides[0].text:
        after = Side(sides[0].path, f"proposed by {proposal.by}", card.result)
        return [_column(card, sides[0], "Now", _GOES, after), _column(card, after, "Afterwards", _STAYS, sides[0])]
    if change.before is None and card.result:
        text = card.result
    else:
        added = [line[1:] for line in proposal.diff.split("\n") if line.startswith("+") and not line.startswith("+++ ")]
        text = re.sub(" <!--.*-->", "", "\n".join(added))
    return [*_now(card), _plain_column("Added", _STAYS, [_text(text.strip()), *_offered(card)], change.path)]


def _offered(card: Card) -> list[Text]:
    lines = []
    for offered in card.proposal.checks:
        lines.append(_text(f"With c, also {offered.check}, which {would_have_stopped(offered)}.", "cyan"))
        lines += [_text(f"{call.time:%Y-%m-%d} {call.text.splitlines()[0]}", "dim") for call in offered.calls]
    return lines


def _sides(console: Console, card: Card, height: int) -> Sequence[RenderableType]:
    """The card's columns as a table, or one above the other where there is no room for that."""
    columns = _columns(card)
    width = (console.width - 1) // len(columns) - 3
    origins = [_clipped(console, column.origin, max(width, 1), 5) for column in columns]
    room = height - 5 - max(origin.plain.count("\n") + 1 for origin in origins)
    if console.width < _NARROW or room < 2:
        return _stacked(console, columns, max(height // len(columns), 1))
    table = Table(box=box.ROUNDED, border_style="dim", header_style="")
    for column in columns:
        table.add_column(column.heading, width=width, overflow="fold")
    table.add_row(*(_clipped(console, column.text, width, room) for column in columns))
    table.add_section()
    table.add_row(*origins)
    return [table]


def _stacked(console: Console, columns: list[_Column], lines_each: int) -> list[Text]:
    texts, origin_lines = [], min(lines_each // 2, 3)
    for heading, text, origin in columns:
        texts.append(_clipped(console, Text.assemble(heading, " ", text), console.width, lines_each - origin_lines))
        if origin_lines:
            texts.append(_clipped(console, Text(" · ").join(origin.split()), console.width, origin_lines))
    return texts


def _heading(console: Console, card: Card) -> Text:
    kind, by = card.proposal.kind, card.proposal.by
    title = _TITLES.get(kind, kind.capitalize()) if by == "memtool" else f"{by} proposes: {kind}"
    progress = Text(f"{card.number} of {card.total}")
    if console.width >= _NARROW:
        done = _BAR * (card.number - 1) // card.total
        progress = Text.assemble(("━" * done, "cyan"), ("─" * (_BAR - done), "dim"), " ", progress)
    return Text.assemble(_text(title, "bold"), " " * max(1, console.width - len(title) - len(progress)), progress)


def key_lines(keys: Sequence[tuple[str, str]], width: int = 80) -> Text:
    """As many keys to a line as fit, each together with its words."""
    lines: list[Text] = []
    for key, words in keys:
        label = Text.assemble((key, "bold cyan"), f" {words}")
        if lines and len(lines[-1]) + 2 + len(label) <= width:
            lines[-1] += Text("  ") + label
        else:
            lines.append(label)
    return Text("\n").join(lines)


def draw(console: Console, card: Card, keys: Sequence[Sequence[tuple[str, str]]], notice: Text) -> None:
    is_low = console.height < _LOW
    top = [_heading(console, card), _clipped(console, _text(card.proposal.why), console.width, 2 if is_low else 3)]
    effect = _clipped(console, _text(card.effect, "italic"), console.width, 1 if is_low else 3)
    rows = [key_lines(row, console.width) for row in keys]
    bottom = [effect, rows[0], notice] if is_low else [effect, Text(), *rows, notice]
    taken = sum(len(text.wrap(console, console.width)) for text in (*top, *bottom))
    console.clear()
    for part in (*top, *_sides(console, card, console.height - taken - 1), *bottom):
        console.print(part)


def pages(console: Console, card: Card) -> list[Text]:
    """The evidence and the whole diff, a screen at a time."""
    shown = [_text(line, "dim") for line in card.proposal.evidence] + _offered(card)
    shown += [_text(line, diff_style(line)) for line in card.proposal.diff.split("\n")]
    lines = [part for line in shown for part in line.wrap(console, console.width, overflow="fold")]
    size = max(console.height - 2, 1)
    return [Text("\n").join(lines[start : start + size]) for start in range(0, len(lines), size)]
