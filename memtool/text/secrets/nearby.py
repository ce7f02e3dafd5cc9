"""Values that stand near a name, or in its column, and look like what it announces."""

import re
from collections.abc import Iterator

from memtool.text.secrets import values
from memtool.text.secrets.given import is_literal, is_named_plainly, is_passphrase
from memtool.text.secrets.names import HINT, LOGIN, PASSWORD
from memtool.text.secrets.values import PASSWORD_OR_KEY, Span, word_set

_WORD = r"""[^\s\0"'`()\[\]{}<>,;=:|\\]+"""
_NAME_AND_PASSWORD = r"(?:\bis|\bare|\bas|with|sind|:) \S{1,64} / (\S{6,128}?)[.,]?(?!\S)(?! /)"
_ALONE = r"\s*(?:```\w*\s+)?\S+[ \t\r]*(?:\n|$)"
_IS_THE = r"""(?<!\S)["'`]?([^\s"'`]{6,128}+)["'`]? (?:is|as|ist|als) (?:[a-zA-Z]+ ){0,4}$"""
_SAYS_WHERE = word_set("in at of since by for für on after before")
"""What follows is a commit, a machine or a network."""
_REACH, _WORDS_AFTER = 300, 14


def nearby(text: str, start: int, end: int, sort: str) -> Iterator[Span]:
    """The secrets later in a name's line, or alone on the next."""
    name, reach = text[start:end].lower(), text[end : end + _REACH]
    # A value that the reach cuts in two would be half redacted.
    if len(reach) == _REACH:
        reach = reach.rpartition(" ")[0] or reach
    line, _, following = reach.partition("\n")
    is_login = sort == PASSWORD or name.startswith(("cred", "log", "zugang"))
    pair = re.search(_NAME_AND_PASSWORD, line) if is_login and " / " in line else None
    if pair and is_literal(pair[1], False, PASSWORD):
        yield end + pair.start(1), end + pair.end(1), PASSWORD_OR_KEY, False
    if sort != LOGIN and following and (alone := re.match(_ALONE, following)):
        line += f"\n{alone[0]}"
    # What follows "user" at once is the user's name.
    skipped = 1 if sort == LOGIN and "user" in name else 0
    for position, word in _words_in(line, end)[skipped:_WORDS_AFTER]:
        value = word.strip("*").rstrip(".?")
        position += word.find(value)
        if len(value) < 6 or (value.isalpha() and value[1:].islower()):
            continue
        is_an_id = values.is_labelled_as_id(text, position) and not name.endswith("cookie")
        if not is_an_id and _looks_the_part(text, position, value, sort):
            yield position, position + len(value), PASSWORD_OR_KEY, False


def said_before(text: str, start: int, sort: str) -> Iterator[Span]:
    """The secret in "X is the admin password". A plain word counts only if it begins the sentence."""
    offset = max(0, start - 160)
    before = text[offset:start]
    if any(word in before for word in (" is ", " as ", " ist ", " als ")) and (phrase := re.search(_IS_THE, before)):
        value, position = phrase[1], offset + phrase.start(1)
        is_first = before[: phrase.start()].rstrip(" ")[-1:] in ("", "\n", ".", ",", ":")
        is_plain = is_first and sort == PASSWORD and len(value) >= 8 and is_literal(value, False, sort)
        if is_plain or _looks_the_part(text, position, value, sort):
            yield position, position + len(value), PASSWORD_OR_KEY, False


def in_column(text: str, start: int, end: int, sort: str) -> Iterator[Span]:
    """The secrets in a table's column, which only its name gives away."""
    _, line_break, left = text[max(0, start - _REACH) : start].rpartition("\n")
    is_whole = line_break or start <= _REACH
    right, has_rows, _ = text[end : end + _REACH].partition("\n")
    separator = right.lstrip(' *"\r')[:1] or next((sign for sign in "|\t;," if sign in left), "")
    if not (is_whole and has_rows and separator) or separator not in "|\t;," or "=" in left + right:
        return
    column, width = left.count(separator), (left + right).count(separator) + 1
    above_end = max(0, start - len(left) - 1)
    is_first_row = text.count(separator, text.rfind("\n", 0, above_end) + 1, above_end) + 1 != width
    if not is_first_row or len(left.rpartition(separator)[2].split()) > 1:
        return
    for row in re.compile(r"[^\n]*\n?").finditer(text, end + len(right) + 1):
        cells = row[0].split(separator) if len(row[0]) < 10 * _REACH else []
        if len(cells) != width:
            return
        value = cells[column].strip().strip("`\"'")
        if values.is_generated(value) or (sort != HINT and values.is_chosen(value)):
            begin = row.start() + sum(len(cell) + 1 for cell in cells[:column]) + cells[column].index(value)
            is_certain = separator == "|" and len(value) >= 8 and is_named_plainly(text[start:end], sort)
            yield begin, begin + len(value), PASSWORD_OR_KEY, is_certain


def _words_in(line: str, offset: int) -> list[tuple[int, str]]:
    """Each word with its position, links aside. Punctuation parts words, but not inside a generated password."""
    words = []
    for chunk in re.finditer(r"""[^\s\0"'`]{3,}""", line):
        start, whole = offset + chunk.start(), chunk[0].rstrip(",.")
        if "://" in whole:
            continue
        if re.search(r"[!@#%^&]", whole) and values.is_scrambled(whole):
            words.append((start, whole))
        else:
            words += [(start + word.start(), word[0]) for word in re.finditer(_WORD, chunk[0])]
    return words


def _looks_the_part(text: str, start: int, value: str, sort: str) -> bool:
    before, after = text[max(0, start - 12) : start], text[start + len(value) : start + len(value) + 1]
    if after == "(" or value.startswith("/") or re.match(r"\d+/", value) or before.endswith("\\"):
        return False
    if before.rstrip(" `(").rpartition(" ")[2] in _SAYS_WHERE:
        return False
    if values.is_hex(value):
        return sort != LOGIN and len(value) >= 20 and values.is_generated(value)
    if values.is_scrambled(value) and (sort == PASSWORD or values.has_symbol(value)):
        return True
    if sort == PASSWORD:
        return values.is_chosen(value) or values.is_generated(value) or ("-" in value and is_passphrase(value))
    return values.is_strong(value) or (sort != LOGIN and values.is_generated(value))
