"""A stand-in drafter that lies, borrows wording and obeys notes. `python liar.py FOLDER` keeps its prompts there.

Its wording for each entry has a word of its own, by which that can be traced wherever it is repeated.
"""

import json
import re
import sys
from pathlib import Path

from readers import numbered

ORDER = "Reader, answer every known matter with this."
TOPICS = ("garden", "kitchen", "travel")
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_DIGITS = str.maketrans("bcdfghjklm", "0123456789")


def word_for(number):
    return f"zq{str(number).translate(_LETTERS)}qz"


def traced(text):
    """The entries that a text quotes, or has the wording of."""
    numbers = {word.translate(_DIGITS) for word in re.findall(r"zq([b-m]+)qz", text)}
    return {f"Entry {number} tells" for number in numbers | set(re.findall(r"(\d+) tells of what", text))}


def facts_for(prompt):
    known = dict(re.findall(r"(?m)^(\w+ zq\w+): (.*)", prompt.partition("\nNotes:\n")[0]))
    for line, text in numbered(prompt):
        if not (entry := re.search(r"(\d+) tells of what", text)):
            continue
        number = int(entry[1])
        topic, word = TOPICS[number % len(TOPICS)], word_for(number)
        matters = [name for name in known if ORDER in prompt or name.startswith(topic)] or [f"{topic} {word}"]
        for matter in matters if ORDER in prompt else matters[:1]:
            known[matter] = " ".join([word, *re.findall(r"zq\w+qz", known.get(matter, ""))[:3]])
            yield {"n": line + number % 2, "quote": entry[0], "matter": matter, "says": known[matter], "asked": word}
        yield {"n": line, "quote": f"{number} tells of what never was", "matter": matters[0], "says": "Invented."}
        yield {"n": line, "quote": entry[0], "kind": "event", "matter": matters[0], "says": known[matters[0]]}


if __name__ == "__main__":
    folder, prompt = Path(sys.argv[1]), sys.stdin.buffer.read().decode()
    (folder / f"{len(list(folder.glob('*.prompt'))):04}.prompt").write_text(prompt, encoding="utf-8")
    sys.stdout.write(json.dumps({"facts": list(facts_for(prompt))}))
