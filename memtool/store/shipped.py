"""The starter charter, the templates, the seed of executors and the example vault."""

import re
from collections.abc import Mapping
from pathlib import Path

from memtool.markdown.yamltext import Writable, dump


def shipped(name: str) -> Path:
    package = Path(__file__).parents[1]
    # A wheel carries them inside the package; a checkout has the one original at its top.
    return (package / "shipped" if (package / "shipped").is_dir() else package.parent) / name


def fill(template: str, header: Mapping[str, "Writable | None"], text: str = "") -> str:
    """A new file from its skeleton. Keys without a value are left out."""

    def line(match: re.Match[str]) -> str:
        value = header.get(match[2])
        return "" if value is None or value in ("", [], ()) else f"{match[1]}{dump(value)}\n"

    top, _, bottom = shipped(f"templates/{template}").read_text(encoding="utf-8").partition("$text")
    return re.sub(r"(?m)^(\w+: )\$(\w+)\n", line, top) + text + bottom
