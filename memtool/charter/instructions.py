"""The instruction in what the person said, apart from their complaint and their way into the sentence."""

import re
from collections.abc import Sequence

from memtool.markdown.sentences import cue, sentences
from memtool.text.excerpts import one_line

_CLAUSE_END = re.compile(r"(?<=\w)(?:[,;:]| ?[—–]| -) ")
_LEAST_WORDS = 2


def as_a_sentence(words: str) -> str:
    """The words with a capital and a full stop, and without an "ok, hmm, so" before them."""
    text = one_line(words)
    while preamble := re.match(rf"(?i){cue('preambles').pattern}[,.:!…]* +(?=\S)", text):
        # In "no tabs in YAML" the first word is the rule.
        if cue("negations").fullmatch(preamble[0].strip()):
            break
        text = text[preamble.end() :]
    first = text.partition(" ")[0]
    if first.replace("'", "").replace("’", "").isalpha() and first.islower():
        text = text[:1].upper() + text[1:]
    return text + "." if text[-1:].isalnum() else text


def without_complaint(sentence: str) -> str:
    """The clauses after the last that only says what the agent did."""
    starts = [0, *(end.end() for end in _CLAUSE_END.finditer(sentence))]
    for start, stop in reversed(list(zip(starts, [*starts[1:], len(sentence)], strict=True))):
        if cue("complaints").match(as_a_sentence(sentence[start:stop])):
            return sentence[stop:].strip()
    return sentence


def instruction_in(corrections: Sequence[str]) -> str:
    """Of corrections on one matter, the oldest first: the one that says best what to do. Empty if all only complain."""
    instructions = []
    for text in reversed(corrections):
        parts = [without_complaint(one_line(sentence.text)) for sentence in sentences(text)]
        parts = [part for part in parts if len(part.split()) >= _LEAST_WORDS and not part.endswith("?")]
        if parts and " ".join(parts) == one_line(text):
            instructions.append(one_line(text))
        elif parts:
            instructions.append(" ".join(map(as_a_sentence, parts)))
    return max(instructions, key=_firmness, default="")


def _firmness(text: str) -> tuple[bool, bool]:
    return bool(cue("rules").search(text)), bool(cue("forbids").search(text))
