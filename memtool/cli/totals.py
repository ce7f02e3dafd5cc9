"""A ledger's total and its rows on the terminal."""

import shlex

from memtool.cli.output import say, say_indented
from memtool.errors import count
from memtool.search.served_ledgers import Ledger, LedgerEntry, sums_text


def show_ledger(found: Ledger, most: int | None = None, left_out: bool = False) -> None:
    total = found.headline if found.status != "revoked" else "revoked"
    say((found.topic, "bold"), ": ", (total, "green" if found.is_final else "yellow"), (f"  {found.path}", "dim"))
    if len(found.by_year) > 1:
        say(("   " + "; ".join(f"{year}: {sums_text(sums)}" for year, sums in found.by_year.items()), "dim"))
    for line in found.group_lines:
        say(f"   {line}")
    _entries([] if found.groups else found.entries, most)
    apart = {"Unchecked, and outside the total:": found.doubtful, "Left out:": found.left_out if left_out else []}
    for title, entries in apart.items():
        if entries:
            say((f"   {title}", "yellow"))
            _entries(entries, most)
    if found.doubtful or found.unread:
        say(
            (
                f"   `memtool ledger check {shlex.quote(found.topic)}` asks which count. Till then they are left out.",
                "dim",
            )
        )
    if found.left_out and not left_out:
        say((f"   {count(len(found.left_out), 'amount')} left out; `memtool ledger show --all` says why.", "dim"))


def _entries(entries: list[LedgerEntry], most: int | None) -> None:
    shown = entries[-most:] if most else entries
    if len(shown) < len(entries):
        say((f"   … {count(len(entries) - len(shown), 'earlier row')}; `memtool ledger show` has all.", "dim"))
    for entry in shown:
        label = f"  counted by {entry.by}" if entry.by not in (None, "person") and not entry.why else ""
        say(f"   {entry.when}  ", (f"{entry.value:f} {entry.unit}", "bold"), (f"  {entry.source}{label}", "dim"))
        say_indented(entry.quotation, " " * 6)
        if entry.why:
            say((f"      ({entry.why})", "dim"))
