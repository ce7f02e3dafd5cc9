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

_LOOKED_AT, _MOST = 12, 3
_NEAR = 0.46
"""The cosine from which a prompt is about something that was settled. Words alone pass too many short prompts."""
_FEW, _PER_DOUBLING, _NEAR_AT_MOST = 140, 0.05, 0.56
"""Among more facts than these few, some are near to any prompt by chance, so the bar rises with their number."""
_CROWD, _STANDS_OUT = 8, 0.25
"""A later prompt leans on the talk before it, and is near to much: it needs this lead over the eighth nearest."""
_LEADS = 0.15
"""With this lead, one is given when a file that it concerns is touched: two weak signs make a good one."""
_FOUND = 3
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
    """The best one and its close rivals, with the reason. For most prompts there is none."""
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
        scores, why = _by_meaning(table, among, keyword, signals, task)
    else:
        scores, why = _by_wording(table, keyword, conclusions, task.prompt), "by keyword alone"
        task.earlier.add(None)
    ranked = conclusions.on(sorted(scores, key=scores.__getitem__, reverse=True))
    least = _RIVAL * max((scores[one.key] for one in ranked), default=0)
    return [one for one in ranked if scores[one.key] >= least][:_MOST], f"bears on the prompt: {why}"


def _by_meaning(table: FactTable, among: Mask, keyword: Floats, signals: Signals, task: Task) -> tuple[Scores, str]:
    assert signals.vectors
    own = table.vectors(signals.vectors)
    own.embed(np.flatnonzero(among), task.deadline)
    cosines = own.nearness(signals.meaning, among) * among
    positions = table.best_matters((cosines + 1) * among, _CROWD)
    is_first, nearest = not task.earlier.has_begun, cosines[positions].tolist()
    crowd = nearest[-1] if len(nearest) == _CROWD else 0
    leading = [table.matters[position] for position in positions if cosines[position] >= crowd + _LEADS]
    task.earlier.add(leading if len(nearest) == _CROWD else None)
    near = min(_NEAR + _PER_DOUBLING * math.log2(max(np.count_nonzero(among) / _FEW, 1)), _NEAR_AT_MOST)
    least = near if is_first else max(near, crowd + _STANDS_OUT)
    if not nearest or nearest[0] < least:
        return {}, ""
    positions = table.best_matters((cosines + keyword) * (is_first | (cosines >= least)), _LOOKED_AT)
    found = (likeness(words, signals.tokens).max(axis=0, initial=0) @ signals.shares for words in own.words(positions))
    scores = {
        table.matters[position]: float(cosines[position] + keyword[position] + _FOUND * share)
        for position, share in zip(positions, found, strict=True)
    }
    return scores, f"nearness {nearest[0]:.2f}"


def _by_wording(table: FactTable, keyword: Floats, conclusions: Conclusions, prompt: str) -> Scores:
    shares = {table.matters[position]: float(keyword[position]) for position in table.best_matters(keyword, _MOST)}

    def has_enough_words(conclusion: Conclusion) -> bool:
        fact = conclusion.answer.fact
        shared = shared_terms(telling_words(prompt), telling_words(f"{fact.matter} {fact.searched_answer}"))
        return len(shared) >= _LEAST_WORDS and not all(map(is_everyday, shared))

    fitting = conclusions.on(key for key, share in shares.items() if share >= _LEAST_SHARE)
    return {one.key: shares[one.key] for one in fitting if has_enough_words(one)}
