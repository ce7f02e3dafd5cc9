"""Each passage's vectors, made as time allows and kept by the hash of its text."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from memtool.machine.database import Database
from memtool.progress import Progress
from memtool.search.arrays import Arrays, Mask
from memtool.search.model import VECTOR_SCALE, Embedded, Floats, Integers, Model
from memtool.search.rows import Rows
from memtool.search.text_vectors import LOADED_AT_ONCE, TextVectors
from memtool.search.traits import WORDS_ONLY

_BATCH = 64
_MOST_FLOATS = 40_000
"""Vectors. Floats are quicker to multiply, and bytes take a quarter of the memory."""
_BLOCK = 512
"""So many vectors of bytes are turned into floats at a time, which then stay in the processor's cache."""


class Vectors(TextVectors):
    def __init__(self, table: Arrays[Rows], model: Model, database: Database) -> None:
        super().__init__(model, database)
        self.table = table
        self.ready: Mask = np.zeros(0, bool)
        self.waiting: Mask = np.zeros(0, bool)
        """The passages that are to have a vector, and have none yet."""
        self._slots: Integers = np.zeros(0, np.int64)
        """Each passage's row in `_stored`. Row 0 is all zeros, for those that have no vector."""
        self._stored: np.ndarray = np.zeros((1, model.width), np.float32)
        self._filled = 1

    def of(self, positions: Integers | int) -> Floats:
        return np.asarray(self._stored[self._slots[positions]] * np.float32(1 / VECTOR_SCALE), np.float32)

    def nearness(self, meaning: Floats, among: Mask) -> Floats:
        """The cosine of each of these passages with a vector of unit length. Others may be left at 0."""
        scaled, stored = meaning * np.float32(1 / VECTOR_SCALE), self._stored[: self._filled]
        if stored.dtype == np.float32:
            return np.asarray(stored @ scaled, np.float32)[self._slots]
        cosines, positions = np.zeros(len(among), np.float32), np.flatnonzero(among & self.ready)
        for start in range(0, len(positions), _BLOCK):
            block = positions[start : start + _BLOCK]
            cosines[block] = stored.take(self._slots[block], axis=0).astype(np.float32) @ scaled
        return cosines

    def update(self) -> None:
        """Follow the table, and take up vectors that exist already."""
        old_size, size = len(self.ready), len(self.table.keys)
        first = 0 if self.database.changed_by_others() else old_size
        if first == size:
            return
        self.ready = np.r_[self.ready, np.zeros(size - old_size, bool)]
        self.waiting = np.r_[self.waiting, self.table.traits[old_size:] & WORDS_ONLY == 0]
        self._slots = np.r_[self._slots, np.zeros(size - old_size, np.int64)]
        waiting = self.waiting & self.table.alive[self.table.files]
        most = self._filled + int(np.count_nonzero(waiting))
        if most > len(self._stored):
            self._grow(most)
        self._load(first + np.flatnonzero(waiting[first:]))

    def _grow(self, most: int) -> None:
        # Spare rows cost no memory until they are written, and spare a copy for each new note.
        shape = most + most // 2 + 1024, self.model.width
        grown = np.zeros(shape, np.float32 if most <= _MOST_FLOATS else np.int8)
        grown[: self._filled] = self._stored[: self._filled]
        self._stored = grown

    def _load(self, positions: Integers) -> None:
        positions = positions[np.argsort(self.table.keys[positions])]
        for start in range(0, len(positions), LOADED_AT_ONCE):
            chosen = positions[start : start + LOADED_AT_ONCE]
            keys = self.table.keys[chosen]
            if stored := list(self._select("SELECT key, vector FROM vectors", keys.tolist())):
                have = np.array([key for key, _ in stored], np.int64)
                at = np.minimum(np.searchsorted(have, keys), len(have) - 1)
                there, end = have[at] == keys, self._filled + len(stored)
                if end > len(self._stored):
                    self._grow(end)
                rows = np.frombuffer(b"".join(data for _, data in stored), np.int8)
                self._stored[self._filled : end] = rows.reshape(len(stored), -1)
                self._slots[chosen[there]], self._filled = self._filled + at[there], end
                self.ready[chosen[there]], self.waiting[chosen[there]] = True, False

    def words(self, positions: list[int]) -> list[bytes]:
        keys = self.table.keys[positions].tolist()
        stored = dict(self._select("SELECT key, words FROM words", keys))
        return [stored.get(key, b"") for key in keys]

    def embed(self, positions: Integers, deadline: float | None = None, progress: Progress | None = None) -> None:
        """Makes the missing vectors, in the order given. Each batch is saved, so an interrupted run resumes."""
        positions = positions[self.waiting[positions]]
        if not len(positions):
            return

        def in_time(text: str) -> Embedded | None:
            return None if deadline and time.monotonic() > deadline else self.model.passage(text)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for start in range(0, len(positions), _BATCH):
                if deadline and time.monotonic() > deadline:
                    break
                batch = positions[start : start + _BATCH]
                # Another process, or an equal passage, may have supplied these meanwhile.
                self._load(batch)
                batch = batch[~self.ready[batch]]
                keys = self.table.keys[batch].tolist()
                passages = map(self.table.catalog.passage, self.table.rows[batch].tolist())
                texts = {key: passage.searched for key, passage in zip(keys, passages, strict=True) if passage}
                self._save(dict(zip(texts, pool.map(in_time, texts.values()), strict=True)))
                self._load(batch)
                if progress and len(positions) > 2 * _BATCH:
                    progress("Embedding passages", min(start + _BATCH, len(positions)), len(positions))

    def _save(self, made: dict[int, Embedded | None]) -> None:
        with self.database.writing():
            for key, embedded in made.items():
                if embedded:
                    self.database.sql.execute("INSERT OR IGNORE INTO vectors VALUES (?, ?)", (key, embedded.vector))
                    self.database.sql.execute("INSERT OR IGNORE INTO words VALUES (?, ?)", (key, embedded.words))

    def drop_unused(self) -> None:
        used = set(self.table.keys[self.table.alive[self.table.files]].tolist())
        with self.database.writing():
            unused = [row for row in self.database.sql.execute("SELECT key FROM vectors") if row[0] not in used]
            for name in ("vectors", "words"):
                self.database.sql.executemany(f"DELETE FROM {name} WHERE key = ?", unused)
