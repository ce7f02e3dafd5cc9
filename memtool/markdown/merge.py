"""Three-way merge: headers key by key, text line by line.

Git calls changes on neighbouring lines a conflict. Here only changes to the same lines overlap.
"""

from contextlib import suppress
from typing import NamedTuple

from memtool.errors import MemtoolError, Unreadable
from memtool.markdown.header import Header, read_header
from memtool.markdown.splice import change_tags, set_key, tags_in
from memtool.markdown.yamltext import Value
from memtool.text.encoding import decode, line_end, split_lines

_LATEST_COUNTS = ("verified", "checked", "revoked")


class Overlap(Exception):
    """Both sides changed the same thing. The argument says what."""


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: list[str]


def merge(
    base: bytes | None, ours: bytes | None, theirs: bytes | None, overlaps: list[str] | None = None
) -> bytes | None:
    """`ours` with the changes from `base` to `theirs`. `None` is a file that does not exist.

    Given `overlaps`, it goes on where both changed the same thing: ours stays, and the list names the place. What both
    added at one place is then kept too.
    """
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    if base is None or ours is None or theirs is None:
        raise Overlap("the whole file")
    try:
        text, encoding = decode(ours)
        sides = [split_lines(decode(base)[0]), split_lines(text), split_lines(decode(theirs)[0])]
        headers = [read_header(lines) for lines in sides]
        end = line_end(text)
        top = _merge_headers(sides, headers, end, overlaps)
        old, mine, other = (lines[header.body :] for lines, header in zip(sides, headers, strict=True))
        body = _merge_lines(old, mine, other, len(top), overlaps)
        return encoding.encode(_joined(top + body, sides, end), "")
    except (Unreadable, MemtoolError):
        raise Overlap("the whole file") from None


def merge_text(base: str, ours: str, theirs: str, overlaps: list[str]) -> str:
    """`merge`, for a text that has no header."""
    sides = [split_lines(text) for text in (base, ours, theirs)]
    return _joined(_merge_lines(sides[0], sides[1], sides[2], 0, overlaps), sides, line_end(ours))


def _merge_lists(base: "list[Value]", ours: "list[Value]", theirs: "list[Value]") -> "list[Value]":
    remaining = [item for item in ours if item in theirs or item not in base]
    added = [item for item in theirs if item not in ours and item not in base]
    return remaining + added


