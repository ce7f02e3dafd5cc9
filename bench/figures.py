"""The recorded figures, in docs/figures.md, and whether a new one is worse.

A benchmark fails on a figure that is worse than the recorded one, by more than runs differ. A target is only printed
beside it, so that a known miss does not hide a new one. With `RECORD=1` the new figures are written down instead.
"""

import os
from dataclasses import dataclass
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/figures.md"
_FIGURE, _TARGET = "Figure", "Target"
_SHARE_SLACK = 0.02
Rows = dict[str, dict[str, str]]
"""The cells of a table, by row and column."""

failures: list[str] = []


def _read() -> tuple[str, dict[str, Rows]]:
    """The page's opening, and its tables by title."""
    opening, *sections = PAGE.read_text("utf-8").split("\n## ")
    tables = {}
    for section in sections:
        title, _, *lines = section.strip().split("\n")
        columns, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
        tables[title] = {row: dict(zip(columns[1:], cells, strict=True)) for row, *cells in rows}
    return opening, tables


def _write(opening: str, tables: dict[str, Rows]) -> None:
    sections = [opening]
    for title, rows in tables.items():
        columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
        columns.sort(key=lambda column: column == _TARGET)
        lines = [["", *columns], ["---"] * (len(columns) + 1)]
        lines += [[row, *(cells.get(column, "") for column in columns)] for row, cells in rows.items()]
        sections.append(f"{title}\n\n" + "".join(f"|{'|'.join(line)}|\n" for line in lines))
    PAGE.write_text("\n## ".join(sections), "utf-8")


@dataclass(frozen=True)
class Table:
    title: str
    are_shares: bool = False
    """Whether its figures run from 0 to 1, and are compared by their difference."""
    slack: float = 1.4
    """The factor by which other figures may be worse."""

    def add(
        self, row: str, value: float, column: str = _FIGURE, *, most: float | None = None, least: float | None = None
    ) -> None:
        """Judge a figure, or record it. More is better where `least` is given, and 0 there stands for no target."""
        opening, tables = _read()
        cells = tables.setdefault(self.title, {}).setdefault(row, {})
        recorded = cells.get(column, "").strip("*")
        target = f"≥{least:g}" if least else f"≤{most:g}" if most is not None else ""
        is_miss = value < (least or 0) or (most is not None and value > most)
        is_worse = bool(recorded) and self._is_worse(value, float(recorded), least is not None)
        shown, name = f"{value:.3f}" if self.are_shares else f"{float(f'{value:.3g}'):g}", f"{row}, {column}"
        aim = f"; target {target}, {'missed' if is_miss else 'met'}" if target else ""
        print(f"{'WORSE' if is_worse else '':7}{name}: {shown} (recorded {recorded or 'never'}{aim})", flush=True)
        if os.environ.get("RECORD"):
            cells[column] = f"**{shown}**" if is_miss else shown
            if target:
                cells[_TARGET] = target
            _write(opening, tables)
        elif is_worse:
            failures.append(name)

    def _is_worse(self, value: float, recorded: float, is_more_better: bool) -> bool:
        if is_more_better:
            value, recorded = recorded, value
        return value > recorded + _SHARE_SLACK if self.are_shares else value > recorded * self.slack


def require(label: str, holds: bool) -> None:
    """For what is right or wrong, and has no figure."""
    print(f"{'holds' if holds else 'FAILS':7}{label}")
    if not holds:
        failures.append(label)


SHARES = Table("Quality, as shares", are_shares=True)
AMOUNTS = Table("Quality, other figures", slack=1.05)
SPEED = Table("Speed and memory")
