"""Fetches the real model once. `make test-hosts` runs this while it still has a network."""


def fetch():
    from huggingface_hub import constants, hf_hub_download

    from memtool.search.model import REVISION
    from memtool.store.settings import MODEL

    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        try:
            hf_hub_download(MODEL, name, revision=REVISION, local_files_only=True)
        except FileNotFoundError:
            hf_hub_download(MODEL, name, revision=REVISION)
    return constants.HF_HUB_CACHE


if __name__ == "__main__":
    fetch()
