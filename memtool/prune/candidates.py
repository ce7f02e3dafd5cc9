"""Nominating the pairs of memories that are worth comparing: near in meaning, or near in wording."""

import os
import zlib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from memtool.search.entry import Entry
from memtool.search.model import Floats, Integers, unit
from memtool.search.rows import PASSAGE_BITS
from memtool.search.search import Search
from memtool.search.vectors import Vectors

_NEAR_IN_MEANING = 0.55
_NEAR_IN_WORDING = 0.4
_NEIGHBOURS = 6
"""Neighbours per memory and measure."""
_BUCKETS = 256
_BLOCK = 512
_STRIDES = 128


def nominations(search: Search, meanings: Floats | None, entries: list[Entry]) -> list[tuple[int, int]]:
    """Pairs of positions in `entries`, the nearest first."""
    measures = [(_wording(search, entries), _NEAR_IN_WORDING)]
    if meanings is not None:
        measures.append((meanings, _NEAR_IN_MEANING))
    blocks = [(*measure, start) for measure in measures for start in range(0, len(entries), _BLOCK)]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        ones, others, nearness = map(np.concatenate, zip(*pool.map(lambda b: _neighbours(*b), blocks), strict=True))
    order = np.lexsort((others, ones, -nearness))
    return list(dict.fromkeys(zip(ones[order].tolist(), others[order].tolist(), strict=True)))


def _wording(search: Search, entries: list[Entry]) -> Floats:
    """Each memory's terms, weighted by rarity and hashed into one short vector."""
    # Asked for one by one, since most passages are those of logs.
    passages = (search.catalog.terms(entry.row << PASSAGE_BITS, (entry.row + 1) << PASSAGE_BITS) for entry in entries)
    terms_by_entry = [{term for _, terms in of_entry for term in terms.split()} for of_entry in passages]
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    terms_of = np.array([numbers[term] for terms in terms_by_entry for term in terms], np.int64)
    owners = np.repeat(np.arange(len(entries)), [len(terms) for terms in terms_by_entry])
    hashes = np.array([zlib.crc32(term.encode()) for term in numbers], np.int64)
    # Capped, or the one word in which two texts differ would outweigh all that they share.
    rarity = np.minimum(np.log1p(len(entries) / np.maximum(np.bincount(terms_of, minlength=len(hashes)), 3)), 4)
    weights = (rarity * np.where(hashes & _BUCKETS, 1, -1))[terms_of]
    sums = np.bincount(owners * _BUCKETS + hashes[terms_of] % _BUCKETS, weights, len(entries) * _BUCKETS)
    return unit(sums.astype(np.float32).reshape(-1, _BUCKETS))


def meanings_of(search: Search, vectors: Vectors, entries: list[Entry]) -> Floats:
    """Each memory's vector: the sum of those of its passages."""
    table = search.table
    files = np.searchsorted(table.rows[table.starts] >> PASSAGE_BITS, [entry.row for entry in entries])
    wanted = np.zeros(len(table.starts), bool)
    wanted[files] = True
    positions = np.flatnonzero(wanted[table.files])
    vectors.embed(positions, None, search.progress)
    firsts = np.flatnonzero(~table.continues[positions])
    return unit(np.add.reduceat(vectors.of(positions), firsts)[np.searchsorted(table.files[positions[firsts]], files)])


def _neighbours(matrix: Floats, least: float, start: int) -> tuple[Integers, Integers, Floats]:
    """For each row of one block, the nearest later rows and how near they are. All at once would not fit in memory."""
    near = matrix[start : start + _BLOCK] @ matrix[start:].T
    near[np.tril_indices(len(near))] = -1
    # Notes on one subject are all near each other, too many to sort. A row's maxima in strides bound its best.
    strides = near[:, : near.shape[1] // _STRIDES * _STRIDES].reshape(len(near), -1, _STRIDES).max(axis=1, initial=-1)
    floor = np.maximum(np.partition(strides, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS], least)
    ones, others = np.divmod(np.flatnonzero(near >= floor[:, None]), near.shape[1])
    order = np.lexsort((-near[ones, others], ones))
    ones, others = ones[order], others[order]
    is_best = np.arange(len(ones)) - np.searchsorted(ones, ones) < _NEIGHBOURS
    return start + ones[is_best], start + others[is_best], near[ones, others][is_best]
