"""What a value looks like, wherever it stands: made by a generator, chosen by a person, or a mere stand-in."""

import re
from functools import lru_cache
from operator import add

Span = tuple[int, int, str, bool]
"""Start, end, kind, and whether it is certain."""
PASSWORD_OR_KEY = "a password or key"

# Each letter, then those that often follow it in the words of Python's standard library: 93% of the pairs there.
_FOLLOWERS = (
    "abcdgiklmnprstuvwy baeijlorsuy cacehiklmorstu dadeilorsu eacdefglmnopqrstvwxy faefilorsu gehilnrsu haeio "
    "iabcdefglmnoprstvxz keis ladeilostuy mabdeimopsu nacdefgiklnopstuv obcdfgiklmnoprstuvw paeiloprstuy qu "
    "racdefgiklmnoprstuy sacehilopstuy tacdefhilmoprstuy uabceilmnprst vaei waeinor xept ypst ze"
)
_PAIRS = " ".join(letters[0] + follower for letters in _FOLLOWERS.split() for follower in letters[1:])
_USUAL_PAIRS = frozenset(f"{_PAIRS} {_PAIRS.title()} {_PAIRS.upper()}".split())
_RANDOM = 0.5
"""Of the pairs in a random value about 0.75 are unusual; of those in an identifier, about 0.25."""
_SYMBOLS = frozenset("!@#$%^&*+?~")
_TERM = (
    r"(?i)(?<![a-z])(?:sha|md|aes|base|utf|argon|pbkdf|oauth|rsa|ed|ipv|u?int|float|[ehr]s|wpa|tls|pkcs|fido|x|v)-?\d+"
    r"|(?<![a-z\d])(?:2fa|1password|auth0|k8s|s3|ec2|e2e|i18n)(?![a-z\d])"
)
_STAND_IN = (
    r"^\$(?:[{(]|[A-Z_][A-Z_\d]*$|[a-z_][A-Za-z_:]*$|\d$)|^%\w+%$|^%.$"  # a variable
    r"|\$\{|\{\{|(?:^|\s)\{[a-z_][\w.()]*(?:\}$|\()"  # a template
    r"|^[#%]?[{(<\[].*[})>\]]s?$|^[{<\[]+[A-Za-z._ -]*$"  # words in brackets
    r"|\.\.\.|…|^(.)\1*$|\*{3}|(?i:x{4}|^your[_ -][a-z_ -]*$|[_-]here$|redacted|placeholder)"
)
_SOMETHING_ELSE = (
    r"://|^[\w.+-]+@[\w.-]+\.[a-z]{2,}$"  # an address
    r"|^(?:~|\.\.?|[A-Za-z]:)[/\\]|^/?(?:[\w.-]+/)*?[a-z_.-]{3,}/[\w./-]*$|^/[a-z]+$"  # a path
    r"|^[\w./-]+\.[a-z]{2,5}(?::\d+)*$"  # a file
    r"|^v?\d+(?:[./:T-]\d+)+Z?$|%[a-zA-Z][-:]%|^(?:[a-z][\w-]+@)?v?\d+\.\d+\.\d"  # a date or a version
    r"|^[A-Z]+-\d+$|^(?:HEAD|[\da-f]{7,40})(?:[~^]|\.\.)"  # a ticket or a revision
    r"|^[\d%.,]+(?:-[a-zäöüß]+|[a-z]{1,3})$|^\$[\d.,]+(?:/|$)"  # an amount
    r"|^[\w%]{1,12}-[a-zäöüß]{3,}$(?<!\d.{4})|^--?[a-z][a-z-]*$"  # "base64-encoded", or a flag
)
_DOTTED_NAME = r"[~&*!]?(?:\d+\*)?(?:(?:[a-z_]\w*|[A-Z][A-Za-z_]*)\.)+[A-Za-z_]\w*(?<!\d\d)"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ID_LABELS = word_set(
    "id ids uid uuid guid ulid cuid sha shasum hash hashes md commit commits rev revision digest checksum sum integrity"
    " etag fingerprint thumbprint nonce number no nr order tracking serial reference ref invoice booking confirmation"
    " iban vin ssid wifi wlan network name named called branch tag version build trace request session checkpoint"
    " container image pod job video public pub publishable rsa ed nistp base boundary cursor idempotency"
    " h list state si gclid fbclid"
)
"""Words that say of what follows that it names something, and opens nothing."""


