"""A new file of the vault, with its header."""

from collections.abc import Mapping

from memtool.markdown.yamltext import Writable, dump


def with_header(keys: Mapping[str, Writable], text: str) -> str:
    """The file's text. Keys without a value are left out. Its form must stay: imported ids follow from it."""
    header = "".join(f"{dump(key)}: {dump(value)}\n" for key, value in keys.items() if value not in ("", []))
    return f"---\n{header}---\n{text}"
