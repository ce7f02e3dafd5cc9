"""The embedding model: finding it, downloading it once, and running it."""

import json
import os
import re
import string
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from memtool.machine.state import read_disposable
from memtool.progress import Progress, Task
from memtool.text.excerpts import one_line
from memtool.text.language import languages

Floats: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]

REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
"""Of the default model. The thresholds of recall are tuned to these weights."""
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MOST_TOKENS = 254
_RETRY_AFTER = 3600
VECTOR_SCALE = 400
_WORDS_AT_ONCE = 384
"""As floats, these still fit the processor's cache."""


class Unavailable(Exception):
    """The argument says why, and what to do."""


@dataclass(frozen=True)
class Embedded:
    vector: bytes
    """The passage's meaning, one signed byte per dimension."""
    words: bytes
    """Each word's meaning in this passage, one bit per dimension."""


def find_model(name: str, cache_folder: Path, *, download: bool, insist: bool, progress: Progress | None) -> Path:
    """The model's folder. After a failed download only `insist` tries again within the hour."""
    if chosen := os.environ.get("MEMTOOL_MODEL_DIR"):
        if not _is_complete(Path(chosen)):
            raise Unavailable(f"MEMTOOL_MODEL_DIR must hold {' and '.join(_FILES)}.")
        return Path(chosen)
    # Remembering the folder saves importing the hub's client in every command.
    record_file = cache_folder / "model.json"
    record = read_disposable(record_file)
    folder = Path(record.get("folder", ""))
    if folder.name == REVISION and _is_complete(folder):
        return folder
    recently_failed = 0 <= time.time() - record.get("failed", 0) < _RETRY_AFTER
    may_try = download and (insist or not recently_failed)
    try:
        folder = _fetch(name, may_try, progress)
    except Exception as error:  # The client raises from several libraries, with no common base.
        if may_try:
            record = {"failed": time.time(), "why": one_line(str(error).partition(". ")[0], 160).rstrip(".")}
            _keep(record_file, record)
        why = f"could not be downloaded ({record['why']})" if "why" in record else "is not downloaded yet"
        raise Unavailable(f"The model {why}; `memtool index` fetches it.") from None
    _keep(record_file, {"folder": str(folder)})
    return folder


def _is_complete(folder: Path) -> bool:
    return folder.is_absolute() and all((folder / name).is_file() for name in _FILES)


def _keep(record_file: Path, record: dict[str, Any]) -> None:
    with suppress(OSError):
        # A torn record is simply not believed, and a vault that has gone is not recreated for it.
        record_file.write_text(json.dumps(record), encoding="utf-8")


def downloaded(name: str) -> Path | None:
    """The model's folder in Hugging Face's cache, if all of it is there."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(name, _FILES[0], revision=REVISION)
    return Path(cached).parent if isinstance(cached, str) and _is_complete(Path(cached).parent) else None


def _fetch(name: str, download: bool, progress: Progress | None) -> Path:
    if folder := downloaded(name):
        return folder
    if not download:
        raise FileNotFoundError(name)

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    # A download retries for half a minute when there is no network; this fails at once.
    get_hf_file_metadata(hf_hub_url(name, _FILES[0], revision=REVISION), token=False, timeout=15)
    bar = reporting(progress)
    places = [hf_hub_download(name, file, revision=REVISION, token=False, tqdm_class=bar) for file in _FILES]
    return Path(places[0]).parent


def reporting(progress: Progress | None) -> Any:
    """A bar for the hub's client that tells `progress`, and prints nothing."""
    from huggingface_hub.utils.tqdm import tqdm

    class Reporting(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "disable": True})  # type: ignore[no-untyped-call]
            self.done = options.get("initial") or 0

        def update(self, n: float | None = 1) -> None:
            self.done += int(n or 0)
            if progress and self.total:
                progress(Task.DOWNLOAD, self.done, int(self.total))

    return Reporting


