"""How a card of the prune session looks."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial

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


def _text(words: str, style: str = "") -> Text:
    return Text(harmless(words).expandtabs(4), style)


def _highlighted(text: str, other: str, colour: str) -> Text:
    """The words that the other side lacks stand out, also where there is no colour."""
    shown, against = _text(text[:_MOST_SHOWN]), _text(other[:_MOST_SHOWN])
    mine, theirs = list(_WORD.finditer(shown.plain)), _WORD.findall(against.plain.casefold())
    matcher = SequenceMatcher(None, [word[0].casefold() for word in mine], theirs, autojunk=False)
    for tag, start, end, *_ in matcher.get_opcodes():
        if tag != "equal" and start < end:
            shown.stylize(f"bold underline {colour}", mine[start].start(), mine[end - 1].end())
    return shown


def _focused(text: str, focus: list[str]) -> Text:
    """A long note is shown from the place that the card is about."""
    pattern = "|".join(r"\s+".join(map(re.escape, each.split())) for each in focus if each.strip() != text)
    found = re.search(pattern, text) if pattern else None
    shown = _text(text[max(found.start() - _MOST_SHOWN // 2, 0) if found else 0 :][:_MOST_SHOWN])
    if found:
        shown.highlight_regex(pattern, "bold underline")
    return shown


def _clipped(console: Console, text: Text, width: int, most: int) -> Text:
    """From just before the first difference, when not all of it fits."""
    lines = list(text.wrap(console, width, overflow="fold"))
    if len(lines) > most:
        first = next((n for n, line in enumerate(lines) if line.spans), 0)
        start = max(0, min(first - 1, len(lines) - most + 1)) if first >= most - 1 else 0
        if most == 1:
            return Text.assemble(lines[0][: len(one_line(lines[0].plain + " " + lines[1].plain, width)) - 1], "…")
        kept = lines[start : start + most - 1]
        lines = [*kept, Text(f"… {count(len(lines) - len(kept), 'more line')}", "dim")]
    return Text("\n").join(lines)


def item_lines(item: Tickable) -> list[Text]:
    warning = [_text(f"    {item.warning}", "yellow")] if item.warning else []
    return [_text(f"[{'x' if item.is_ticked else ' '}] {item.text}"), *warning]


def _columns(card: Card) -> list[tuple[Text, Text, Text]]:
    """Each with its heading, its text and its provenance."""
    sides, proposal = card.sides, card.proposal
    column = partial(_column, card)
    more = f", with {len(sides) - 2} more" if len(sides) > 2 else ""
    if proposal.items:
        listed = Text("\n").join([*(line for each in proposal.items for line in item_lines(each)), *_offered(card)])
        return [(Text("Checklist", "bold cyan"), listed, _text(some(proposal.refs), "dim"))]
    if proposal.kind == "merge":
        return [column(sides[0], "Stays", _STAYS, sides[1]), column(sides[1], f"Merged in{more}", _GOES, sides[0])]
    if proposal.kind == "lesson":
        said, where = card.finding.details["said"], [f"{path}#{turn}" for path, turn, _ in card.finding.details["said"]]
        quotes = [card.finding.details.get("in_full", said[0][2]), *(quote for *_, quote in said[1:])]
        words = "\n".join(dict.fromkeys(f'"{quote}"' for quote in quotes))
        worder = card.finding.details.get("read_by", proposal.by)
        wording = [_text(card.finding.details["wording"]), *_offered(card)]
        return [
            (
                _text(f"{card.finding.details.get('speaker') or 'You'} said", "bold cyan"),
                _text(words),
                _text("\n".join(where), "dim"),
            ),
            (Text("Kept as", f"bold {_STAYS}"), Text("\n").join(wording), _text(f"worded by {worder}", "dim")),
        ]
    if proposal.kind == "release":
        labels = ("Withheld", f"Withheld{more}")
        return [column(side, label, "cyan", None) for side, label in zip(sides, labels, strict=False)]
    if proposal.kind == "update":
        return [column(sides[0], "Says", _GOES, None), column(sides[1], "Later word", _STAYS, None)]
    if proposal.kind == "veto":
        return [column(sides[0], "Replaced", _GOES, None), column(sides[1], "Holds now", _STAYS, None)]
    if proposal.kind == "join":
        names = card.finding.details["names"]
        return [column(side, harmless(name), "cyan", None) for side, name in zip(sides, names, strict=True)]
    if proposal.kind == "supersede":
        return [column(sides[0], "Superseded", _GOES, sides[-1]), column(sides[-1], "Holds", _STAYS, sides[0])]
    return _now_and_afterwards(card)


def _column(card: Card, side: Side, label: str, colour: str, against: Side | None) -> tuple[Text, Text, Text]:
    text = _highlighted(side.text, against.text, colour) if against else _focused(side.text, card.focus)
    return Text(label, f"bold {colour}"), text, _text(f"{side.path}\n{side.origin}", "dim")


def _now(card: Card) -> list[tuple[Text, Text, Text]]:
    if card.sides:
        goes = any(change.path == card.sides[0].path and change.after is None for change in card.changes)
        return [_column(card, card.sides[0], "Goes" if goes else "Now", _GOES if goes else "cyan", None)]
    evidence, refs = "\n".join(card.proposal.evidence), ", ".join(card.proposal.refs)
    return [(Text("Evidence", "bold cyan"), _text(evidence), _text(refs, "dim"))] if evidence else []


def _now_and_afterwards(card: Card) -> list[tuple[Text, Text, Text]]:
    sides, proposal, now, column = card.sides, card.proposal, _now(card), partial(_column, card)
    if proposal.kind == "entry" or card.finding.details.get("unfound") or not any(each.after for each in card.changes):
        return now
    if sides and card.changes[0].path == sides[0].path and card.result and card.result != sides[0].text:
        after = Side(sides[0].path, f"proposed by {proposal.by}", card.result)
        return [column(sides[0], "Now", _GOES, after), column(after, "Afterwards", _STAYS, sides[0])]
    added = [line[1:] for line in proposal.diff.split("\n") if line.startswith("+") and not line.startswith("+++ ")]
    text = card.result if card.changes[0].before is None and card.result else re.sub(" <!--.*-->", "", "\n".join(added))
    shown = Text("\n").join([_text(text.strip()), *_offered(card)])
    return [*now, (Text("Added", f"bold {_STAYS}"), shown, _text(card.changes[0].path, "dim"))]


def _offered(card: Card) -> list[Text]:
    lines = []
    for offered in card.proposal.checks:
        lines.append(_text(f"With c, also {offered.check}, which {would_have_stopped(offered)}.", "cyan"))
        lines += [_text(f"{call.time:%Y-%m-%d} {call.text.splitlines()[0]}", "dim") for call in offered.calls]
    return lines


def _sides(console: Console, card: Card, height: int) -> list[RenderableType]:
    columns = _columns(card)
    width = (console.width - 1) // len(columns) - 3
    origins = [_clipped(console, origin, max(width, 1), 5) for *_, origin in columns]
    room = height - 5 - max(origin.plain.count("\n") + 1 for origin in origins)
    if console.width < _NARROW or room < 2:
        each = max(height // len(columns), 1)
        shown: list[RenderableType] = []
        for label, text, origin in columns:
            told = min(each // 2, 3)
            shown.append(_clipped(console, Text.assemble(label, " ", text), console.width, each - told))
            shown += [_clipped(console, Text(" · ").join(origin.split()), console.width, told)] if told else []
        return shown
    table = Table(box=box.ROUNDED, border_style="dim", header_style="")
    for heading, *_ in columns:
        table.add_column(heading, width=width, overflow="fold")
    table.add_row(*(_clipped(console, text, width, room) for _, text, _ in columns))
    table.add_section()
    table.add_row(*origins)
    return [table]


def _heading(console: Console, card: Card) -> Text:
    kind, by = card.proposal.kind, card.proposal.by
    title = _TITLES.get(kind, kind.capitalize()) if by == "memtool" else f"{by} proposes: {kind}"
    done = _BAR * (card.number - 1) // card.total
    progress = Text.assemble(("━" * done, "cyan"), ("─" * (_BAR - done), "dim"), f" {card.number} of {card.total}")
    progress = progress if console.width >= _NARROW else Text(f"{card.number} of {card.total}")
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
    bottom = [effect, *(rows[:1] if is_low else [Text(), *rows]), notice]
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
