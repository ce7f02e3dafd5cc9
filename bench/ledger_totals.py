"""Whether totals are exact: on invented households, and on Memora's chats.

    python bench/ledger_totals.py                            replays what a model once said of the held-out households
    python bench/ledger_totals.py --only four five           the same for those that the prompts were worked out on
    python bench/ledger_totals.py --ask FOLDER               leaves what no model has answered yet in FOLDER
    python bench/ledger_totals.py DATA --ask FOLDER --only sales_manager software_engineer

With --ask, have a model write a NAME.reply for each NAME.prompt, and run it again until no prompt is left. Replies on
Memora quote it, so they stay in FOLDER. Each vault is also tried with no model, through the checklist.
"""

import argparse
import json
import lzma
import re
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from common import MEMTOOL, sandbox
from figures import SHARES, require
from file_drafter import calls_in, keep_replies

from memtool import Vault

INVENTED = Path(__file__).parent / "invented"
HELD_OUT = ("six", "seven")
MOST_KEYS = "most keys for up to 20 payments"
LINES_ON_A_PAGE = 20
"""What the checklist shows on a terminal of 80 by 24."""


@dataclass(frozen=True)
class Truth:
    topic: str
    rows: list[tuple[str, Decimal]]
    """Each source, with its value."""
    measure: str | None = None

    @property
    def total(self) -> Decimal:
        return sum((value for _, value in self.rows), Decimal(0))


def persona(data: Path, name: str, folder: Path) -> tuple[Vault, list[Truth]]:
    with lzma.open(data / "memora/weekly.jsonl.xz", "rt", encoding="utf-8") as file:
        record = next(record for record in map(json.loads, file) if record["persona"] == name)
    chats, senders = [], {"user_agent": "human", "ai_agent": "assistant"}
    for session in record["sessions"]:
        at, title = {"created_at": f"{session['date']}T12:00:00Z"}, f"session {session['session_id']}"
        said = [{"sender": senders[turn["speaker"]], "text": turn["message"], **at} for turn in session["conversation"]]
        chats.append({"uuid": title, "name": title, "chat_messages": said, **at})
    vault = Vault(Vault.init(folder).path)
    (folder.parent / "conversations.json").write_text(json.dumps(chats), encoding="utf-8")
    vault.import_from(folder.parent / "conversations.json")
    logs, truths = {log.subject: log.path for log in vault.sessions(limit=1000).sessions}, []
    for evidence in (question["memory_evidence"] for question in record["questions"]):
        for key, topic, listed, value in (
            ("total_amount", "food and drink", "food_expenses", "amount"),
            ("category_total", evidence.get("expense_type"), "expense_items", "amount"),
            ("total_steps", "number of steps", "step_data", "step_count"),
        ):
            if key in evidence:
                rows = [(logs[f"session {row['session_id']}"], Decimal(str(row[value]))) for row in evidence[listed]]
                truths.append(Truth(topic, rows))
    return vault, truths