class Model:
    """The default model, in onnxruntime. Another overrides `_load`, `_tokens` and `run`."""

    width = 384

    def __init__(self, folder: Path) -> None:
        try:
            self._first, self._last, self._unknown = self._load(folder)
        except Exception as error:  # Neither library has a base class for its errors.
            raise Unavailable(f"The model in {folder} cannot be loaded; delete that folder.") from error
        self._word_tokens = lru_cache(16384)(self._tokens)
        common = map(self._tokens, {*string.punctuation, *languages()[0].stop_words})
        self._common = {self._unknown, *(tokens[0] for tokens in common if len(tokens) == 1)}

    def _load(self, folder: Path) -> tuple[int, int, int]:
        """Returns the tokens that open a text, end it, and stand for an unknown word."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        # Passages are too short to share among threads; several are run side by side instead.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(folder / _FILES[1], options, ["CPUExecutionProvider"])
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / _FILES[0]))
        # The extra `[models]` holds tokenizers below 1.0, which changed this.
        if hasattr(self._tokenizer, "compile"):
            self._tokenizer.padding = self._tokenizer.truncation = None
            self._tokenizer = self._tokenizer.compile()
        else:
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
        first, last = self._tokenizer.encode("").ids
        return first, last, self._tokenizer.token_to_id("[UNK]")

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def run(self, tokens: list[int]) -> Floats:
        # One text per call: the quantized model's output would otherwise depend on its batch.
        ids = np.array([[self._first, *tokens, self._last]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output: Floats = self._session.run(None, inputs)[0][0]
        return output

    def unknown_share(self, text: str) -> float | None:
        """How much of a text's prose is in words that the model must spell out. Names and code say nothing."""
        bare = (word.strip(string.punctuation) for word in re.split(r"`[^`]*`|[\s。、，।]+", text))
        words = [word for word in bare if word == word.lower() and not re.search(r"[!-@\[-`{-~]", word)]
        if (letters := sum(map(len, words))) < 20:
            return None
        # Jargon is spelled out too, but stands among English words. The shortest of those occur in any language.
        if sum(len(word) > 2 and word in languages()[0].stop_words for word in words) > len(words) / 6:
            return 0
        return sum(len(word) for word in words if not self.knows(word)) / letters

    def read(self, data: bytes) -> Floats:
        """Stored vectors, as rows."""
        rows: Floats = np.frombuffer(data, np.int8).reshape(-1, self.width) * np.float32(1 / VECTOR_SCALE)
        return rows

    def passage(self, text: str) -> Embedded:
        tokens = self._tokens(text)[:_MOST_TOKENS]
        output = self.run(tokens)
        vector = np.clip(np.rint(unit(output.mean(axis=0)) * VECTOR_SCALE), -127, 127).astype(np.int8)
        telling = np.array([token not in self._common for token in tokens], bool)
        return Embedded(vector.tobytes(), np.packbits(output[1:-1][telling] > 0, axis=1).tobytes())

    def telling_count(self, text: str) -> int:
        """How many of a passage's stored words come from this part of it."""
        return sum(token not in self._common for word in text.split() for token in self._word_tokens(word))

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has this word whole."""
        tokens = self._tokens(word)
        return len(tokens) == 1 and tokens[0] != self._unknown

    def rows_of(self, words: bytes) -> Floats:
        """Stored words, as rows of unit length."""
        bits = np.unpackbits(np.frombuffer(words, np.uint8)).reshape(-1, self.width).astype(np.float32)
        rows: Floats = (bits - np.float32(0.5)) * np.float32(2 / self.width**0.5)
        return rows

    def meaning(self, text: str) -> Floats:
        vector: Floats = unit(self.read(self.passage(text).vector))[0]
        return vector

    def tokens_of(self, chunks: list[str]) -> tuple[list[int], Integers]:
        """A question's tokens, and for each row of `run` the chunk that it came from: -1 where it is no word."""
        pairs = [(token, n) for n, chunk in enumerate(chunks) for token in self._word_tokens(chunk)][:_MOST_TOKENS]
        owners = [-1, *(-1 if token == self._unknown else n for token, n in pairs), -1]
        return [token for token, _ in pairs], np.array(owners, np.int64)


@cache
def load_model(folder: Path, kind: type[Model] = Model) -> Model:
    return kind(folder)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def likeness(words: bytes, tokens: Floats) -> Floats:
    """The cosine of each stored word with each of `tokens`, which have unit length."""
    width = tokens.shape[1]
    stored = np.frombuffer(words, np.uint8).reshape(-1, width // 8)
    sums = np.empty((len(stored), len(tokens)), np.float32)
    for start in range(0, len(stored), _WORDS_AT_ONCE):
        part = slice(start, start + _WORDS_AT_ONCE)
        np.matmul(np.unpackbits(stored[part], axis=1).astype(np.float32), tokens.T, out=sums[part])
    cosines: Floats = (2 * sums - tokens.sum(axis=1)) / np.float32(width**0.5)
    return cosines
