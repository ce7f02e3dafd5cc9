"""recall and remember. They are used most, so their plain forms run without the parser, which is slow to load."""

import shlex
from typing import TYPE_CHECKING, Any

from memtool.cli.context import open_vault, text_or_stdin, vault_path
from memtool.cli.output import report, say, say_indented
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.memories.remember import Remembered
    from memtool.search.results import Recalled
    from memtool.search.served_ledgers import Ledger, LedgerEntry

_WITH_A_VALUE = {"recall": ("--limit", "--project"), "remember": ("--title", "--source", "--from", "--date", "--tag")}


def run_if_plain(command: str, arguments: list[str]) -> bool:
    """False, with nothing done, for any form that only the parser can judge."""
    words, values, rest = list[str](), dict[str, list[str]](), iter(arguments)
    for word in rest:
        if word in _WITH_A_VALUE.get(command, ()) and (value := next(rest, None)) is not None:
            values.setdefault(word[2:], []).append(value)
        elif not word.startswith("-") or word == "-":
            words.append(word)
        elif word == "--json":
            values["json"] = [word]
        else:
            return False
    last: dict[str, Any] = {name.replace("from", "from_"): own[-1] for name, own in values.items() if name != "tag"}
    as_json, limit = bool(last.pop("json", "")), last.pop("limit", None)
    if command == "recall" and words and (limit is None or limit.isdecimal()):
        recall(words, limit and int(limit), as_json, **last)
    elif command == "remember" and len(words) == 1:
        remember(words[0], as_json, tags=values.get("tag", ()), **last)
    else:
        return False
    return True


def remember(text: str, as_json: bool, **facts: Any) -> None:
    report(open_vault().remember(text_or_stdin(text), **facts), as_json, _remembered)


def recall(
    words: list[str],
    limit: int | None,
    as_json: bool,
    project: str | None = None,
    as_of: str | None = None,
    deep: bool = False,
    explain: bool = False,
    full: bool = False,
    budget: int | None = None,
) -> None:
    from memtool.machine.state import state_folder
    from memtool.store.reader import Reader
    from memtool.watch.recall import through_watcher

    state, reader, question = state_folder(vault_path()), Reader(project=project), text_or_stdin(" ".join(words))
    found = through_watcher(state, reader, question, limit, budget, deep) if state and as_of is None else None
    found = found or open_vault(reader).recall(question, limit, budget=budget, as_of=as_of, deep=deep)
    report(found, as_json, lambda _: _recalled(found, limit, explain, full or budget is not None))


def show_ledger(found: "Ledger", most: int | None = None, left_out: bool = False) -> None:
    from memtool.search.served_ledgers import sums_text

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


def _entries(entries: list["LedgerEntry"], most: int | None) -> None:
    shown = entries[-most:] if most else entries
    if len(shown) < len(entries):
        say((f"   … {count(len(entries) - len(shown), 'earlier row')}; `memtool ledger show` has all.", "dim"))
    for each in shown:
        label = f"  counted by {each.by}" if each.by not in (None, "person") and not each.why else ""
        say(f"   {each.when}  ", (f"{each.value:f} {each.unit}", "bold"), (f"  {each.source}{label}", "dim"))
        say_indented(each.quotation, " " * 6)
        if each.why:
            say((f"      ({each.why})", "dim"))


def _recalled(found: "Recalled", limit: int | None, explain: bool, full: bool) -> None:
    from memtool.cli.hits import show_hits

    if found.weak:
        say(("I don't have that.", "bold"))
    for ledger in found.ledgers:
        show_ledger(ledger, 12)
        for line in ledger.missing:
            say(("   Note: ", "yellow"), line)
        say()
    show_hits(found, limit, explain, full)


def _remembered(saved: "Remembered") -> None:
    named = [(saved.path, "cyan"), (f" (id {saved.id})" if saved.id else "", "dim")]
    if saved.duplicate:
        say("Already in ", *named, ". Nothing was written.")
    else:
        say("Remembered ", *named)
    for near in saved.neighbours:
        say(f"  {near.why.capitalize()}: ", (near.path, "cyan"), (f"  {near.title}", "dim"))
    if saved.suggestion:
        say(saved.suggestion)
