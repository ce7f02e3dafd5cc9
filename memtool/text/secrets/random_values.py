"""Secrets that nothing gives away but their own look. None is certain: ids look much the same."""

import re
from collections.abc import Iterator

from memtool.text.secrets import values
from memtool.text.secrets.values import Span

_KIND = "a random value"
_WORTH_A_LOOK = r"(?<!\S)(?=\S{8})(?=\S*?(?:\d|[A-Z][a-z]?[A-Z][a-z]{1,2}[A-Z]))\S+"
"""A word with a digit, or with capitals strewn about."""
_LONG_WORD = r"[!#-&*-+\--9?-Z^_a-z~]{8,}"
_RUN = r"[A-Za-z0-9+/_.~-]{14,}"
_KEY_PREFIXES = frozenset(("sk", "rk", "key", "api", "pat", "tok", "live", "test", "prod", "sec", "at", "re"))
_ID_PREFIXES = values.ID_LABELS | {"toolu", "srvtoolu", "call", "msg", "req", "resp", "rs", "fc", "chatcmpl", "pk"}
_LONGEST_ID = 27
"""The ids in common use are no longer after their prefix, and most keys are."""
_UUID_OR_COMMIT = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{40}"
_OPENS_SOMETHING = r"(?i)hook|token|key|secret|reset|verify|magic|/bot\d|/v\d/$"


def random_values(text: str) -> Iterator[Span]:
    for word in re.finditer(_WORTH_A_LOOK, text):
        address = word[0].find("://")
        address_start = word.end() if address < 0 else word.start() + address
        for start, end in (
            *_outside_addresses(text, word.start(), address_start),
            *_in_address(text, address_start, word.end()),
        ):
            if not values.is_labelled_as_id(text, start):
                yield start, end, _KIND, False


def _outside_addresses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for word in re.finditer(_LONG_WORD, text[start:end]):
        offset, bare = start + word.start(), word[0].rstrip(".")
        if _is_like_a_password(bare):
            yield offset, offset + len(bare)
        elif len(bare) >= 14:
            for run in re.finditer(_RUN, bare):
                is_key = _is_like_a_key(run[0]) and not values.is_something_else(run[0])
                if is_key or _is_hex_setting(text, offset, bare):
                    # Padding, and in some keys a checksum after it.
                    tail = re.compile(r"=[0-9A-F]{8}\b|={1,2}").match(text, offset + run.end())
                    yield offset + run.start(), tail.end() if tail else offset + run.end()


def _in_address(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The secrets in an address. A link to a video is random too, so of paths only a webhook's or the like count."""
    if start == end:
        return
    path, _, query = text[start:end].partition("?")
    for value in re.finditer(r"(?<==)[\w%.~+/-]{24,}", query):
        if values.is_generated(value[0]) and not re.fullmatch(_UUID_OR_COMMIT, value[0]):
            yield end - len(query) + value.start(), end - len(query) + value.end()
    for segment in re.finditer(r"(?<=/)[\w:-]{16,}", path):
        before = path[max(0, segment.start() - 120) : segment.start()]
        is_opened = re.search(_OPENS_SOMETHING, before) or re.match(r"bot\d+:", segment[0])
        is_id = "hook" not in before and re.fullmatch(_UUID_OR_COMMIT, segment[0])
        if is_opened and not is_id and values.is_generated(segment[0]):
            yield start + segment.start(), start + segment.end()


def _is_like_a_password(word: str) -> bool:
    """Whether it has both cases, a digit and a symbol, and is not like `Issue#123` or `React@18`."""
    if not values.has_symbol(word) or len(word) > 64 or "/" in word:
        return False
    word = word.strip("*?~+")
    has_all = values.has_symbol(word) and values.is_mixed_case(word) and values.is_strong(word)
    return has_all and not re.search(
        r"(?i:issue|pr|bug)#|[@~^+*]v?\d\d?$|[*+]\d+[*+]|%[0-9A-F]{2}|a-z|^[#@$&+][\w-]+$", word
    )


def _is_like_a_key(run: str) -> bool:
    if run.replace("_", "").replace("-", "").isalpha() and len(run) < 20:
        return False
    prefix, body = _split_prefix(run)
    if not _ID_PREFIXES.isdisjoint(prefix):
        return False
    is_said_to_be_a_key = not _KEY_PREFIXES.isdisjoint(prefix)
    if prefix and len(body) <= _LONGEST_ID and not is_said_to_be_a_key:
        return False
    if values.is_hex(body):
        # Without a prefix it is a hash, and so it is after a name and a hyphen.
        is_joined = run[: -len(body)].endswith("_") and "-" not in body
        return len(body) >= 24 and (is_said_to_be_a_key or is_joined)
    if re.fullmatch(r"[A-Za-z]{2,8}[0-9a-f]{32,}", body):
        return True
    pieces = [piece for piece in re.split("[_./+-]", body) if len(piece) < 4 or not values.is_hex(piece)]
    rest, longest = "".join(pieces), max(pieces, key=len, default="")
    if values.is_mixed_case(rest):
        return len(rest) >= (14 if values.has_digit(rest) else 20) and values.is_random("-".join(pieces))
    # In capitals it may be the number of an order, a parcel or an account. The seeds of one-time codes lack 0 and 1.
    is_seed = re.fullmatch("[A-Z2-7]{16,}", longest)
    is_long = len(longest) >= (20 if longest.islower() else 35)
    return bool(is_seed or is_long) and values.has_digit(longest) and values.is_random(longest)


def _is_hex_setting(text: str, start: int, word: str) -> bool:
    """Whether it is a long hex value of an environment variable, so likely a key. 40 digits are a commit."""
    is_long_hex = len(word) >= 32 and len(word) != 40 and word.isalnum() and values.is_hex(word)
    name = text[max(0, start - 6) : start].rstrip("\"'")
    return is_long_hex and name.endswith("=") and name.isupper()


def _split_prefix(run: str) -> tuple[tuple[str, ...], str]:
    """The words that say what it is, and the rest."""
    prefix = re.match(r"(?:(?![0-9a-f]{4,}-)[a-z]{2,12}\d{0,3}[_-]|v\d[_-])+", run)
    return (values.parts_of(prefix[0]), run[prefix.end() :]) if prefix else ((), run)
