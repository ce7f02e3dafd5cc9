"""Three-way merge of a YAML file: by its lines where they give the right values, and else key by key."""

from contextlib import suppress

from memtool.errors import MemtoolError, Unreadable
from memtool.markdown.merge import Overlap, merge_text, merge_values
from memtool.markdown.splice import set_setting
from memtool.markdown.yamltext import BadYaml, Loader, Value
from memtool.text.encoding import decode


def merge_yaml(base: bytes, ours: bytes, theirs: bytes, overlaps: list[str]) -> bytes:
    """The merged file. Where both changed one value, ours stays and `overlaps` names it. May raise Overlap."""
    try:
        (mine, encoding), old, other = decode(ours), decode(base)[0], decode(theirs)[0]
        before, here, there = (Loader().load(text) or None for text in (old, mine, other))
        wanted = merge_values(before, here, there, "the whole file", overlaps) or ""
        with suppress(BadYaml):
            by_lines = merge_text(old, mine, other, [])
            if _unordered(Loader().load(by_lines)) == _unordered(wanted):
                return encoding.encode(by_lines, "")
        if not isinstance(wanted, dict) or not isinstance(here, dict):
            raise Overlap("the whole file")
        for key in {**here, **wanted}:
            if wanted.get(key) != here.get(key):
                mine = set_setting(mine, key, wanted.get(key))
        return encoding.encode(mine, "")
    except (BadYaml, Unreadable, MemtoolError):
        raise Overlap("the whole file") from None


def _unordered(value: Value) -> str:
    if isinstance(value, dict):
        return repr(sorted((key, _unordered(item)) for key, item in value.items()))
    return repr(sorted(map(_unordered, value)) if isinstance(value, list) else value)