@lru_cache(maxsize=4096)
def parts_of(name: str) -> tuple[str, ...]:
    """The words of `dbPassword2`, `DB_PASSWORD` or `--db-password`, in lower case."""
    return tuple(part.lower() for part in re.findall(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])", name))


def is_random(value: str) -> bool:
    """Whether most of its neighbouring characters are such as words and numbers do not have."""
    pairs = list(map(add, value, value[1:64]))
    unusual = [pair for pair in pairs if pair not in _USUAL_PAIRS and pair.isalnum() and not pair.isdigit()]
    return bool(pairs) and len(unusual) >= _RANDOM * len(pairs)


def is_hex(value: str) -> bool:
    """Whether it is hexadecimal. A UUID counts too."""
    return not value.strip("0123456789abcdefABCDEF-")


def has_digit(value: str) -> bool:
    return any(map(str.isdigit, value))


def is_mixed_case(value: str) -> bool:
    return value.lower() != value != value.upper()


def has_symbol(value: str) -> bool:
    return not _SYMBOLS.isdisjoint(value)


def is_stand_in(value: str) -> bool:
    """Whether it is such as `$TOKEN`, `<password>`, `your-key-here`, `****`, or a masked mark."""
    return not value or "\0" in value or bool(re.search(_STAND_IN, value))


def is_something_else(value: str) -> bool:
    """Whether it has the form of something that is no secret."""
    if "." in value and re.fullmatch(_DOTTED_NAME, value) and not _has_random_piece(value):
        return True
    return is_stand_in(value) or bool(re.search(_SOMETHING_ELSE, value))


def _has_random_piece(value: str) -> bool:
    return any(is_hex(piece) or is_random(piece) for piece in re.split("[_.:-]", value[:128]) if len(piece) >= 12)


def is_chosen(value: str) -> bool:
    """Whether it mixes letters with digits or symbols, as people do in a password and not in a word."""
    if len(value) < 6 or value.isalpha() or " " in value or not any(map(str.isalpha, value)):
        return False
    is_mixed = has_symbol(value.strip("*")[1:-1]) or (has_digit(value) and has_digit(re.sub(_TERM, "", value)))
    return is_mixed and not is_something_else(value)


def is_strong(value: str) -> bool:
    """Whether it is like a password even where none is expected. An identifier with a digit inside it is not."""
    if not is_chosen(value) or is_hex(value):
        return False
    ends_in_a_number = value[-2:].isdigit() and value.rstrip("0123456789")[-4:].isalpha()
    return ends_in_a_number or (len(value) >= 8 and ((has_symbol(value) and has_digit(value)) or is_random(value)))


def is_scrambled(value: str) -> bool:
    """Whether it is like a password from a generator, which may hold brackets and dots and yet is no code."""
    if len(value) < 8 or " " in value or not is_mixed_case(value) or value.startswith(("${", "$(", "{{")):
        return False
    value = value[:64]
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{3,}|(?<![a-z])[A-Z]{3,}(?![A-Za-z\d])", value)))
    return in_words < len(value) / 2 and "://" not in value and is_random("".join(filter(str.isalnum, value)))


def is_generated(value: str) -> bool:
    """Whether it could be a key, in any alphabet that keys are written in."""
    if len(value) < 12 or value.isdigit() or " " in value or is_something_else(value):
        return False
    if is_hex(value):
        return len(value) >= 16
    is_in_groups = has_digit(value) and re.fullmatch(r"[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}", value)
    return bool(is_in_groups) or is_random(value) or _has_random_piece(value)


def is_labelled_as_id(text: str, start: int) -> bool:
    """Whether the word before it, "is" aside, says that this is a hash, a number or a name."""
    before = text[max(0, start - 40) : start].rstrip(" \t:=#.*\"'`\\-0123456789")
    for verb in (" is", " was", " ist", " heißt"):
        before = before.removesuffix(verb)
    return before[-1:].isalpha() and not ID_LABELS.isdisjoint(parts_of(before)[-1:])
