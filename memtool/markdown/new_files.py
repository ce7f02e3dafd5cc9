"""A new file with a header, through python-frontmatter. It never reads a file: it would retype values."""

from collections.abc import Mapping
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from memtool.markdown.yamltext import Writable, dump


class _AsGiven(YAMLHandler):
    """The default sorts the keys, adds a blank line and strips the text's end. An import's ids hash that text."""

    def export(self, metadata: dict[str, Any], **_: object) -> str:
        return "".join(f"{dump(key)}: {dump(value)}\n" for key, value in metadata.items())

    def format(self, post: frontmatter.Post, **_: object) -> str:
        return f"{self.START_DELIMITER}\n{self.export(post.metadata)}{self.END_DELIMITER}\n{post.content}"


def with_header(keys: Mapping[str, Writable], text: str) -> str:
    """Keys without a value are left out."""
    post = frontmatter.Post(text, _AsGiven())
    # Not as arguments: a header may well have a key `content` or `handler`.
    post.metadata.update((key, value) for key, value in keys.items() if value not in ("", []))
    return frontmatter.dumps(post)
