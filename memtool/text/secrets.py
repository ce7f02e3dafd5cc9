"""Spotting likely secrets. These are heuristics: they catch the usual shapes, not every password."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# Each shape has a cue that a plain substring search finds, because most text holds none.
_SHAPES = (
    (
        "a private key",
        ("private key",),
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\w+/=\s\\:,]|-(?!----)){20,}+(?:-----END[A-Z ]+-----)?",
    ),
    ("an AWS access key", ("akia", "asia"), r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,})",
    ),
    ("a GitLab token", ("glpat-",), r"\bglpat-[\w-]{20,}"),
    ("a Slack token", ("xox", "hooks.slack"), r"\bxox[abeprs]-[\w-]{10,}|hooks\.slack\.com/services/[\w/]{20,}"),
    ("an API key", ("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,200}[\dA-Z])(?=[\w-]{0,200}[^\W_]{12})[\w-]{20,}"),
    ("a Stripe key", ("k_live_", "k_test_"), r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    ("a Google API key", ("aiza",), r"\bAIza[\w-]{35}"),
    ("an access token", ("hf_", "npm_", "pypi-"), r"\b(?:(?:hf|npm)_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,})"),
    ("a JSON web token", ("eyj",), r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}"),
    ("a bearer token", ("bearer ",), r"(?i:\bbearer) (?P<value>[\w.~+/=-]{20,})"),
    ("a password in an address", ("://",), r"://[^\s/:@]{0,64}:(?P<password>[^\s/@]{4,128})@"),
    (
        "a password or key",
        ("passw", "passphrase", "kennwort", "secret", "token", "key"),
        r"(?i:passw(?:or)?[dt]|passphrase|kennwort|secret|token|(?:api|access|secret|private)[ _-]?key)"
        r"""["'*]{0,2}(?:[ \t]{0,8}[:=]\*{0,2}[ \t]{0,8}|(?: (?:for|für) (?:\S{1,40} ){0,2}\S{1,40})? """
        r"""(?:is|ist|lautet):? )["'`]?(?P<value>[^\s"'`]{8,200})""",
    ),
    (
        "a password",
        ("curl ", "mysql", "--password"),
        r"(?:\bcurl [^\n]{0,400}?(?:-u|--user) [\"']?[^\s:]{1,64}:|\bmysql\w* [^\n]{0,400}?(?<!\S)-p|--password=)"
        r"[\"']?(?P<password>[^\s\"']{4,128})",
    ),
    # Where nothing but a secret can stand, its shape does not matter.
    (
        "a password or key",
        ("password", "secret", "_token", "_key"),
        r"(?:PASSWORD|SECRET|_TOKEN|(?:API|ACCESS|SECRET)_KEY(?:_BASE)?)=[\"']?(?P<password>[^\s\"'(]{10,200}+)(?!\()",
    ),
    ("a password", ("passwor",), r"(?im)passwor[dt](?::| is| ist) (?P<password>\d{8,64}|[a-z]{14,64})\.?[ \t\r]*$"),
)
_CUES = {cue for _, cues, _ in _SHAPES for cue in cues}
_CELL = re.compile(r"(?:\\.|[^\\|])+")
_SECRET_COLUMN = re.compile(r"(?i)passw(?:or)?[dt]|passphrase|kennwort|secret|token|(?:api|access|secret)[ _-]?key")
_PLACEHOLDER = re.compile(r"^\$[A-Z_{(]|(?i:^[<{%\[(*~]|x{4}|\.\.\.|^pass(?:word)?$|^secret$|your[_-]|redacted)")
# A call, an address, a dotted name, a date, a path, or a compound such as "base64-encoded".
_NOT_A_VALUE = re.compile(r"\w\(|://|^[a-z_]+(?:\.[a-z_]\w*)+$|^[\d./:-]+$|^/|^[\w%-]{1,12}-[a-zäöüß]{3,}$")


class Secret(NamedTuple):
    kind: str
    text: str
    start: int
    line: int


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def find_secrets(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    held = {cue for cue in _CUES if cue in lowered}
    for kind, cues, pattern in _SHAPES if held else ():
        if held.isdisjoint(cues):
            continue
        line, counted = 1, 0
        for found in _compiled(pattern).finditer(text):
            group = found.lastgroup or 0
            value = found[group].rstrip(".,;") if group else found[0]
            if group and _PLACEHOLDER.search(value):
                continue
            if group == "value" and not _looks_chosen(value):
                continue
            line += text.count("\n", counted, found.start())
            counted = found.start()
            yield Secret(kind, value, found.start(group), line)
    if held and "|" in text:
        yield from _in_columns(text)


def _in_columns(text: str) -> Iterator[Secret]:
    """In a table, only a column's name gives its cells away."""
    columns, start = set[int](), 0
    for line, row in enumerate(text.split("\n"), 1):
        cells = list(_CELL.finditer(row)) if "|" in row else []
        for n, cell in enumerate(cells):
            value = cell[0].strip().strip("`")
            is_value = len(value) >= 8 and " " not in value and not _PLACEHOLDER.search(value)
            if n in columns and is_value and _looks_chosen(value):
                yield Secret("a password or key", value, start + row.index(value, cell.start()), line)
        named = {n for n, cell in enumerate(cells) if _SECRET_COLUMN.fullmatch(cell[0].strip(" *\t\r"))}
        columns, start = (columns or named) if cells else set(), start + len(row) + 1


def _looks_chosen(value: str) -> bool:
    """Whether what follows "password:" is a password rather than prose, a date or code."""
    mixed = re.search(r"\d|[!@#%^&+].", value) and re.search(r"[^\W\d]", value)
    return bool(mixed) and not _NOT_A_VALUE.search(value)


def new_secret(text: str, before: str = "") -> Secret | None:
    """The first secret that `before` did not hold: one that the person let through stays let through."""
    return next((secret for secret in find_secrets(text) if secret.text not in before), None)


def redact(text: str) -> str:
    pieces, done = [], 0
    for secret in sorted(find_secrets(text), key=lambda secret: secret.start):
        if secret.start >= done:
            pieces += [text[done : secret.start], f"[redacted: {secret.kind}]"]
        done = max(done, secret.start + len(secret.text))
    return "".join(pieces) + text[done:]


def redact_part(part: str, whole: str) -> str:
    """A piece of a text may hold a secret, or the middle of one, without the words that give it away."""
    for secret in find_secrets(whole):
        pieces = [*secret.text.splitlines(), *(line for line in part.splitlines() if line.strip() in secret.text)]
        for piece in sorted(map(str.strip, pieces), key=len, reverse=True):
            part = part.replace(piece, f"[redacted: {secret.kind}]") if len(piece) >= min(8, len(secret.text)) else part
    return redact(part)
