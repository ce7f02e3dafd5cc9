"""The line of a failure's output that tells what went wrong, and its fingerprint. Only that is ever stored.

Hooks import this, so it loads next to nothing.
"""

import hashlib
import re

_ENDS = 6000
_COLOURS = r"\x1b\[[0-9;]*[A-Za-z]"
_PLACE = r"^\S*[\w-]\.\w+(?::\d+|\(\d+,\d+\))(?::\d+)?:? "
_TROUBLE = (
    r"(?i)error|exception|fatal|panic|fail|cannot|can't|could not|couldn't|unable|denied|refused|rejected|invalid"
    r"|unknown|unrecognized|undefined|unexpected|missing|not found|no such|not a |not allowed|timed out|conflict"
    r"|already|ignored|required"
)
_LOGGED = r"\d\d:\d\d:\d\d|\b(?:INFO|DEBUG)\b|^(?:hint|warning|note):|^(?:===|ok |\$ |> |\[[^\]]*\] \$ )"
_VARYING = r"(?:[\w.~@+-]*/)+(?=[\w.@+-])|\b(?:0x)?[0-9a-f]{7,}\b|(?<![A-Za-z\d])\d+(?:[.,]\d+)?"
_STATUS = r"(?i)(?<![\w.:/#-])(?<!line )(?<!port )[45]\d\d(?![\w/]|\.\d| ?ms)|(?<=errno )\d+"
"""The numbers that say which error it is."""
_FORMULA = (
    "error errors err fail failed fails failure failures fatal exit exited exiting code status task command process "
    "script job test tests build issue issues problem problems with non zero nonzero returned found the and npm make "
    "elifecycle passed total skipped warning warnings previous due could not compile some has have was"
)
"""A line of only these says that something failed, and not what."""
_LEAST_WORDS = 2
_RULE, _OPENING = r" [(\[]([a-z][\w/-]+)[)\]]$", 4


def telling_line(output: str) -> str:
    """The line of a command's output that tells what went wrong. Empty when there is none."""
    text = output if len(output) < 2 * _ENDS else f"{output[:_ENDS]}\n{output[-_ENDS:]}"
    lines = [line.rstrip()[:400] for line in re.split(r"[\r\n]+", re.sub(_COLOURS, "", text))]
    if "Traceback (most recent call last):" in lines:
        lines = [line for line in lines[lines.index("Traceback (most recent call last):") + 1 :] if line[:1] != " "]
    # What is indented is mostly source code or a stack. pytest marks the error's own lines with an E.
    marked = [line[1:].strip() for line in lines if line.startswith("E  ")]
    unindented = [line.strip() for line in lines if not line.startswith(("\t", "   ")) and not re.search(_LOGGED, line)]
    troubled = (line for line in unindented if re.match(_PLACE, line) or re.search(_TROUBLE, line))
    return next((line for line in (*marked, *troubled) if len(_telling_words(line)) >= _LEAST_WORDS), "")


def file_of(line: str) -> str:
    """The source file in which the line says that the error is."""
    place = re.match(_PLACE, line)
    return re.split(r"[:(]\d", place[0])[0] if place else ""


def without_place(line: str) -> str:
    return re.sub(_PLACE, "", line)


def _general(line: str) -> str:
    """The line without what differs from one time to the next: where it was, folders, numbers and hashes."""
    return re.sub(_VARYING, " ", re.sub(rf"{_PLACE}|^\[[^\]]*\] |^make.*?\[.*\]", "", line))


def _telling_words(line: str) -> set[str]:
    split = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", _general(line))
    return set(re.findall(r"[^\W\d_]{3,}", split.lower())) - set(_FORMULA.split())


def fingerprint_of_error(line: str) -> str:
    """A digest that is the same whenever an error recurs. It is short, so it confirms no guess at the line."""
    general = _general(line)
    # A linter's finding is the same whichever name it is about: its rule, and how its sentence begins.
    if file_of(line) and (rule := re.search(_RULE, line)):
        plain = re.findall(r"(?<!\S)[A-Za-z][a-z]*(?=[:,]? )", general)
        if len(plain) >= _OPENING:
            general = f"{rule[1]} {' '.join(plain[:_OPENING])}"
    words = " ".join([*re.findall(r"\w+", general.lower()), *re.findall(_STATUS, without_place(line))])
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:8] if line else ""
