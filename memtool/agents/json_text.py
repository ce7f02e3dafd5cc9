"""Changing a JSON file where it must change, so that its comments and its layout stay."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*(?s:.*?)\*/")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | None
    start: int
    value_start: int
    end: int
    value: Any


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\r\n]", " ", match[0]), text)


def plain(text: str, comments: bool = True, last_commas: bool = True) -> str:
    """The text as strict JSON. What goes is blanked out, so that every position stays where it was."""
    text = _blanked(_COMMENT, text) if comments else text
    return _blanked(_LAST_COMMA, text) if last_commas else text


def _members(text: str, start: int) -> tuple[list[_Member], int]:
    """The members of the object or list that opens at `start`, and where it closes."""
    bare, members = plain(text), []

    def skip(at: int) -> int:
        return next(_BETWEEN.finditer(bare, at)).end()

    at = skip(start + 1)
    while bare[at] not in "]}":
        key, after_key = _DECODER.raw_decode(bare, at) if bare[start] == "{" else (None, at)
        value, end = _DECODER.raw_decode(bare, skip(after_key))
        members.append(_Member(key, at, skip(after_key), end, value))
        at = skip(end)
    return members, at


def changed_to(text: str, data: Any) -> str:
    """The text, changed as little as it takes to hold `data`. It is an object or has no value, with `\\n` line ends."""
    if not plain(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    step = re.search(r"\n([ \t]+)\S", plain(text))
    return _changed(text, len(text) - len(plain(text).lstrip()), data, step[1] if step else "  ")


def _changed(text: str, start: int, new: Any, step: str) -> str:
    """The text with the value at `start` changed to `new`. `step` is one level of indentation."""
    old, end = _DECODER.raw_decode(plain(text), start)
    if json.dumps(old, sort_keys=True) == json.dumps(new, sort_keys=True):
        return text
    if type(old) is not type(new) or not isinstance(new, dict | list):
        return text[:start] + _dumped(new, step, _margin(text, start)) + _comments(text, start, end) + text[end:]
    members, matched = _members(text, start)[0], 0
    if isinstance(new, dict):
        unwanted = [n for n, member in enumerate(members) if member.key not in new]
        added = [(key, value) for key, value in new.items() if key not in old]
        # Of two equal keys the last counts.
        starts = {member.key: member.value_start for member in members if member.key in new}
        # From the end, so that the earlier positions hold.
        for key in sorted(starts, key=lambda key: -starts[key]):
            text = _changed(text, starts[key], new[key], step)
    else:
        unwanted = []
        for n, member in enumerate(members):
            if new[matched : matched + 1] == [member.value]:
                matched += 1
            else:
                unwanted.append(n)
        added = [(None, value) for value in new[matched:]]
    for n in reversed(unwanted):
        text = _without(text, start, n)
    for key, value in added:
        text = _with(text, start, key, value, step)
    return text


def _margin(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip())]


def _dumped(value: Any, step: str, margin: str) -> str:
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", f"\n{margin}")


def _comments(text: str, start: int, end: int) -> str:
    """The comments inside a value, which stay when the value goes."""
    comments = (match[0] for match in _COMMENT.finditer(text, start, end) if not match[1])
    return "".join(f" {comment}\n" for comment in comments)


def _comma_after(text: str, end: int) -> int | None:
    match = re.compile(r"\s*,").match(plain(text, last_commas=False), end)
    return match.end() - 1 if match else None


def _without(text: str, start: int, n: int) -> str:
    """The text without the member numbered `n` of the object or list at `start`."""
    members, _ = _members(text, start)
    gone, comma = members[n], _comma_after(text, members[n].end)
    if comma is not None:
        text = text[:comma] + text[comma + 1 :]
    before, after = text[: gone.start], _comments(text, gone.start, gone.end) + text[gone.end :]
    text = (before.rstrip() if after.startswith("\n") else before) + after
    if comma is None and n > 0:
        earlier = _comma_after(text, members[n - 1].end)
        if earlier is not None:
            text = text[:earlier] + text[earlier + 1 :]
    return text


def _with(text: str, start: int, key: str | None, value: Any, step: str) -> str:
    """The text with one more member at the end of the object or list at `start`."""
    members, close = _members(text, start)
    outer = _margin(text, start)
    is_on_own_line = members and "\n" in text[start : members[-1].start]
    margin = _margin(text, members[-1].start) if is_on_own_line else outer + step
    member = ("" if key is None else f"{json.dumps(key, ensure_ascii=False)}: ") + _dumped(value, step, margin)
    head = text[:close].rstrip()
    space = text[len(head) : close]
    if members and _comma_after(text, members[-1].end) is None:
        head = f"{head[: members[-1].end]},{head[members[-1].end :]}"
    elif members:
        member += ","
    return f"{head}\n{margin}{member}" + (space if "\n" in space else f"\n{outer}") + text[close:]