def household(name: str, folder: Path) -> tuple[Vault, list[Truth]]:
    record = json.loads((INVENTED / f"household-{name}.json").read_text(encoding="utf-8"))
    for path, text in record["notes"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    truths = [
        Truth(ledger["topic"], [(row["path"], Decimal(row.get("value", 1))) for row in ledger["rows"]], measure)
        for key, measure in (("ledgers", None), ("occasions", "occasions"))
        for ledger in record.get(key, ())
    ]
    return Vault(Vault.init(folder).path), truths


def with_model(vault: Vault, truths: list[Truth], counts: Counter, shows_rows: bool) -> None:
    # Apart from memtool's own finder. In a chat, the assistant's amounts are rightly not listed.
    notes = (note.path for note in vault.list().memories)
    with_signs = Counter(
        {path: len(re.findall(r"[$€£] ?\d", (vault.path / path).read_text("utf-8"))) for path in notes}
    )
    for truth in truths:
        vault.ledger_new(truth.topic, measure=truth.measure)
        ledger, what = vault.ledger(truth.topic, everything=True), "occasions" if truth.measure else "totals"
        is_exact = list(ledger.totals.values()) == [truth.total]
        counts.update({what: 1, f"exact {what}": is_exact, "final": ledger.is_final})
        print(f"{'      ' if is_exact else 'wrong '} {truth.topic}: {truth.total} wanted; {ledger.headline}")
        listed = Counter(row.path for row in (*ledger.entries, *ledger.doubtful, *ledger.left_out))
        counts["amounts that no row has"] += 0 if truth.measure else (with_signs - listed).total()
        if shows_rows and not is_exact:
            counted, wanted = Counter(row.value for row in ledger.entries), Counter(value for _, value in truth.rows)
            for row in (row for row in ledger.entries if row.value in counted - wanted):
                print(f"         counted: {row.value} {row.source} {row.quotation[:150]!r}")
            for row in (
                row for row in (*ledger.doubtful, *ledger.left_out) if {row.value, -row.value} & set(wanted - counted)
            ):
                if row.path in dict(truth.rows):
                    print(f"         not: {row.value} {row.source} {row.quotation[:150]!r} {row.why}")


def by_checklist(vault: Vault, truths: list[Truth], counts: Counter) -> None:
    """A person who knows the truth goes through every page, and ticks what belongs."""
    for truth in (truth for truth in truths if not truth.measure):
        ledger = vault.ledger_new(truth.topic)
        counts["a total that nobody read"] += bool(ledger.totals) or ledger.is_final
        lines, wanted, verdicts = vault.ledger_checklist(truth.topic), Counter(truth.rows), {}
        for line in lines:
            value, path = abs(Decimal(line.value.split()[0])), line.source.partition(".md")[0] + ".md"
            signed = next((signed for signed in (value, -value) if wanted[path, signed] > 0), None)
            wanted[path, signed] -= 1
            verdicts[line.key] = "leave" if signed is None else "count" if signed > 0 else "refund"
        keys = sum(verdict != "leave" for verdict in verdicts.values()) + -(-len(lines) // LINES_ON_A_PAGE)
        # A price each or a share: its letter, "=", the value and Enter.
        for path, value in (+wanted).elements():
            key = next(line.key for line in lines if line.source.startswith(path) and verdicts[line.key] == "leave")
            verdicts[key] = f"{value.normalize():f}"
            keys += 3 + len(verdicts[key])
        is_exact = sum(vault.ledger_check(truth.topic, verdicts).totals.values()) == truth.total
        counts.update({"checklists": 1, "exact checklists": is_exact})
        if len(truth.rows) <= 20:
            counts[MOST_KEYS] = max(counts[MOST_KEYS], keys)
        print(f"{'      ' if is_exact else 'wrong '} {truth.topic}: {keys} keys for {len(truth.rows)} of {len(lines)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?")
    parser.add_argument("--only", nargs="+", default=HELD_OUT)
    parser.add_argument("--ask", type=lambda text: Path(text).resolve())
    parser.add_argument("--rows", action="store_true", help="Show the rows by which a total is wrong.")
    options, counts = parser.parse_args(), Counter()
    at_first = waiting(options.ask)
    with sandbox(needs_data=False) as (data, scratch):
        for name in options.only:
            is_invented = (INVENTED / f"household-{name}.json").exists()
            record = INVENTED / f"household-{name}.replies.jsonl" if is_invented else options.ask / f"{name}.jsonl"

            def build(folder: str, name: str = name, is_invented: bool = is_invented) -> tuple[Vault, list[Truth]]:
                return household(name, scratch / folder) if is_invented else persona(data, name, scratch / folder)

            mode = ["leave", str(options.ask)] if options.ask else ["replay"]
            command = shlex.join([sys.executable, str(Path(__file__).with_name("file_drafter.py")), *mode, str(record)])
            if options.ask:
                keep_replies(options.ask, record)
            before, (vault, truths) = waiting(options.ask), build(name)
            subprocess.run([*MEMTOOL, "--vault", vault.path, "drafter", command], check=True, capture_output=True)
            read = vault.consolidate(everything=True).readings
            print(
                f"{name} (a replay of {len(calls_in(record))} calls): {read.facts} facts, {read.dropped} dropped",
                *read.missing,
            )
            if waiting(options.ask) == before:
                with_model(vault, truths, counts, options.rows)
            if waiting(options.ask) > before:
                print(f"Those figures mean nothing yet: {waiting(options.ask) - before} prompts wait in {options.ask}.")
                continue
            print(f"{name}, with no model:")
            by_checklist(*build(f"{name}-alone"), counts)
        if waiting(options.ask) > at_first:
            raise SystemExit(1)
        print(dict(counts))
        SHARES.add("ledgers: exact totals", counts["exact totals"] / counts["totals"], least=0.9)
        require("every amount is counted, unchecked, unread or left out", not counts["amounts that no row has"])
        require("with no model, nothing counts or looks final", not counts["a total that nobody read"])
        require("a checklist takes at most 40 keys", counts[MOST_KEYS] <= 40)
        require("one pass over it gives the total", counts["exact checklists"] == counts["checklists"])


def waiting(folder: Path | None) -> int:
    return len(list(folder.glob("*.prompt"))) if folder else 0


if __name__ == "__main__":
    main()
