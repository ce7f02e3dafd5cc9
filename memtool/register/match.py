"""Which failure mode a correction belongs to, and which modes bear on a prompt. Each mode given has corrections."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtool.markdown.sentences import cue
from memtool.register.modes import Mode
from memtool.search.terms import is_everyday, question_terms, shared_terms

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors

_SAME_MODE = 0.45
_BEARS = 0.42
_BEARS_WITH_WORDS = 0.3
_TELLING_SHARE = 1 / 3
_RECENT = 30


def _terms(text: str) -> set[tuple[str, ...]]:
    bare = cue("negations").sub(" ", text[:4000])
    return {term.forms for term in question_terms(bare, fall_back=False) if len(term.forms[0]) > 1}


def _texts(mode: Mode) -> list[str]:
    return list(dict.fromkeys([mode.title, *(event.text for event in mode.corrections[-_RECENT:])]))


def _cosines(vectors: "Vectors | None", text: str, others: Sequence[str]) -> list[float | None]:
    """The model reads Latin script only. A prompt is not kept, and so neither is its vector."""
    if vectors is None or not others or 2 * sum(letter > "\u024f" for letter in text) > len(text):
        return [None] * len(others)
    return list((vectors.of_texts(others) @ vectors.model.meaning(text)).tolist())


def mode_for(text: str, modes: Sequence[Mode], vectors: "Vectors | None") -> Mode | None:
    own, best = _terms(text), (0.0, None if not modes else modes[0])
    for mode in modes:
        texts = _texts(mode)
        for other, cosine in zip(texts, _cosines(vectors, text, texts), strict=True):
            shared = shared_terms(own, _terms(other))
            wording = 2 * len(shared) / (len(own) + len(_terms(other)) or 1)
            if wording < 1 and all(map(is_everyday, shared)):
                wording = 0
            score = wording if cosine is None else max(wording, cosine + 0.2 * wording)
            best = (score, mode) if score > best[0] else best
    return best[1] if best[0] >= _SAME_MODE else None


def bearing_on(prompt: str, modes: Sequence[Mode], vectors: "Vectors | None") -> list[tuple[Mode, str]]:
    """The best first, each with the correction that fits."""
    said, scored = _terms(prompt), []
    for mode in modes:
        texts, fits = _texts(mode), []
        for text, cosine in zip(texts, _cosines(vectors, prompt, texts), strict=True):
            telling = {forms for forms in _terms(text) if not is_everyday(forms)}
            share = len(shared_terms(telling, said)) / (len(telling) or 1)
            by_words = share >= _TELLING_SHARE or (share > 0 and len(shared_terms(said, _terms(text))) > 1)
            if by_words if cosine is None else cosine >= (_BEARS_WITH_WORDS if by_words else _BEARS) and bool(said):
                fits.append((share + (cosine or 0), text))
        if fits:
            score, text = max(fits)
            is_title = all(text != event.text for event in mode.corrections)
            scored.append((score, mode, mode.corrections[-1].text if is_title else text))
    return [(mode, text) for _, mode, text in sorted(scored, key=lambda each: (-each[0], each[1].path))]