def merge_values(
    base: "Value | None", ours: "Value | None", theirs: "Value | None", what: str, overlaps: list[str]
) -> "Value | None":
    """Merge mappings by key, and lists by item. Where both changed one value, ours stays and `overlaps` gets `what`."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    if isinstance(ours, dict) and isinstance(theirs, dict):
        old = base if isinstance(base, dict) else {}
        merged = {
            key: merge_values(old.get(key), ours.get(key), theirs.get(key), f"the key `{key}`", overlaps)
            for key in {**ours, **theirs}
        }
        return {key: value for key, value in merged.items() if value is not None}
    if isinstance(ours or [], list) and isinstance(theirs or [], list):
        return _merge_lists(*(side if isinstance(side, list) else [] for side in (base, ours, theirs)))
    overlaps.append(what)
    return ours


def _joined(lines: list[str], sides: list[list[str]], end: str) -> str:
    """The lines as a text, each with an end. Whether the last keeps it is merged like any other change."""
    base, ours, theirs = (not side or _bare(side[-1]) != side[-1] for side in sides)
    our_ends = {line[len(_bare(line)) :] for line in sides[1]} - {""}
    ended = [line if line[len(_bare(line)) :] in our_ends else _bare(line) + end for line in lines]
    has_last_end = theirs if ours == base else ours
    if ended and not has_last_end:
        ended[-1] = _bare(ended[-1])
    return "".join(ended)


def _bare(line: str) -> str:
    return line.rstrip("\r\n")


def _hunks(base: list[str], side: list[str]) -> list[_Hunk]:
    """The stretches of `base` that `side` has changed, each with its new lines."""
    from rapidfuzz.distance import Indel

    numbers: dict[str, int] = {}
    old, new = ([numbers.setdefault(_bare(line), len(numbers)) for line in lines] for lines in (base, side))
    hunks: list[_Hunk] = []
    for tag, start, end, side_start, side_end in Indel.opcodes(old, new).as_list():
        if tag == "equal":
            continue
        hunk = _Hunk(start, end, side[side_start:side_end])
        if hunks and hunks[-1].end == start:
            earlier = hunks.pop()
            hunk = _Hunk(earlier.start, end, earlier.lines + hunk.lines)
        hunks.append(hunk)
    return hunks


def _merge_lines(
    base: list[str], ours: list[str], theirs: list[str], offset: int = 0, overlaps: list[str] | None = None
) -> list[str]:
    mine = _hunks(base, ours)
    result = list(ours)
    for hunk in reversed(_hunks(base, theirs)):
        # How far our changes above it have moved its place.
        shift = 0
        for other in mine:
            is_same_place = (other.start, other.end) == (hunk.start, hunk.end)
            if is_same_place and list(map(_bare, other.lines)) == list(map(_bare, hunk.lines)):
                break
            if is_same_place or (other.start < hunk.end and hunk.start < other.end):
                where, at = f"line {offset + max(other.start, hunk.start) + shift + 1}", hunk.start + shift
                if overlaps is None:
                    raise Overlap(where)
                are_additions = is_same_place and hunk.start == hunk.end
                both = _both(other.lines, hunk.lines) if are_additions else None
                if both is None:
                    overlaps.append(where)
                else:
                    result[at : at + len(other.lines)] = both
                break
            if other.end <= hunk.start:
                shift += len(other.lines) - (other.end - other.start)
        else:
            result[hunk.start + shift : hunk.end + shift] = hunk.lines
    return result


def _both(ours: list[str], theirs: list[str]) -> list[str] | None:
    """Two additions at one place, in an order that puts no line under the other's heading or into its code."""
    differing = [n for n in range(min(len(ours), len(theirs))) if _bare(ours[n]) != _bare(theirs[n])]
    if not differing:
        return max(ours, theirs, key=len)
    # The lines that both begin with, up to the last that is not blank.
    same = max((n + 1 for n in range(differing[0]) if ours[n].strip()), default=0)
    if any(line.lstrip().startswith(("```", "~~~")) for line in ours[:same]):
        return None
    for first, second in ((theirs[same:], ours[same:]), (ours[same:], theirs[same:])):
        if "".join(second).lstrip().startswith("#") or not any(line.startswith("#") for line in first):
            return [*ours[:same], *first, *second]
    return None


def _merge_headers(sides: list[list[str]], headers: list[Header], end: str, overlaps: list[str] | None) -> list[str]:
    tops = [lines[: header.body] for lines, header in zip(sides, headers, strict=True)]
    with suppress(Overlap):
        merged = _merge_lines(tops[0], tops[1], tops[2])
        header = read_header(merged)
        keys = [field.key.lower() for field in header.fields]
        # Lines can merge cleanly and still give one key twice, or lose a `---`.
        if header.body == len(merged) and (len(keys) == len(set(keys)) or merged == tops[1]):
            return merged
    merged = tops[1] or [f"---{end}", f"---{end}"]
    for key in dict.fromkeys(field.key.lower() for header in headers for field in header.fields):
        merged = _merge_key(key, merged, tops[2], headers, overlaps)
    return merged if read_header(merged).fields else []


def _merge_key(
    key: str, merged: list[str], their_lines: list[str], headers: list[Header], overlaps: list[str] | None
) -> list[str]:
    """The lines of the `merged` header, with what they did to one key."""
    fields = [header.find(key) for header in headers]
    base, ours, theirs = (field.value if field else None for field in fields)
    if theirs in (base, ours):
        return merged
    if ours == base:
        here, there = read_header(merged).find(key), headers[2].find(key)
        start, end = (here.start, here.end) if here else (len(merged) - 1, len(merged) - 1)
        new_lines = their_lines[there.start : there.end] if there else []
        return [*merged[:start], *new_lines, *merged[end:]]
    if key != "tags":
        if overlaps is None:
            raise Overlap(f"the key `{key}`")
        latest = max(str(ours or ""), str(theirs or ""))
        value = latest if key in _LATEST_COUNTS else merge_values(base, ours, theirs, f"the key `{key}`", overlaps)
        return merged if value == ours else split_lines(set_key("".join(merged), key, value, ""))
    old, new = tags_in(base or ""), tags_in(theirs or "")
    added, removed = [tag for tag in new if tag not in old], [tag for tag in old if tag not in new]
    return split_lines(change_tags("".join(merged), added, removed, ""))
