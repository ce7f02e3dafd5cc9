"""What the extra `[models]` adds: other embedding models, and the reranker of `recall --deep`."""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from memtool.progress import Progress
from memtool.search.model import Floats, Model, Unavailable, reporting

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_FOREIGN, _MUCH, _FEW = 0.35, 0.25, 5
# Weights only as safetensors and no code, so that a model named in a synced file can run nothing.
_FILES = ("*.json", "*.txt", "*.model", "model.safetensors")


def find(name: str, download: bool, progress: Progress | None = None, fetcher: str = "`memtool index`") -> Path:
    if find_spec("sentence_transformers") is None:
        raise Unavailable(f'{name} needs an extra: install memtool as ".[models]".')
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_VERBOSITY": "error", "TRANSFORMERS_VERBOSITY": "error"}
    for key, value in quiet.items():
        os.environ.setdefault(key, value)
    from huggingface_hub import hf_hub_download, snapshot_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        if isinstance(cached := try_to_load_from_cache(name, _FILES[-1]), str):
            return Path(cached).parent
        if download:
            # The weights come last, since they mark the download as complete.
            snapshot_download(name, allow_patterns=list(_FILES[:-1]), token=False, tqdm_class=reporting(None))
            return Path(hf_hub_download(name, _FILES[-1], token=False, tqdm_class=reporting(progress))).parent
    except RemoteEntryNotFoundError:
        raise Unavailable(f"{name} has no {_FILES[-1]}; choose another model.") from None
    except Exception as error:  # The client raises from several libraries, with no common base.
        why = type(error).__name__
        raise Unavailable(f"{name} could not be downloaded ({why}); check its name and the connection.") from None
    raise Unavailable(f"{name} is not downloaded yet; {fetcher} fetches it.")


def _library() -> Any:
    import sentence_transformers
    from transformers.utils import logging

    logging.disable_progress_bar()
    return sentence_transformers


class OtherModel(Model):
    """Its tokens' vectors are averaged, as most sentence-transformers models do."""

    def _load(self, folder: Path) -> tuple[int, int, int]:
        loaded = _library().SentenceTransformer(str(folder), device="cpu", local_files_only=True)
        self._encoder, self._words = loaded[0].auto_model, loaded.tokenizer
        self.width = self._encoder.config.hidden_size
        first, last = self._words("")["input_ids"]
        return first, last, self._words.unk_token_id

    def _tokens(self, text: str) -> list[int]:
        return list(self._words(text, add_special_tokens=False, verbose=False)["input_ids"])

    def run(self, tokens: list[int]) -> Floats:
        import torch

        with torch.inference_mode():
            output: Floats = self._encoder(torch.tensor([[self._first, *tokens, self._last]]))[0][0].numpy()
        return output


@cache
def _cross_encoder(folder: Path) -> Any:
    try:
        return _library().CrossEncoder(str(folder), device="cpu", max_length=256, local_files_only=True)
    except Exception as error:  # As many libraries, and no common base.
        raise Unavailable(f"The model in {folder} cannot be loaded; delete that folder.") from error


def reranker(question: str, download: bool, progress: Progress | None) -> Callable[[list[str]], list[float]]:
    """How well each passage answers, by a model that reads the two together. Raises Unavailable."""
    model = _cross_encoder(find(RERANKER, download, progress, "`memtool recall --deep`"))

    def logits(passages: list[str]) -> list[float]:
        # Small batches of like length, since padding costs as much as text.
        order = sorted(range(len(passages)), key=lambda n: len(passages[n]))
        pairs = [(question, passages[n]) for n in order]
        scores = model.predict(pairs, batch_size=4, activation_fn=lambda logit: logit, show_progress_bar=False)
        return [float(logit) for _, logit in sorted(zip(order, scores, strict=True))]

    return logits


def suggestion(model: Model, passages: list[str]) -> list[str]:
    """Advice, if much of this sample is in a language that the default model does not know."""
    shares = [share for text in passages if (share := model.unknown_share(text)) is not None]
    foreign = sum(share > _FOREIGN for share in shares)
    if isinstance(model, OtherModel) or foreign < max(len(shares) * _MUCH, _FEW):
        return []
    return [
        f"About {round(foreign / len(shares), 1):.0%} of the text is not English, and is found mainly by its words. "
        f'Install memtool as ".[models]", put `model: {MULTILINGUAL}` in memtool.yaml and run `memtool index`.'
    ]
