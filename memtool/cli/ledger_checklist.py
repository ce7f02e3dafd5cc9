"""The screen on which the person says which amounts count. Each has a letter, so that a tick is one key."""

from collections.abc import Sequence
from string import ascii_lowercase

from rich.console import Console
from rich.text import Text

from memtool.cli import cards
from memtool.cli.keys import STOP, read_key, terminal
from memtool.cli.output import harmless
from memtool.ledgers.book import CAME_BACK, COUNTS, LEAVE
from memtool.ledgers.checklist import Line
from memtool.ledgers.rows import read_value, value_text
from memtool.text.language import fold
from memtool.text.locales import Locale

_TURNS = {" ": 1, "\x1b[C": 1, "\x1b[B": 1, "\x1b[6~": 1, "\x7f": -1, "\x1b[D": -1, "\x1b[A": -1, "\x1b[5~": -1}
_KEYS = [("a-z", "counts"), ("A-Z", "refund"), ("=", "correct the last one"), ("*", "whole page"), ("?", "in full")]
_KEYS += [("space", "next page"), ("←", "back"), ("/", "search"), ("enter", "save"), ("esc", "cancel")]
_UNTICKED = ("", LEAVE)
_AFTER_AMOUNT = 20


class _Screen:
    def __init__(self, topic: str, lines: Sequence[Line], locale: Locale) -> None:
        self.topic, self.lines, self.locale, self.console = topic, lines, locale, Console(highlight=False)
        self.verdicts: dict[str, str] = {}
        """The person's verdicts, or corrected values. A line that they were shown and did not tick is left out."""
        self.first, self.sought, self.is_full = 0, "", False
        self.last: Line | None = None

    def verdict(self, line: Line) -> str:
        return self.verdicts.get(line.key, line.verdict)

    def draw(self, matching: Sequence[Line]) -> list[Line]:
        """Draw a page of the lines that match the search. Returns those that fit on it."""
        keys, page, texts = cards.key_lines(_KEYS, self.console.width), list[Line](), list[Text]()
        room = self.console.height - 2 - len(keys.split())
        for letter, line in zip(ascii_lowercase, matching[self.first :], strict=False):
            line_texts = self._texts(letter, line)
            if page and len(texts) + len(line_texts) > room:
                break
            page.append(line)
            texts += line_texts
            if not line.verdict:
                self.verdicts.setdefault(line.key, LEAVE)
        ticked = sum(self.verdict(line) not in _UNTICKED for line in self.lines)
        where = f"{self.first + bool(page)}-{self.first + len(page)} of {len(matching)}"
        if self.sought:
            where += f" with {self.sought!r}"
        title = Text(harmless(f"Which count for {self.topic}? {where}; {ticked} ticked"), "bold")
        self.console.clear()
        self.console.print(Text("\n").join([title, *texts, keys]), no_wrap=True, overflow="ellipsis")
        return page

    def _texts(self, letter: str, line: Line) -> list[Text]:
        verdict, width = self.verdict(line), self.console.width
        mark = ("[ ]", "")
        if verdict not in _UNTICKED:
            mark = ("[-]" if verdict == CAME_BACK else "[x]", "green")
        value = line.value if verdict in (*_UNTICKED, COUNTS, CAME_BACK) else verdict
        text = Text.assemble((letter, "bold cyan"), " ", mark, f" {line.when:<10} ", (f"{value:>12}", "bold"), " ")
        if self.is_full:
            label = f"  {line.source}, by {line.by}" if line.by else f"  {line.source}"
            return list(Text.assemble(text, harmless(line.text), (harmless(label), "dim")).wrap(self.console, width))
        # Of a long sentence, the words just before the amount say most.
        end = min(line.text.find(line.value.split()[0].lstrip("-")) + _AFTER_AMOUNT, len(line.text))
        start = end - (width - len(text)) + 1
        return [text + harmless(f"…{line.text[start:]}" if start > 1 else line.text)]

    def _typed(self, question: str) -> str:
        with terminal(single_keys=False):
            return self.console.input(Text(harmless(question))).strip()

    def _correct(self, line: Line) -> None:
        """Ask what a line counts as, as for a price each or a share, until the answer is a value or nothing."""
        question = f"{line.value} counts as: "
        while typed := self._typed(question):
            try:
                self.verdicts[line.key] = value_text(*read_value(typed, self.locale))
                return
            except ValueError as error:
                question = f"That will not do: {error}. {line.value} counts as: "

    def _press(self, key: str, page: list[Line], total: int) -> None:
        if key in _TURNS and self.first + _TURNS[key] * len(page) < total:
            self.first = max(self.first + _TURNS[key] * max(len(page), 1), 0)
        elif key == "/":
            self.first, self.sought = 0, self._typed("Search (nothing for all): ")
        elif key == "=" and self.last and self.last.rows == 1:
            self._correct(self.last)
        elif key == "?":
            self.is_full = not self.is_full
        elif key == "*":
            unticked = [line.key for line in page if self.verdict(line) in _UNTICKED]
            if unticked:
                self.verdicts |= dict.fromkeys(unticked, COUNTS)
            else:
                self.verdicts |= {line.key: LEAVE for line in page}
        elif line := dict(zip(ascii_lowercase, page, strict=False)).get(key.lower()):
            wanted = CAME_BACK if key.isupper() else COUNTS
            self.verdicts[line.key] = LEAVE if self.verdict(line) == wanted else wanted
            self.last = line

    def run(self) -> dict[str, str] | None:
        searched = [fold(f"{line.text} {line.value} {line.when} {line.source}") for line in self.lines]
        while True:
            matching = [line for line, text in zip(self.lines, searched, strict=True) if fold(self.sought) in text]
            page, key = self.draw(matching), read_key(or_resize=True)
            if key in (*STOP, "\x1b"):
                return None
            if key in ("\r", "\n"):
                return {line.key: self.verdicts[line.key] for line in self.lines if self.verdict(line) != line.verdict}
            self._press(key, page, len(matching))


def verdicts_by_keys(topic: str, lines: Sequence[Line], locale: Locale) -> dict[str, str] | None:
    """The person's new verdicts by key, or `None` if they cancel."""
    screen = _Screen(topic, lines, locale)
    try:
        with terminal(single_keys=True), screen.console.screen():
            return screen.run()
    except (KeyboardInterrupt, EOFError):
        return None
