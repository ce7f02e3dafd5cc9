"""Ids, and file names that people can read and every system accepts."""

import hashlib
import os
import posixpath
import re
from pathlib import Path

from memtool.machine.state import names_in
from memtool.text.language import fold, language_of

# Without the letters that are mistaken for digits.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")
_MOST_BYTES = 52


def new_id() -> str:
    return id_from(os.urandom(8))


def id_of(text: str) -> str:
    """The id that follows from a text, and so is the same on every machine."""
    return id_from(hashlib.sha256(text.encode()).digest())


def id_from(digest: bytes) -> str:
    """An id of eight characters. The first is past `f`, so that it is never taken for a number or a commit."""
    first, *rest = digest[:8]
    letters = _ALPHABET[_ALPHABET.index("g") :]
    return letters[first % len(letters)] + "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in rest)


def slug(text: str, fallback: str = "note") -> str:
    """A file name from a text's first sentence, as far as that fits."""
    sentence = re.split(r"(?<=\w{4})[.!?](?:\s|$)|\n", fold(text[:400]).strip(), maxsplit=1)[0]
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", sentence))
    if len("-".join(words).encode()) > _MOST_BYTES:
        stop_words = language_of(words).stop_words
        while len(words) > 1 and (len("-".join(words).encode()) > _MOST_BYTES or words[-1] in stop_words):
            words.pop()
    name = "-".join(words).encode()[:_MOST_BYTES].decode(errors="ignore")
    if _RESERVED_ON_WINDOWS.fullmatch(name):
        return f"{name}-{fallback}"
    return name or fallback


def free_path(root: Path, folder: str, name: str, file_id: str) -> str:
    """A path for a new file that is free on file systems that ignore case or accents, too."""
    is_taken = f"{name}.md" in map(fold, names_in(root / folder))
    return f"{folder}/{name}-{file_id}.md" if is_taken else f"{folder}/{name}.md"


def unportable(path: str) -> str:
    """Why some system would refuse this path; empty when none would."""
    for part in path.split("/"):
        if match := re.search(r'[<>:"\\|?*\x00-\x1f]', part):
            return f"Windows forbids {match[0]!r} in a name"
        if part.endswith((" ", ".")) or _RESERVED_ON_WINDOWS.fullmatch(part.split(".")[0].lower()):
            return f"Windows forbids the name {part!r}"
    return ""


def conflict_copy(path: str, tag: str, as_text: bool) -> str:
    """The name of a file's other version. `as_text` keeps memtool from reading it as one of its own files."""
    stem, suffix = posixpath.splitext(path)
    return f"{stem}.conflict-{tag}{suffix}" + (".txt" if as_text else "")


def original_of(path: str) -> str | None:
    """The file that a conflict's copy was made of. `None` for any other path."""
    match = re.fullmatch(r"(?s)(.+)\.conflict-[a-z2-9]{8}(\.[^./]*)?(?:\.txt)?", path)
    return match[1] + (match[2] or "") if match else None


def page_name(stem: str) -> str:
    """The name of a Logseq page. Its file has `___` for `/`, and escapes such as `%3A`."""
    return re.sub("%([0-7][0-9A-F])", lambda match: chr(int(match[1], 16)), stem.replace("___", "/"))
