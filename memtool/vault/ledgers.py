"""Ledgers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError, did_you_mean
from memtool.vault.front import Front, several

if TYPE_CHECKING:
    from memtool.ledgers import checklist, commands
    from memtool.ledgers.commands import Declared
    from memtool.ledgers.passes import Consolidated
    from memtool.readings.results import Unread
    from memtool.search.served_ledgers import Ledger


class LedgerMethods(Front):
    def ledger_new(
        self, topic: str, *, tags: Sequence[str] = (), measure: str | None = None, flow: str | None = None
    ) -> Declared:
        """Declare a topic and fill its ledger. With a drafter that may read, it sorts the known payments.

        `measure` is `money`, `duration`, `distance`, `occasions` or a thing to count.
        """
        from memtool.ledgers import commands

        return self._for_person(
            "start a ledger", lambda: commands.new(self._index, topic, several(tags), measure, flow)
        )

    def ledger(
        self,
        topic: str,
        *,
        period: str | None = None,
        flow: str | None = None,
        by: str | None = None,
        everything: bool = False,
    ) -> Ledger:
        """One ledger, level with its sources. An agent gets ledgers through `recall`.

        `by` is `day`, `week`, `month` or `year`. With `everything`, `left_out` holds every other amount too.
        """
        from memtool.ledgers import commands, groups

        if by is not None and by not in groups.UNITS:
            raise MemtoolError("usage", f"Rows cannot be grouped by {by!r}.", did_you_mean(by, groups.UNITS))
        ledger = self._for_person(
            "open a ledger", lambda: commands.show(self._index, self._reader, topic, period, flow, everything)
        )
        return groups.grouped(ledger, by) if by else ledger

    def ledger_covers(self, topic: str, words: str) -> Declared:
        """Say in plain words what a topic takes in, such as "coffee and snacks, but not groceries"."""
        from memtool.ledgers import commands

        return self._for_person("change a ledger", lambda: commands.cover(self._index, topic, words))

    def ledgers(self) -> commands.Ledgers:
        """Every ledger, with its totals."""
        from memtool.ledgers import commands

        return self._for_person("list the ledgers", lambda: commands.listing(self._index, self._reader))

    def ledger_revoke(self, topic: str, *, reason: str = "") -> Declared:
        from memtool.ledgers import commands

        return self._for_person("revoke a ledger", lambda: commands.revoke(self._index, topic, True, reason))

    def ledger_restore(self, topic: str, *, reason: str = "") -> Declared:
        from memtool.ledgers import commands

        return self._for_person("restore a ledger", lambda: commands.revoke(self._index, topic, False, reason))

    def ledger_draft(self, topic: str) -> Declared:
        """Have the drafter judge every row that nobody has, also those that no reading describes."""
        from memtool.ledgers import commands

        return self._for_person("run the drafter", lambda: commands.draft(self._index, topic))

    def ledger_checklist(self, topic: str) -> list[checklist.Line]:
        """Every amount that could be on a topic: those that nobody has judged first, and of those the likeliest."""
        from memtool.ledgers import checklist

        return self._for_person("open a ledger", lambda: checklist.lines_of(self._index, topic))

    def ledger_check(self, topic: str, verdicts: Mapping[str, str]) -> Declared:
        """For keys of a ledger's rows or of its checklist's lines, say `count`, `refund`, `leave`, or a value."""
        from memtool.ledgers import commands

        return self._for_person("change a ledger", lambda: commands.judge(self._index, topic, verdicts))

    def unread(self) -> Unread:
        """How many sources the drafter may read and has not, and about how many tokens that takes."""
        from memtool.readings.passes import unread

        return self._for_person("count what is unread", lambda: unread(self._index))

    def consolidate(self, *, if_due: bool = False, everything: bool = False) -> Consolidated:
        """Have the drafter read what is unread, and bring the ledgers and the mnestome up to date.

        It reads as much as the daily cap allows, or `everything`. With `if_due` it reads only if the person has allowed
        that in the background.
        """
        from memtool import schedule

        if if_due:
            return self._for_person("consolidate", lambda: schedule.if_due(self._inbox))
        return self._for_person("consolidate", lambda: schedule.by_hand(self._inbox, everything))
