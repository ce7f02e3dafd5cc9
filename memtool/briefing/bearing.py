"""The conclusions of earlier sessions that a prompt bears on."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from memtool.briefing.tasks import Tasks
from memtool.readings.conclusions import Conclusion, Conclusions
from memtool.readings.finding import FactTable, table_of
from memtool.search.arrays import Mask
from memtool.search.index import Index
from memtool.search.model import Floats, likeness
from memtool.search.search import Effort
from memtool.search.signals import Signals
from memtool.search.terms import is_everyday, shared_terms, telling_words

_LOOKED_AT, _MOST, _MOST_SYMPTOMS = 12, 3, 6
_NEAR, _AMONG, _PER_DOUBLING, _BOUNDS = 0.46, 140, 0.05, (0.34, 0.56)
"""The cosine from which a prompt is about one of so many facts. Among more, some are near to any prompt by chance."""
_SHORT = 0.12
"""What is taken off the cosine with one symptom: short texts are nearer to each other."""
_CROWD, _STANDS_OUT = 8, 0.25
"""A later prompt leans on the talk before it, and is near to much: it needs this lead over the eighth nearest."""
_LEADS = 0.15
"""With this lead, one is given when a file that it concerns is touched: two weak signs make a good one."""
_FOUND = 2
"""What the prompt's words count beside the cosine. In one project all is near, and words tell which one is meant."""
_RIVAL = 0.88
"""Another conclusion is given too when it has this share of the best one's score."""
_LEAST_WORDS, _LEAST_SHARE = 2, 0.4
"""Without the model, a conclusion must have so many of the prompt's telling words, and this share of their rarity."""
Scores: TypeAlias = dict[str, float]
"""By the matter's key."""


@dataclass(frozen=True)
class Task:
    prompt: str
    earlier: Tasks
    """Those of its session, to which it is added."""
    with_model: bool
    deadline: float | None


def bearing_on(index: Index, conclusions: Conclusions, task: Task) -> tuple[list[Conclusion], str]:
    """The conclusion that bears most on a prompt, its close rivals, and the reason. Most prompts have none."""
    if not conclusions.keys:
        return [], ""
    table = table_of(index, conclusions.shelf)
    # A replaced fact is among these, and leads to the one that holds now.
    among = table.seen_by(conclusions.matters) & np.array([key in conclusions.keys for key in table.matters], bool)
    keyword = table.keyword_shares(list(telling_words(task.prompt)), among)
    effort = Effort(download=False, deadline=task.deadline, catches_up=False)
    search = index.search(task.deadline) if task.with_model else None
    signals = search.signals(conclusions.matters.reader, task.prompt, [], effort) if search else None
    if signals and signals.vectors:
        scores, why = _by_meaning(table, among, keyword, signals, conclusions, task)
    else:
        scores, why = _by_wording(table, keyword, conclusions, task.prompt), "by keyword alone"
        task.earlier.add(None)
    ranked = conclusions.on(sorted(scores, key=scores.__getitem__, reverse=True))
    least = _RIVAL * max((scores[conclusion.key] for conclusion in ranked), default=0)
    return [conclusion for conclusion in ranked if scores[conclusion.key] >= least][
        :_MOST
    ], f"bears on the prompt: {why}"


def _by_meaning(
    table: FactTable, among: Mask, keyword: Floats, signals: Signals, conclusions: Conclusions, task: Task
) -> tuple[Scores, str]:
    assert signals.vectors
    vectors = table.vectors(signals.vectors)
    vectors.embed(np.flatnonzero(among), task.deadline)
    cosines = vectors.nearness(signals.meaning, among) * among
    near = float(np.clip(_NEAR + _PER_DOUBLING * math.log2((int(among.sum()) or 1) / _AMONG), *_BOUNDS))
    nearest = table.best_matters((cosines + 1) * among, _CROWD)
    crowd, is_strict = float(cosines[nearest].min(initial=1)), conclusions.are_many and task.earlier.has_begun
    leading = [table.matters[position] for position in nearest if cosines[position] >= crowd + _LEADS]
    task.earlier.add(leading if conclusions.are_many else None)
    least = max(near, crowd + _STANDS_OUT) if is_strict else near
    positions = table.best_matters(cosines + keyword, _LOOKED_AT)
    scores, best = Scores(), 0.0
    for position, words in zip(positions, vectors.words(positions), strict=True):
        key = table.matters[position]
        symptom = float((vectors.of_texts(_symptoms(conclusions, key)) @ signals.meaning).max())
        nearness = max(float(cosines[position]), symptom - _SHORT)
        # Once something is near, the words may find a better one. But a weak sign needs both.
        if nearness >= least or not is_strict:
            wordwise = likeness(words, signals.tokens).max(axis=0, initial=0) @ signals.shares
            scores[key], best = symptom + float(keyword[position] + _FOUND * wordwise), max(best, nearness)
    return scores if best >= least else {}, f"nearness {best:.2f}"


def _symptoms(conclusions: Conclusions, key: str) -> list[str]:
    """The tasks in which a model thought that a matter would come up, under any of its answers; else its name."""
    parts = (part.strip() for answer in conclusions.matters.answers(key) for part in answer.fact.asked.split(";"))
    return list(dict.fromkeys(filter(None, parts)))[-_MOST_SYMPTOMS:] or [key]


def _by_wording(table: FactTable, keyword: Floats, conclusions: Conclusions, prompt: str) -> Scores:
    shares = {table.matters[position]: float(keyword[position]) for position in table.best_matters(keyword, _MOST)}

    def has_enough_words(conclusion: Conclusion) -> bool:
        fact = conclusion.answer.fact
        shared = shared_terms(telling_words(prompt), telling_words(f"{fact.matter} {fact.searched_answer}"))
        return len(shared) >= _LEAST_WORDS and not all(map(is_everyday, shared))

    fitting = conclusions.on(key for key, share in shares.items() if share >= _LEAST_SHARE)
    return {conclusion.key: shares[conclusion.key] for conclusion in fitting if has_enough_words(conclusion)}
