"""The prune session: one card at a time, one key each."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from rich.console import Console
from rich.text import Text

from memtool.cli import cards
from memtool.cli.checklist import ticked_by_keys
from memtool.cli.editor import editor
from memtool.cli.keys import STOP, read_key, terminal
from memtool.cli.output import bar, harmless, say
from memtool.errors import MemtoolError, count
from memtool.features import FEATURES
from memtool.inbox import answers
from memtool.inbox.decide import here
from memtool.prune.session import Card, PruneSession
from memtool.readings.drafter import drafter_of
from memtool.search.index import Index
from memtool.store.transaction import Receipt

_ALSO = {"y": "a", "n": "k", " ": "s"}
_PAST = {"keep": "kept", "skip": "skipped", "forget": "forgotten", "verify": "verified", "edit": "edited"}
_PAST |= {"drop": "dropped", "veto": "vetoed"}
_OWN_KEYS = {"forget": "f", "veto": "v"}
"""The key that says yes everywhere else removes no note and no fact."""
_Action: TypeAlias = tuple[str, Callable[[], object]]


def _past(verb: str) -> str:
    return _PAST.get(verb, verb.removesuffix("e") + "ed")


class _Screen:
    def __init__(self, session: PruneSession, has_drafter: bool) -> None:
        self.session = session
        self.has_drafter = has_drafter
        self.console = Console(highlight=False)
        self.notice = Text()
        self._read = ""

    def _actions(self, card: Card) -> list[dict[str, _Action]]:
        session, kind, items = self.session, card.kind, card.proposal.items
        verb, is_list = kind.verb_for(card.finding), answers.is_list_of_findings(kind, card.finding)
        more: dict[str, _Action] = {"d": ("diff", lambda: self._page(card))}
        more |= {"c": (answers.WITH_CHECKS, session.accept_with_checks)} if card.proposal.checks else {}
        more |= {"w": ("swap sides", session.swap)} if kind.swaps else {}
        more |= {"v": ("still true", session.verify)} if kind.verifies and not is_list else {}
        more |= {"r": ("redraft", self._draft)} if self.has_drafter and card.proposal.kind == "merge" else {}
        more["x"] = "never this kind here", self._never
        label = answers.label_of_yes(kind, card.finding)
        first: dict[str, _Action] = {_OWN_KEYS.get(verb, "a"): (label, lambda: self._accept(card))}
        first |= {each.key: (each.label, partial(session.accept_as, each.name)) for each in kind.forms(card.finding)}
        first |= {"t": ("tick or untick", lambda: self._tick(card))} if items else {}
        if not (is_list or kind.is_on_a_reading(card.finding)):
            first["e"] = "edit", lambda: session.accept(self._editor())
        refusal = answers.label_of_no(kind, card.finding)
        first |= {"k": (refusal, session.keep), "s": ("skip", session.skip), "u": ("undo", self._undo)}
        return [first | {"q": ("quit", lambda: None)}, more]

    def run(self) -> None:
        with terminal(single_keys=True), self.console.screen():
            while card := self.session.card():
                rows = self._actions(card)
                keys = [[(key, word) for key, (word, _) in row.items()] for row in rows]
                cards.draw(self.console, card, keys, self.notice)
                key = read_key(or_resize=True)
                if key in (*STOP, "q"):
                    return
                if action := (rows[0] | rows[1]).get(_ALSO.get(key, key)):
                    self._act(action[1])
                elif _ALSO.get(key, key) == "a":
                    self.notice = Text(f"Here {keys[0][0][0]} is for: {keys[0][0][1]}. k keeps.", "yellow")

    def _act(self, action: Callable[[], object]) -> None:
        steps, self.notice = len(self.session.steps), Text()
        try:
            result = action()
        except MemtoolError as error:
            self.notice = Text(harmless(str(error)), "yellow")
            return
        if len(self.session.steps) > steps:
            remarks = " ".join(result.missing) if isinstance(result, Receipt) else ""
            outcome = _past(self.session.steps[-1].outcome).capitalize()
            self.notice = Text.assemble((f"{outcome}. ", "green"), (harmless(remarks), "yellow"))

    def _accept(self, card: Card) -> Receipt | None:
        """Code is read to its end before it can be accepted."""
        if card.kind.is_code and self._read != card.proposal.id:
            self._page(card)
            is_read = self._read == card.proposal.id
            self.notice = Text("Press a again to accept it." if is_read else "Read it to its end first.", "yellow")
            return None
        return self.session.accept()

    def _tick(self, card: Card) -> None:
        self.session.tick(ticked_by_keys(self.console, card.proposal.items))

    def _never(self) -> Receipt:
        declined = here(self.session.queue[self.session.at])
        receipt = self.session.keep(never=True)
        return replace(receipt, missing=[f"No more of: {declined}.", *receipt.missing])

    def _undo(self) -> None:
        step = self.session.undo()
        self.notice = Text(f"Taken back: no longer {_past(step.outcome)}." if step else "Nothing to undo.", "green")

    def _editor(self) -> Callable[[Path], None]:
        run = editor()

        def aside(file: Path) -> None:
            self.console.set_alt_screen(False)
            self.console.show_cursor(True)
            try:
                with terminal(single_keys=False):
                    run(file)
            finally:
                self.console.set_alt_screen(True)
                self.console.show_cursor(False)

        return aside

    def _draft(self) -> None:
        with suppress(KeyboardInterrupt), terminal(single_keys=False):
            self.console.print("Asking the drafter… (Ctrl-C stops it)", style="dim", end="")
            self.session.draft()

    def _page(self, card: Card) -> None:
        pages = cards.pages(self.console, card)
        for n, page in enumerate(pages, 1):
            self.console.clear()
            self.console.print(page)
            keys = ([("space", f"more ({n} of {len(pages)})")] if n < len(pages) else []) + [("any key", "back")]
            self.console.print(cards.key_lines(keys))
            self._read = card.proposal.id if n == len(pages) else self._read
            if read_key() != " ":
                return


def run_session(index: Index) -> None:
    session = PruneSession(index, FEATURES)
    bar.stop()
    if session.queue:
        with suppress(KeyboardInterrupt):
            _Screen(session, bool(drafter_of(index.store).command)).run()
        _summary(session)
    else:
        say(f"Nothing to prune among {count(session.before[0], 'memory', 'memories')}.")
    for line in session.missing:
        say(("Note: ", "yellow"), line)


def _summary(session: PruneSession) -> None:
    outcomes = Counter(step.outcome for step in session.steps)
    said = ", ".join(f"{number} {_past(outcome)}" for outcome, number in outcomes.most_common())
    say((f"{said}." if said else "Nothing was decided.", "bold"))
    if (after := session.size()) != session.before:
        say(f"Memories in recall: {session.before[0]:,} → {after[0]:,}. Tokens: {session.before[1]:,} → {after[1]:,}.")
    if session.at < len(session.queue) or session.more or outcomes["skip"]:
        say("There is more; `memtool prune` goes on from here.")
    if any(step.operation for step in session.steps):
        say(("`memtool undo` takes back the last decision, and this takes back all:", "dim"))
        say((f'  memtool rollback {session.snapshot} --reason "..."', "dim"))
