"""Where no model has read: the later passages that may bear on an answer. They are served as a guess."""

import numpy as np

from memtool.search import traits
from memtool.search.arrays import Mask
from memtool.search.fit import fit_at
from memtool.search.results import NEARLY_FITS
from memtool.search.signals import Signals

_POOL = 32
_NEAR = 0.4
"""The least cosine with the answer. Unrelated notes have about 0.1."""


def near_and_later(signals: Signals, answer: int, day: int, unread: Mask) -> list[int]:
    """The positions of unread passages from `day` on that fit the question and are near the one at `answer`."""
    table, pool = signals.table, signals.best(_POOL)
    is_later = (table.said_on[pool] >= day) & (pool != answer) & (table.keys[pool] != table.keys[answer])
    pool = pool[is_later & unread[table.files[pool]] & (table.traits[pool] & traits.BY_AGENT == 0)]
    if signals.vectors is not None:
        pool = pool[signals.vectors.of(pool) @ signals.vectors.of(answer) >= _NEAR]
        signals.wordwise(pool.tolist())
    else:
        shared = [holders for holders in signals.holders.values() if answer in holders]
        pool = pool[np.isin(pool, np.concatenate([pool[:0], *shared]))]
    return [position for position in pool.tolist() if fit_at(signals, position) >= NEARLY_FITS]
