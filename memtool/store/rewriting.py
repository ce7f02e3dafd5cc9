"""A document's new text as a change, in the file's own encoding."""

from collections.abc import Mapping

from memtool.markdown.splice import set_key
from memtool.markdown.yamltext import Writable
from memtool.store.change import Change
from memtool.store.documents import Document


def rewritten(document: Document, text: str, keys: Mapping[str, "Writable | None"] | None = None) -> Change:
    """The change to `text`, with these header keys set."""
    for key, value in (keys or {}).items():
        text = set_key(text, key, value, document.path)
    return Change(document.path, document.data, document.encoding.encode(text, document.path))
