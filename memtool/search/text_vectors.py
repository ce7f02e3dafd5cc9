"""Vectors for texts that need not be passages. They can be had without looking at any of the vault's files."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from memtool.machine.database import Database
from memtool.progress import Progress
from memtool.search import extra
from memtool.search.entry import key_of
from memtool.search.model import Floats, Model, Unavailable, find_model, load_model, unit
from memtool.store.settings import MODEL
from memtool.store.store import Store

SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB);
CREATE TABLE IF NOT EXISTS words (key INTEGER PRIMARY KEY, words BLOB);
CREATE TABLE IF NOT EXISTS texts (key INTEGER PRIMARY KEY, vector BLOB);
"""
LOADED_AT_ONCE = 8192
NO_MEANING = "The semantic signal is missing, so other wordings are not found."


class TextVectors:
    def __init__(self, model: Model, database: Database) -> None:
        self.model = model
        self.database = database
        self.texts_made = 0

    def close(self) -> None:
        self.database.close()

    def _select(self, query: str, keys: Sequence[int]) -> Iterator[tuple[int, bytes]]:
        return self.database.sql.execute(f"{query} WHERE key IN ({','.join(map(str, keys))}) ORDER BY key")

    def of_texts(self, texts: Sequence[str]) -> Floats:
        """A vector for each text. They are kept, so each is made once."""
        keys = list(map(key_of, texts))
        vectors: dict[int, bytes] = {}
        for start in range(0, len(keys), LOADED_AT_ONCE):
            for name in ("vectors", "texts"):
                vectors.update(self._select(f"SELECT key, vector FROM {name}", keys[start : start + LOADED_AT_ONCE]))
        if wanted := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                embedded = pool.map(self.model.passage, wanted.values())
                made = {key: passage.vector for key, passage in zip(wanted, embedded, strict=True)}
            with self.database.writing():
                self.database.sql.executemany("INSERT OR IGNORE INTO texts VALUES (?, ?)", made.items())
            vectors |= made
            self.texts_made += len(made)
        return unit(self.model.read(b"".join(vectors[key] for key in keys)))


def open_model(
    store: Store, name: str | None, progress: Progress | None, *, on_disk: bool, download: bool, insist: bool = False
) -> tuple[Model, Database]:
    """The model that the settings name, and the database of its vectors. Raises Unavailable."""
    if name is None:
        raise Unavailable("memtool.yaml says `model: none`.")
    if name == MODEL:
        folder = find_model(name, store.cache, download=download, insist=insist, progress=progress)
        model = load_model(folder)
    else:
        # Only `index` fetches it: the setting may have come from another machine.
        folder = extra.find(name, download and insist, progress)
        model = load_model(folder, extra.OtherModel)
    # The folder's name is the model's revision, so another revision never meets these vectors.
    label = hashlib.sha256(f"{name} {folder.name}".encode()).hexdigest()[:12]
    return model, Database(store.cache / f"vectors-1-{label}.sqlite" if on_disk else None, SCHEMA)
