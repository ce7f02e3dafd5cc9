"""A drafter through which any model can answer, and whose answers can be played again.

    file_drafter.py ask FOLDER RECORD    writes each prompt to FOLDER/N.prompt, waits for FOLDER/N.reply, keeps both
    file_drafter.py replay RECORD        answers each line with what the model once said of it

A replay goes line by line, so it outlasts a change in batching. It shows what memtool makes of those facts, and says
nothing about the prompt.
"""

import hashlib
import json
import re
import sys
import time
from pathlib import Path


def lines_of(prompt: str) -> dict[int, str]:
    """A name for each numbered line of a prompt, made from its text and its note."""
    names, note = {}, ""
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
    reply = answer.read_text("utf-8").strip()
    call = {"sent": len(prompt), "lines": " ".join(lines_of(prompt).values()), "reply": reply}
    with record.open("a", encoding="utf-8") as calls:
        print(json.dumps(call, ensure_ascii=False), file=calls)
    return reply


def calls_in(record: Path) -> list[dict]:
    return [json.loads(line) for line in record.read_text("utf-8").splitlines()]


def replay(prompt: str, record: Path) -> str:
    """Where the model was asked twice about a line, its second answer counts, as it did then."""
    said = {}
    for call in calls_in(record):
        facts = json.loads(call["reply"])["facts"]
        for number, name in enumerate(call["lines"].split(), 1):
            said[name] = [fact for fact in facts if fact["n"] == number]
    asked = lines_of(prompt)
    if unknown := [number for number, name in asked.items() if name not in said]:
        sys.exit(f"The model was never asked about line {unknown[0]}. Have it read the vault anew.")
    return json.dumps({"facts": [fact | {"n": number} for number, name in asked.items() for fact in said[name]]})


if __name__ == "__main__":
    mode, *places = sys.argv[1:]
    given = sys.stdin.buffer.read().decode()
    sys.stdout.buffer.write({"ask": ask, "replay": replay}[mode](given, *map(Path, places)).encode())
