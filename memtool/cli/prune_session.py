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
from memtool.cli.output import advise, bar, harmless, say, say_notes
from memtool.errors import MemtoolError, count
from memtool.features import FEATURES
from memtool.inbox import answers
from memtool.inbox.decide import here
from memtool.prune.session import Card, PruneSession
from memtool.readings.drafter import drafter_of
from memtool.search.index import Index
from memtool.store.transaction import Receipt

_SYNONYMS = {"y": "a", "n": "k", " ": "s"}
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
        self._read_to_end = ""
        """The id of the proposal whose diff the person has last paged through."""

    def _actions(self, card: Card) -> list[dict[str, _Action]]:
        """The two rows of keys under a card, each key with its label and what it does."""
        session, kind, finding = self.session, card.kind, card.finding
        is_list = answers.is_list_of_findings(kind, finding)
        yes_key = _OWN_KEYS.get(kind.verb_for(finding), "a")
        first: dict[str, _Action] = {yes_key: (answers.label_of_yes(kind, finding), partial(self._accept, card))}
        for form in kind.forms(finding):
            first[form.key] = form.label, partial(session.accept_as, form.name)
        if card.proposal.items:
            first["t"] = "tick or untick", lambda: session.tick(ticked_by_keys(self.console, card.proposal.items))
        if not (is_list or kind.is_on_a_reading(finding)):
            first["e"] = "edit", lambda: session.accept(self._editor())
        first["k"] = answers.label_of_no(kind, finding), session.keep
        first |= {"s": ("skip", session.skip), "u": ("undo", self._undo), "q": ("quit", lambda: None)}

        second: dict[str, _Action] = {"d": ("diff", partial(self._page, card))}
        if card.proposal.checks:
            second["c"] = answers.WITH_CHECKS, session.accept_with_checks
        if kind.swaps:
            second["w"] = "swap sides", session.swap
        if kind.verifies and not is_list:
            second["v"] = "still true", session.verify
        if self.has_drafter and card.proposal.kind == "merge":
            second["r"] = "redraft", self._draft
        second["x"] = "never this kind here", self._never
        return [first, second]

    def run(self) -> None:
        with terminal(single_keys=True), self.console.screen():
            while card := self.session.card():
                rows = self._actions(card)
                keys = [[(key, word) for key, (word, _) in row.items()] for row in rows]
                cards.draw(self.console, card, keys, self.notice)
                key = read_key(or_resize=True)
                if key in (*STOP, "q"):
                    return
                key = _SYNONYMS.get(key, key)
                if action := (rows[0] | rows[1]).get(key):
                    self._act(action[1])
                elif key == "a":
                    yes_key, label = keys[0][0]
                    self.notice = Text(f"Here {yes_key} is for: {label}. k keeps.", "yellow")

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
        if card.kind.is_code and self._read_to_end != card.proposal.id:
            self._page(card)
            is_read = self._read_to_end == card.proposal.id
            self.notice = Text("Press a again to accept it." if is_read else "Read it to its end first.", "yellow")
            return None
        return self.session.accept()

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
            keys = [("any key", "back")]
            if n < len(pages):
                keys.insert(0, ("space", f"more ({n} of {len(pages)})"))
            else:
                self._read_to_end = card.proposal.id
            self.console.print(cards.key_lines(keys))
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
    say_notes(session.missing)


def _summary(session: PruneSession) -> None:
    outcomes = Counter(step.outcome for step in session.steps)
    tally = ", ".join(f"{number} {_past(outcome)}" for outcome, number in outcomes.most_common())
    say((f"{tally}." if tally else "Nothing was decided.", "bold"))
    if (after := session.size()) != session.before:
        say(f"Memories in recall: {session.before[0]:,} → {after[0]:,}. Tokens: {session.before[1]:,} → {after[1]:,}.")
    if session.at < len(session.queue) or session.more or outcomes["skip"]:
        advise("There is more; `memtool prune` goes on from here.")
    if any(step.operation for step in session.steps):
        advise(("`memtool undo` takes back the last decision, and this takes back all:", "dim"))
        advise((f'  memtool rollback {session.snapshot} --reason "..."', "dim"))
