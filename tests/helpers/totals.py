"""Notes with amounts, and ledgers on them."""

from support import read, write

QUESTION = "How much did I spend on the bike?"
LEDGER = "ledgers/bike.md"


def note(vault, name, text, date="2026-03-14", **header):
    keys = "".join(f"{key}: {value}\n" for key, value in {"date": date, **header}.items() if value)
    write(vault, f"memories/{name}.md", (f"---\n{keys}---\n" if keys else "") + f"{text}\n")


def ticked(vault, topic, *words):
    """The ledger after the person has been through its checklist, and ticked the lines with any of these words."""
    lines = [line for line in vault.ledger_checklist(topic) if not line.verdict]
    verdicts = {line.key: "count" if any(word in line.text for word in words or [topic]) else "leave" for line in lines}
    return vault.ledger_check(topic, verdicts)


def declared(vault, topic, *words, **options):
    vault.ledger_new(topic, **options)
    return ticked(vault, topic, *words)


def paid(amount, says, kind="paid", **more):
    """What a model says of an amount."""
    return {"kind": kind, "amount": amount, "says": says, **more}


def sums(ledger):
    return {unit: str(value) for unit, value in ledger.totals.items()}


def served(vault, question=QUESTION):
    return [sums(ledger) for ledger in vault.recall(question).ledgers]


def change(vault, old, new):
    assert old in read(vault, LEDGER)
    write(vault, LEDGER, read(vault, LEDGER).replace(old, new))


def row_with(vault, words):
    return next(line for line in read(vault, LEDGER).splitlines(True) if words in line)
