"""Whether a total is right, or says that it may not be: on Memora's chats, and on invented ones and households.

python bench/ledger_totals.py DATA [worked|unseen] [--rows]

The default is the last two personas and the fifth household. docs/measurements.md says what was in view.
"""

import json
import lzma
import sys
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from common import sandbox, target

from memtool import Vault

MOST_CARDS = 3


@dataclass(frozen=True)
class Truth:
    topic: str
    rows: list[tuple[str, Decimal]]
    """Each source, with its value."""

    @property
    def total(self) -> Decimal:
        return sum((value for _, value in self.rows), Decimal(0))


def persona(record: dict, folder: Path) -> tuple[Vault, list[Truth]]:
    chats = []
    for session in record["sessions"]:
        at, name = {"created_at": f"{session['date']}T12:00:00Z"}, f"session {session['session_id']}"
        senders = {"user_agent": "human", "ai_agent": "assistant"}
        said = [{"sender": senders[each["speaker"]], "text": each["message"], **at} for each in session["conversation"]]
        chats.append({"uuid": name, "name": name, "chat_messages": said, **at})
    vault = Vault(Vault.init(folder).path)
    (folder.parent / "conversations.json").write_text(json.dumps(chats), encoding="utf-8")
    vault.import_from(folder.parent / "conversations.json")
    logs, truths = {each.subject: each.path for each in vault.sessions(limit=1000).sessions}, []
    for evidence in (each["memory_evidence"] for each in record["questions"]):
        for key, topic, listed, value in (
            ("total_amount", "food and drink", "food_expenses", "amount"),
            ("category_total", evidence.get("expense_type"), "expense_items", "amount"),
            ("total_steps", "number of steps", "step_data", "step_count"),
        ):
            if key in evidence:
                rows = [(logs[f"session {each['session_id']}"], Decimal(str(each[value]))) for each in evidence[listed]]
                truths.append(Truth(topic, rows))
    return vault, truths


def household(file: Path, folder: Path) -> tuple[Vault, list[Truth]]:
    record = json.loads(file.read_text(encoding="utf-8"))
    for path, text in record["notes"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    truths = [
        Truth(each["topic"], [(row["path"], Decimal(row["value"])) for row in each["rows"]])
        for each in record["ledgers"]
    ]
    return Vault(Vault.init(folder).path), truths


def answer_cards(vault: Vault, truth: Truth) -> None:
    """Yes only to a card whose rows all belong."""
    for _ in range(MOST_CARDS):
        ledger = vault.ledger(truth.topic)
        card = next((each for each in vault.findings().proposals if each.refs[-1] == ledger.path), None)
        if card is None:
            return
        own = [each for each in ledger.doubtful if any(f"{each.source}: " in line for line in card.evidence)]
        own = [each for each in own if each.key in card.diff]
        is_right = all((each.path, each.value) in truth.rows for each in own)
        vault.accept(card.id) if is_right else vault.reject([card.id])


def measure(name: str, vault: Vault, truths: list[Truth], counts: Counter) -> None:
    for truth in truths:
        ledger = vault.ledger_new(truth.topic)
        total, low, high = (sum(each.values()) for each in (ledger.totals, ledger.lowest, ledger.highest))
        counts.update(ledgers=1, rows=len(ledger.entries) + len(ledger.doubtful), doubtful=len(ledger.doubtful))
        listed = Counter((each.path, each.value) for each in (*ledger.entries, *ledger.doubtful))
        counts.update(payments=len(truth.rows), not_listed=(Counter(truth.rows) - listed).total())
        counts.update(exact=total == truth.total, beyond=not low <= truth.total <= high)
        print(f"{name}, {truth.topic}: {truth.total} wanted; {ledger.headline}")
        if "--rows" in sys.argv:
            show_rows(vault, truth)
        answer_cards(vault, truth)
        counts.update(after_cards=sum(vault.ledger(truth.topic).totals.values()) == truth.total)


def show_rows(vault: Vault, truth: Truth) -> None:
    ledger, wanted = vault.ledger(truth.topic, everything=True), Counter(truth.rows)
    for label, rows in (("counted", ledger.entries), ("doubtful", ledger.doubtful), ("left out", ledger.left_out)):
        for each in rows:
            is_right = wanted[each.path, each.value] > 0
            wanted[each.path, each.value] -= is_right
            if label == "doubtful" or is_right != (label == "counted"):
                print(
                    f"    {label}, {'right' if is_right else 'not'}: {each.source} {each.quotation[:200]!r} {each.why}"
                )
    for row in +wanted:
        print("    not found:", *row)


def main() -> None:
    is_worked, invented = "worked" in sys.argv[2:], Path(__file__).parent / "invented"
    with sandbox() as (data, scratch):
        with lzma.open(data / "memora/weekly.jsonl.xz", "rt", encoding="utf-8") as file:
            records = list(map(json.loads, file))
        memora, chats, households = Counter(), Counter(), Counter()
        for record in records[:3] if is_worked else records[3:]:
            measure(record["persona"], *persona(record, scratch / record["persona"]), memora)
        for file in sorted(invented.glob("chats-*.json")) if is_worked else ():
            for record in json.loads(file.read_text(encoding="utf-8")):
                measure(record["persona"], *persona(record, scratch / f"invented-{record['persona']}"), chats)
        for number in ("one", "two", "three", "four") if is_worked else ("five",):
            file = invented / f"household-{number}.json"
            measure(file.stem, *household(file, scratch / file.stem), households)
        print(f"Memora: {dict(memora)}\nInvented chats: {dict(chats)}\nHouseholds: {dict(households)}")
        target("Memora's totals are exact with no card, 80%", memora["exact"] >= 0.8 * memora["ledgers"])
        target(f"all are after {MOST_CARDS} cards", memora["after_cards"] == memora["ledgers"])
        target("at most a tenth of its rows are doubtful", 10 * memora["doubtful"] <= memora["rows"])
        target("no total is wrong beyond its doubtful rows", not (memora + chats + households)["beyond"])


if __name__ == "__main__":
    main()
