"""The default model is one revision, whatever its makers publish later."""

import json

import huggingface_hub
import pytest
from support import write

from memtool.search.model import REVISION, find_model
from memtool.store.settings import MODEL

FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
LATER = "f" * 40


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """The model's place in an empty cache."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub" / f"models--{MODEL.replace('/', '--')}"


def test_a_later_revision_in_the_cache_is_passed_over_without_a_download(cached, tmp_path):
    for name in FILES:
        write(cached, f"snapshots/{REVISION}/{name}", "")
        write(cached, f"snapshots/{LATER}/{name}", "")
    write(cached, "refs/main", LATER)
    write(tmp_path, "model.json", json.dumps({"name": MODEL, "folder": str(cached / "snapshots" / LATER)}))
    assert find_model(MODEL, tmp_path, download=False, insist=False, progress=None) == cached / "snapshots" / REVISION


def test_a_download_names_the_revision(cached, tmp_path, monkeypatch):
    def download(_model, name, revision="main", **_options):
        return write(cached, f"snapshots/{revision}/{name}", "")

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    assert find_model(MODEL, tmp_path, download=True, insist=True, progress=None).name == REVISION
