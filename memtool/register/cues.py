"""Recognising in a prompt that the person corrects the agent, or says that it is performing."""

import re
from collections.abc import Sequence

from memtool.hosts.own_words import own_words
from memtool.markdown.blocks import blanked, without_code
from memtool.markdown.sentences import QUOTATION, any_of, cue, phrases, sentences
from memtool.store.documents import PERSON
from memtool.store.settings import Settings

RESTATE = (
    "The person says that you are performing. Stop. Restate your last passage plainly: what you know, what you "
    "do not, and no feeling or assurance that you cannot back. Do not apologise at length."
)

_OTHER_QUOTATION = re.compile(r"(?m)^\s*>.*|(?<!\w)['‘].{1,200}?['’](?!\w)")


def correction_in(prompt: str) -> str | None:
    """What follows `correction:`, verbatim."""
    match = re.match(rf"(?is)\s*[*_]*{any_of(phrases('correction'))}[*_]*\s*[:：][*_]*(.*)", prompt)
    return (match[1].strip() or None) if match else None


def performing_in(prompt: str, chosen: Sequence[str]) -> str | None:
    """The sentence that says that the agent is performing. To quote the phrase or ask about it is not to say it."""
    phrase = re.compile(any_of(chosen or phrases("performing")), re.IGNORECASE)
    if not phrase.search(prompt):
        return None
    unquoted = blanked(_OTHER_QUOTATION, blanked(QUOTATION, without_code(own_words(prompt)), "_"), "_")
    for sentence in sentences(unquoted):
        for match in phrase.finditer(sentence.text):
            before, after = sentence.text[: match.start()], sentence.text[match.end() :].lstrip("*_ ")
            clause = re.split(r"[,;—–]| - ", before)[-1]
            is_whole = not after[:1].isalnum() or cue("interrupting").match(after)
            is_told = cue("reported").search(clause) or cue("conditions").search(before)
            is_question = "?" in re.split(r"[,;:—–]| - ", after)[0] or _is_asked(sentence.text, before)
            if is_whole and not is_told and not is_question:
                return prompt[sentence.start : sentence.start + len(sentence.text)]
    return None


def _is_asked(sentence: str, before: str) -> bool:
    """Whether the phrase is part of a question. In "You are performing, can you stop?" it is not."""
    return sentence.endswith("?") and bool(re.search(r"\w", re.split(r"[,;.]", before)[-1]))


def is_of_note(who: str, text: str, settings: Settings) -> bool:
    """Whether a turn may leave an event in the register."""
    if who != PERSON:
        return settings.check_claims
    return bool(correction_in(text) or performing_in(text, settings.performing_phrases))
