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
from memtool.search.terms import telling_words
from memtool.store.reader import Reader
from memtool.text.encoding import tokens_in
from memtool.text.excerpts import one_line

_LEAST_TOKENS, _MOST_TOKENS = 500, 2000
_FOR_A_STATEMENT, _FOR_A_NAME, _FOR_A_TOPIC = 30, 3, 20
_KEYWORD = 0.3
_NEAR_NAME = 0.75
"""From this score on, a new name may mean a known matter. It only brings that before the model."""
_LONGEST_ANSWER = 80


class Known:
    """For one reader and one state of the vault. Matters are given by key, as lines of name and present answer."""

    def __init__(self, index: Index, shelf: Shelf, reader: Reader) -> None:
        self.matters, self._table = Matters(shelf, reader), table_of(index, shelf)
        sources = (shelf.sources.get(entry.path) for entry in self._table.entries)
        is_seen = np.array([source is not None and self.matters.sees(source) for source in sources], bool)
        self._among = (is_seen & self._table.alive)[self._table.files]
        of_notes = index.search().meanings([]) if self._among.any() else None
        self._vectors = self._table.vectors(of_notes) if of_notes else None
        if self._vectors:
            self._vectors.embed(np.flatnonzero(self._among))

    def answers(self, key: str) -> list[str]:
        """All that has been said on a matter, in the source's words and the model's."""
        return [f"{answer.fact.quote} {answer.fact.says}" for answer in self.matters.answers(key)]

    def near_batch(self, batch: Batch) -> dict[str, str]:
        """The nearest matter of each statement, then the second nearest of each, while there is room."""
        texts = (f"{statement.above} {statement.standing}" for _, statement in batch.items)
        ranks = zip_longest(*(self._nearest(text, _FOR_A_STATEMENT, 0) for text in texts))
        return self.lines(filter(None, chain.from_iterable(ranks)), _LEAST_TOKENS + batch.tokens)

    def about(self, topic: str) -> list[str]:
        """What the notes say of a topic: the nearest matters, each with every answer that it has had."""
        lines = []
        for key in self._nearest(topic, _FOR_A_TOPIC, 0):
            facts = [answer.fact for answer in sorted(self.matters.answers(key), key=lambda answer: answer.day)]
            answers = dict.fromkeys(one_line(fact.says or fact.quote, _LONGEST_ANSWER) for fact in facts)
            lines += [f"{one_line(facts[-1].matter)}: {'; then '.join(list(answers)[-5:])}"] if facts else []
        return lines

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
        scores = self._table.keyword_shares(list(telling_words(text)), self._among)
        if self._vectors:
            scores = scores * _KEYWORD + self._vectors.nearness(self._vectors.model.meaning(text), self._among)
        # Where there is room, a matter that shares nothing with the text is shown too.
        best = self._table.best_matters((scores + 1) * self._among, most)
        return [self._table.matters[position] for position in best if not least or scores[position] >= least]
