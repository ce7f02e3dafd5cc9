"""The instruction in what the person said, apart from their complaint and their way into the sentence."""

import re
from collections.abc import Sequence

from memtool.markdown.sentences import cue, sentences
from memtool.text.excerpts import one_line

_CLAUSE_END = re.compile(r"(?<=\w)(?:[,;:]| ?[—–]| -) ")
_LEAST_WORDS = 2


def as_a_sentence(words: str) -> str:
    """Without "ok, hmm, so" before it."""
    text = one_line(words)
    while found := re.match(rf"(?i){cue('preambles').pattern}[,.:!…]* +(?=\S)", text):
        # In "no tabs in YAML" the first word is the rule.
        if cue("negations").fullmatch(found[0].strip()):
            break
        text = text[found.end() :]
    first = text.partition(" ")[0]
    text = (
        text[:1].upper() + text[1:] if first.replace("'", "").replace("’", "").isalpha() and first.islower() else text
    )
    return text + "." if text[-1:].isalnum() else text


def without_complaint(sentence: str) -> str:
    """The clauses after the last that only says what the agent did."""
    starts = [0, *(found.end() for found in _CLAUSE_END.finditer(sentence))]
    for start, stop in reversed(list(zip(starts, [*starts[1:], len(sentence)], strict=True))):
        if cue("complaints").match(as_a_sentence(sentence[start:stop])):
            return sentence[stop:].strip()
    return sentence


def instruction_in(corrections: Sequence[str]) -> str:
    """Of corrections on one matter, the oldest first: the one that says best what to do. Empty if all only complain."""
    found = []
    for text in reversed(corrections):
        parts = [without_complaint(one_line(each.text)) for each in sentences(text)]
        kept = [each for each in parts if len(each.split()) >= _LEAST_WORDS and not each.endswith("?")]
        if kept:
            found.append(one_line(text) if " ".join(kept) == one_line(text) else " ".join(map(as_a_sentence, kept)))
    return max(found, key=lambda text: (bool(cue("rules").search(text)), bool(cue("forbids").search(text))), default="")
