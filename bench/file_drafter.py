"""A drafter through which any model can answer, and whose answers can be played again.

    file_drafter.py ask FOLDER RECORD    writes each prompt to FOLDER/N.prompt, waits for FOLDER/N.reply, keeps both
    file_drafter.py leave FOLDER RECORD  replays what it can, and leaves any other prompt in FOLDER without waiting
    file_drafter.py replay RECORD        answers each line with what the model once said of it

A replay goes line by line, so it outlasts a change in batching. It shows what memtool makes of those facts, and says
nothing about the prompt.
"""

import hashlib
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path


def is_sorting(prompt: str) -> bool:
    return "\nRows:\n" in prompt


def lines_of(prompt: str) -> dict[int, str]:
    """A name for each numbered line of a prompt, made from its text and its note or its ledger's topic."""
    names, note = {}, ""
    if is_sorting(prompt):
        topic, seen = re.search(r"(?m)^Topic: .*", prompt)[0], Counter()
        for number, line in re.findall(r"(?m)^(\d+) (.*)", prompt):
            seen[line] += 1
            names[int(number)] = hashlib.sha256(f"{topic}\n{line}\n{seen[line]}".encode()).hexdigest()[:8]
        return names
    for line in prompt.partition("\nNotes:\n")[2].split("\n"):
        if line.startswith("# "):
            note = line
        elif numbered := re.fullmatch(r"(\d+) (.*)", line):
            names[int(numbered[1])] = hashlib.sha256(f"{note}\n{numbered[2]}".encode()).hexdigest()[:8]
    return names


def ask(prompt: str, folder: Path, record: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    number = len(list(folder.glob("*.prompt"))) + 1
    (folder / f"{number}.prompt").write_text(prompt, "utf-8")
    answer = folder / f"{number}.reply"
    while not answer.exists() or time.time() - answer.stat().st_mtime < 1:
        time.sleep(0.2)
    return keep(prompt, answer.read_text("utf-8").strip(), record)


def keep(prompt: str, reply: str, record: Path) -> str:
    call = {"sent": len(prompt), "lines": " ".join(lines_of(prompt).values()), "reply": reply}
    with record.open("a", encoding="utf-8") as calls:
        print(json.dumps(call, ensure_ascii=False), file=calls)
    return reply


def leave(prompt: str, folder: Path, record: Path) -> str:
    """So many models can answer at once. The caller keeps their replies with `keep_replies`, and runs again."""
    known = {name for call in calls_in(record) for name in call["lines"].split()}
    if known.issuperset(lines_of(prompt).values()):
        return replay(prompt, record)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{record.name.partition('.')[0]}-{len(list(folder.glob('*.prompt'))) + 1}.prompt").write_text(
        prompt, "utf-8"
    )
    return '{"facts": [], "count": []}'


def keep_replies(folder: Path, record: Path) -> None:
    """Move the prompts that were left for this record, and have been answered, into it."""
    for answer in sorted(folder.glob(f"{record.name.partition('.')[0]}-*.reply")):
        keep(answer.with_suffix(".prompt").read_text("utf-8"), answer.read_text("utf-8").strip(), record)
        answer.rename(answer.with_suffix(".kept"))


def calls_in(record: Path) -> list[dict]:
    return [json.loads(line) for line in record.read_text("utf-8").splitlines()] if record.exists() else []


def replay(prompt: str, record: Path) -> str:
    """Where the model was asked twice about a line, its second answer counts, as it did then."""
    asked = lines_of(prompt)
    numbers, said = {name: number for number, name in asked.items()}, {}
    for call in calls_in(record):
        reply, names = json.loads(call["reply"]), dict(enumerate(call["lines"].split(), 1))
        for number, name in names.items():
            own = {key: [True] for key in ("count", "refund") if number in reply.get(key, ())}
            own["within"] = [numbers.get(names.get(whole)) for part, whole in reply.get("within", ()) if part == number]
            facts = [fact for fact in reply.get("facts", ()) if fact.get("n", len(names)) == number]
            facts = [fact | {"yes": numbers.get(names.get(fact["yes"]))} if "yes" in fact else fact for fact in facts]
            said[name] = own | {"facts": facts}
    if unknown := [number for number, name in asked.items() if name not in said]:
        sys.exit(f"The model was never asked about line {unknown[0]}. Have it read the vault anew.")
    if not is_sorting(prompt):
        facts = [fact | {"n": number} for number, name in asked.items() for fact in said[name]["facts"]]
        return json.dumps({"facts": facts})
    verdicts = {key: [number for number, name in asked.items() if key in said[name]] for key in ("count", "refund")}
    within = [[number, whole] for number, name in asked.items() for whole in said[name]["within"] if whole]
    return json.dumps(verdicts | {"within": within})


if __name__ == "__main__":
    mode, *places = sys.argv[1:]
    given = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write({"ask": ask, "leave": leave, "replay": replay}[mode](given, *map(Path, places)).encode())
