"""The inbox, pruning and the charter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError
from memtool.search.refs import names_a_turn
from memtool.vault.front import Front, several

if TYPE_CHECKING:
    from memtool.inbox import decide
    from memtool.inbox.inbox import Proposed, Waiting
    from memtool.inbox.offered_checks import OfferedCheck
    from memtool.prune import session, verify


class InboxMethods(Front):
    def inbox(self, id: str | None = None) -> Waiting:
        """The proposals that wait, the most valuable first; or the one named."""
        from memtool.features import FEATURES
        from memtool.inbox.inbox import Waiting
        from memtool.prune import session

        def read() -> Waiting:
            if id is None:
                return self._inbox.listing()
            (waiting,) = session.chosen(self._index, FEATURES, [id])
            problem = self._inbox.problem_with(waiting)
            return Waiting([self._inbox.shown(waiting, problem)])

        return self._for_person("read the inbox", read)

    def propose(
        self,
        kind: str,
        refs: Sequence[str],
        why: str,
        *,
        text: str | None = None,
        value: str | None = None,
        matter: str | None = None,
    ) -> Proposed:
        """Ask for a `merge` into the first ref, a `supersede` by the last, a `forget` or a `promote`.

        For an `entry`, the refs are its source and its ledger's topic, and `text` quotes the source.
        For `verdicts`, the ref is a ledger's topic, and each line of `text` is a row's key and then count, leave or
        refund. These two count at once, and the result's `ledger` has the new total.
        For a `lesson`, `text` quotes the person, `value` is a wording that stands alone, and a ref may name the turn.
        It holds at once, as advice, and replaces an earlier one with the same `matter`.
        For an `executor`, the ref is its name, `text` its script, and `value` its examples.
        """
        from memtool import features

        return self._index.run(
            lambda: features.propose(self._index, self._reader, kind, several(refs), why, text, value, matter)
        )

    def accept(
        self,
        id: str,
        *,
        swap: bool = False,
        draft: bool = False,
        check: bool = False,
        form: str | None = None,
        only: Sequence[int] | None = None,
        editor: Callable[[Path], None] | None = None,
        reason: str = "",
    ) -> decide.Decided:
        """Recheck a proposal against today's files, and make its change in one commit.

        `swap` lets the next ref survive. `editor` may change the result first; with `draft` it starts from the
        drafter's wording. `check` puts the proposal's `checks` under its rule. `form` is one of its `forms`.
        `only` takes just these of a checklist's `items`, counted from 1.
        """
        from memtool.features import FEATURES
        from memtool.inbox import decide
        from memtool.prune import session

        if draft and editor is None:
            raise MemtoolError("usage", "A draft must be read before it is accepted.", "Give an editor too.")

        def run() -> decide.Decided:
            (waiting,) = session.chosen(self._index, FEATURES, [id])
            if swap:
                waiting = session.swapped(self._inbox, waiting)
            if draft:
                waiting = session.drafted(self._inbox, waiting)
            if form:
                waiting = session.formed(self._inbox, waiting, form)
            if only is not None:
                waiting = session.narrowed(self._inbox, waiting, only)
            if check:
                waiting = session.enforced(self._inbox, waiting)
            return decide.accept(self._inbox, waiting, editor, reason)

        return self._for_person("decide proposals", run)

    def reject(
        self,
        ids: Sequence[str] = (),
        *,
        kind: str | None = None,
        everything: bool = False,
        never: bool = False,
        reason: str = "",
    ) -> decide.Decided:
        """Turn down the proposals named, those of a kind, or all. With `never`, that kind stays away too:
        from their folders, or with `kind` from the whole vault."""
        from memtool.features import FEATURES
        from memtool.inbox import decide
        from memtool.inbox.inbox import pending
        from memtool.prune import session

        decide.require_kind(FEATURES.kinds, kind)
        if not (ids or kind or everything):
            raise MemtoolError("usage", "No proposal was named.", "Give ids, --kind KIND or --all.")

        def run() -> decide.Decided:
            named = session.chosen(self._index, FEATURES, several(ids))
            cards = pending(self._index.catalog())
            rest = [card for card in cards if card.finding.kind == kind or (everything and not kind)]
            if never:
                declined = [*map(decide.here, named), kind] if kind else list(map(decide.here, named + rest))
                return decide.reject(self._inbox, named + rest, list(dict.fromkeys(declined)), reason)
            # Each veto of a lesson changes a reading, which two may share. So they go one by one.
            for lesson in [card for card in named if card.finding.kind == "lesson"]:
                if len(named + rest) > 1:
                    decide.reject(self._inbox, [lesson], [], reason)
                    named.remove(lesson)
            return decide.reject(self._inbox, named + rest, [], reason)

        return self._for_person("decide proposals", run)

    def findings(self, *, kind: str | None = None) -> Waiting:
        """Everything that pruning would offer. Nothing is written."""
        from memtool.features import FEATURES
        from memtool.prune import session

        return self._for_person("prune", lambda: session.listing(self._index, FEATURES, kind))

    def prune(self) -> session.Pruned:
        """Put the most valuable findings into the inbox. No memory changes."""
        from memtool.features import FEATURES
        from memtool.prune import session

        return self._for_person("prune", lambda: session.unattended(self._index, FEATURES))

    def promote(
        self, ref: str, *, rule: str | None = None, section: str | None = None, check: bool = False, reason: str = ""
    ) -> decide.Decided:
        """Move a rule into the charter, and with `check` its `offered_checks` too. A memory that says more stays.

        `ref` may also name a turn of a log, as `path#number`.
        """
        from memtool.charter.promote import promote
        from memtool.review import turns

        def run() -> decide.Decided:
            if not names_a_turn(ref):
                return promote(self._index, ref, rule, section, check, reason)
            return turns.promote(self._inbox, turns.of_turn(self._index, ref, rule, section), check, reason)

        return self._for_person("change the charter", run)

    def offered_checks(self, ref: str, *, rule: str | None = None) -> list[OfferedCheck]:
        """What could enforce a rule that forbids a command or a path. Nothing is written."""
        from memtool.charter import promote
        from memtool.review import lesson, turns

        def run() -> list[OfferedCheck]:
            if not names_a_turn(ref):
                return promote.offered_checks(self._index, ref, rule)
            return lesson.checks(self._index, turns.of_turn(self._index, ref, rule, None))

        return self._for_person("read every log", run)

    def verify(self, ref: str, *, anyway: bool = False, reason: str = "") -> verify.Verified:
        """Check what can be checked, and record the date unless a check fails."""
        from memtool.charter.lingering import lingering_checks
        from memtool.prune import verify

        return self._for_person("verify", lambda: verify.verify(self._index, ref, anyway, reason, lingering_checks))
