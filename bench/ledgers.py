"""Whether a ledger's total is the right answer, and what a pass costs."""

import json
import random
import re
import sys
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from common import medians, sandbox, target
from datasets import Corpus, conversations, many_notes

from memtool import Vault
from memtool.machine import state

APART = {"85fa3a3f": "part of its evidence is absent", "91b15a6e": "it asks for valuations"}
# Model-labelled: the questions whose answer is a sum, whether or not its parts are stated as numbers.
ASKS_A_SUM = re.compile(r"(?i)\btotal\b|how much have i made|how many (?:hours of|days did i spend)|page count")


def rows(data: Path, name: str) -> list[dict]:
    return list(map(json.loads, (data / "longmemeval" / name).read_text(encoding="utf-8").splitlines()))


def notes_of(row: dict) -> list[tuple[str, str]]:
    return [
        (each["date"][:10].replace("/", "-"), turn["content"]) for each in row["sessions"] for turn in each["turns"]
    ]


def outcome(folder: Path, row: dict, others: list[tuple[str, str]]) -> tuple[str, str]:
    """One vault, one note per turn, the question as the topic."""
    turns = [*notes_of(row), *others]
    Corpus(
        "", {f"memories/t{n}.md": f"---\ndate: {day}\n---\n{text}\n" for n, (day, text) in enumerate(turns)}, []
    ).write(folder)
    Vault.init(folder)
    with Vault(folder, clock=lambda: state.at(row["question_date"][:10].replace("/", "-") + "T12:00")) as vault:
        vault.ledger_new(row["question"])
        found = next(iter(vault.recall(row["question"]).ledgers), None)
    if found is None:
        return "no ledger", ""
    number = re.search(r"\d[\d,]*(?:\.\d+)?", str(row["answer"]))
    # Goals and assists are two totals of one answer.
    sums = (
        [sum(found.totals.values())]
        if found.measure not in ("money", "duration", "distance")
        else found.totals.values()
    )
    shown = f"{found.headline}, {len(found.doubtful)} doubtful"
    if number and list(sums) == [Decimal(number[0].replace(",", ""))]:
        return "exact", shown
    wanted, low, high = number and Decimal(number[0].replace(",", "")), found.lowest.values(), found.highest.values()
    if wanted is not None and sum(low) <= wanted <= sum(high):
        return "within its doubtful rows", shown
    if any("may be short" in line for line in found.missing):
        return "short, and says so", shown
    return "WRONG beyond its doubtful rows" if found.totals else "no total", shown


def quality(data: Path, scratch: Path) -> None:
    money, multi = rows(data, "money-totals.jsonl"), rows(data, "multi-session.jsonl")
    small_talk = [(talk.dates[n], text) for talk in conversations(data) for n, text, _ in talk.observations]
    small_talk = random.Random(0).sample(small_talk, 200)
    sets = {
        "money": [row for row in money if row["id"] not in APART],
        "apart": [row for row in money if row["id"] in APART],
        "multi-session": [row for row in multi if ASKS_A_SUM.search(row["question"])],
    }
    for is_mixed in (False, True):
        for name, chosen in sets.items():
            results = Counter[str]()
            for row in chosen:
                # Other people's turns on other subjects, amounts included. A second charity would be no unrelated note.
                words = set(re.findall(r"[a-z]{6,}", row["question"].lower())) - {"amount", "number"}
                others = [
                    n
                    for each in money + multi
                    if each is not row and not any(word in each["question"].lower() for word in words)
                    for n in notes_of(each)
                ]
                result, shown = outcome(scratch / f"{row['id']}-{is_mixed}", row, (others + small_talk) * is_mixed)
                results[result] += 1
                if result != "exact" or name != "multi-session":
                    print(f"       {row['id']}: {result}; wanted {str(row['answer'])[:20]}, got {shown or 'nothing'}")
            print(f"{name}{', mixed with unrelated notes' * is_mixed}: {dict(results)}")
            target("none is wrong beyond its doubtful rows", not results["WRONG beyond its doubtful rows"])


def speed(data: Path, scratch: Path) -> None:
    """Every tenth note gets a purchase, and a tenth of those are for the bike."""
    corpus, chance, folder = many_notes(data, 10_000), random.Random(0), scratch / "many"
    things = ["bike part", "lunch", "present", "poster", "houseplant", "ticket", "notebook", "candle", "scarf", "map"]
    for n, path in enumerate(list(corpus.notes)[::10]):
        corpus.notes[path] += f"\nPaid {chance.randrange(100, 90_000) / 100:.2f} EUR for a {things[n % 10]}.\n"
    with corpus.build(folder) as vault:
        vault.ledger_new("bike")
    full = []
    for _ in range(3):
        with Vault(folder) as vault:
            vault.recall("anything")
            vault._index.catalog().database.sql.execute("DELETE FROM marks")
            start = time.perf_counter()
            assert vault.consolidate().read == 10_000
            full.append((time.perf_counter() - start) * 1000)
    whole = sorted(full)[1]
    with Vault(folder) as vault:

        def after(text: str) -> None:
            (folder / f"memories/new-{chance.random()}.md").write_text(text, encoding="utf-8")
            assert vault.consolidate().read == 1

        vault.recall("anything")
        aside, on_topic = medians(
            9, lambda n: after(f"Thought number {n}."), lambda n: after(f"Paid {n + 1}.01 EUR for a bike bell.")
        )
        (quiet,) = medians(9, lambda _: vault.consolidate())
        answer, plain = medians(
            20,
            lambda _: vault.recall("How much did I spend on the bike?"),
            lambda _: vault.recall("Where did I leave the old bike?"),
        )
    print(f"full pass {whole:.0f} ms; quiet {quiet:.0f}; warm recall with the ledger {answer:.0f}, without {plain:.0f}")
    target(f"a pass after one new note: {aside:.0f} ms = {aside / whole:.1%} of a full pass < 5%", aside < 0.05 * whole)
    target(f"after one that adds an entry: {on_topic:.0f} ms = {on_topic / whole:.1%} < 5%", on_topic < 0.05 * whole)


if __name__ == "__main__":
    with sandbox() as folders:
        if "--speed" not in sys.argv:
            quality(*folders)
        if "--quality" not in sys.argv:
            speed(*folders)
