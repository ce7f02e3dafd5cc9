"""The known matters that a batch is shown, so that a model can give a change the name of what it changes."""

from collections.abc import Iterable
from datetime import date
from itertools import chain, zip_longest

import numpy as np

from memtool.readings.batches import Batch
from memtool.readings.finding import table_of
from memtool.readings.matters import Matters
from memtool.readings.shelf import Shelf
from memtool.search.index import Index
from memtool.search.model import Floats
from memtool.search.terms import telling_words
from memtool.store.reader import Reader
from memtool.text.encoding import tokens_in
from memtool.text.excerpts import one_line

_LEAST_TOKENS, _MOST_TOKENS = 500, 2000
_FOR_A_STATEMENT, _FOR_A_NAME, _FOR_A_TOPIC = 30, 3, 20
_FOR_A_SESSION, _MOST_COMPARED = 350, 400
_KEYWORD, _SOME_WORDS = 0.3, 0.2
_NEAR_NAME = 0.75
"""From this score on, a new name may mean a known matter. It only brings that before the model."""
_LONGEST_ANSWER = 80


class KnownMatters:
    """For one reader and one state of the vault. Matters are given by key, as lines of name and present answer."""

    def __init__(self, index: Index, shelf: Shelf, reader: Reader, with_model: bool = True) -> None:
        self.matters, self._table = Matters(shelf, reader), table_of(index, shelf)
        self._among = self._table.seen_by(self.matters)
        of_notes = index.search().meanings([]) if with_model and self._among.any() else None
        self._vectors = self._table.vectors(of_notes) if of_notes else None
        if self._vectors:
            self._vectors.embed(np.flatnonzero(self._among))

    def answers(self, key: str) -> list[str]:
        """All that has been said on a matter, in the source's words and the model's."""
        return [f"{answer.fact.quote} {answer.fact.says}" for answer in self.matters.answers(key)]

    def near_batch(self, batch: Batch) -> dict[str, str]:
        """The nearest matter of each statement, then the second nearest of each, while there is room."""
        if batch.is_of_work:
            return self._near_session(batch)
        texts = (f"{statement.above} {statement.standing}" for _, statement in batch.items)
        ranks = zip_longest(*(self._nearest(text, _FOR_A_STATEMENT, 0) for text in texts))
        return self.lines(filter(None, chain.from_iterable(ranks)), _LEAST_TOKENS + batch.tokens)

    def _near_session(self, batch: Batch) -> dict[str, str]:
        """The matters that are nearest to any statement. Most of a session's say nothing that lasts."""
        if not self._among.any():
            return {}
        scores = [self._scores(statement.standing) for _, statement in batch.items[:_MOST_COMPARED]]
        best = self._table.best_matters((np.max(scores, axis=0) + 1) * self._among, _FOR_A_STATEMENT)
        return self.lines((self._table.matters[position] for position in best), _FOR_A_SESSION + batch.tokens // 8)

    def about(self, topic: str) -> list[str]:
        """What the notes say of a topic: the nearest matters, each with every answer that it has had."""
        lines = []
        for key in self._nearest(topic, _FOR_A_TOPIC, 0):
            facts = [answer.fact for answer in sorted(self.matters.answers(key), key=lambda answer: answer.day)]
            answers = dict.fromkeys(one_line(fact.says or fact.quote, _LONGEST_ANSWER) for fact in facts)
            if facts:
                lines.append(f"{one_line(facts[-1].matter)}: {'; then '.join(list(answers)[-5:])}")
        return lines

    def near(self, text: str) -> list[str]:
        """The few matters that share most of a text's words."""
        return self._nearest(text, _FOR_A_NAME, _SOME_WORDS)

    def near_name(self, name: str) -> list[str]:
        return self._nearest(name, _FOR_A_NAME, _NEAR_NAME)

    def lines(self, keys: Iterable[str], room: int = _MOST_TOKENS) -> dict[str, str]:
        lines, room = {}, min(room, _MOST_TOKENS)
        for key in dict.fromkeys(keys):
            for history in self.matters.histories(key, date.max.toordinal())[:1]:
                fact = history.present.fact
                lines[key] = f"{one_line(fact.matter)}: {one_line(fact.says or fact.quote, _LONGEST_ANSWER)}"
                room -= tokens_in(lines[key])
            if room <= 0:
                break
        return lines

    def _nearest(self, text: str, most: int, least: float) -> list[str]:
        if not self._among.any():
            return []
        scores = self._scores(text)
        # Where there is room, a matter that shares nothing with the text is shown too.
        best = self._table.best_matters((scores + 1) * self._among, most)
        return [self._table.matters[position] for position in best if not least or scores[position] >= least]

    def _scores(self, text: str) -> Floats:
        scores = self._table.keyword_shares(list(telling_words(text)), self._among)
        if self._vectors:
            cosines = self._vectors.nearness(self._vectors.model.meaning(text), self._among)
            return scores * np.float32(_KEYWORD) + cosines
        return scores
