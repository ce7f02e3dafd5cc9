"""Bytes to text and back, so that an edit keeps a file's encoding and line ends."""

import codecs
import hashlib
import io
import re
from dataclasses import dataclass

from memtool.errors import MemtoolError, Unreadable

# UTF-32 LE comes first because its byte order mark begins with that of UTF-16 LE.
_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE_END = re.compile(r"\r\n|\n|\r")
_STRAY = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Encoding:
    name: str = "utf-8"
    bom: bytes = b""

    @property
    def errors(self) -> str:
        """The error handler by which stray bytes become surrogates, and turn back into the same bytes."""
        return "surrogatepass" if self.name.startswith(("utf-16", "utf-32")) else "surrogateescape"

    def encode(self, text: str, path: str) -> bytes:
        try:
            return self.bom + text.encode(self.name, self.errors)
        except UnicodeEncodeError as error:
            raise MemtoolError(
                "refused",
                f"{path} is saved as {self.name}, which cannot hold {text[error.start]!r}. Nothing was written.",
                "Save the file as UTF-8 in your editor, then try again.",
            ) from None


def decode(data: bytes) -> tuple[str, Encoding]:
    """The text, and the encoding that gives back exactly `data`."""
    encoding = _encoding_of(data)
    try:
        return data[len(encoding.bom) :].decode(encoding.name, encoding.errors), encoding
    except UnicodeDecodeError:
        raise Unreadable(f"it is not valid {encoding.name}", "Save it again as UTF-8.") from None


def _encoding_of(data: bytes) -> Encoding:
    """The one that a byte order mark names, else UTF-8, else Windows-1252 if that gives text. Raises Unreadable."""
    for bom, name in _BOMS:
        if data.startswith(bom):
            return Encoding(name, bom)
    if b"\0" in data:
        line = data.partition(b"\0")[0].count(b"\n") + 1
        repair = "Delete that byte, or restore the file. Save UTF-16 without a byte order mark as UTF-8."
        raise Unreadable(f"it is not text, since line {line} has a zero byte", repair)
    if _is_utf8(data):
        return Encoding()
    from charset_normalizer import from_bytes

    fits_utf8 = {number: _is_utf8(line) for number, line in enumerate(data.splitlines(), 1) if not line.isascii()}
    first = next(number for number, fits in fits_utf8.items() if not fits)
    if any(fits_utf8.values()):
        raise Unreadable(f"line {first} is not UTF-8, and others are", "Retype that line, and save the file as UTF-8.")
    # Given all encodings, it takes "Grüße" for Urdu. With its usual threshold, it refuses notes that hold code.
    if not from_bytes(data, cp_isolation=["cp1252"], threshold=1):
        raise Unreadable(f"it is neither UTF-8 nor Windows-1252 (see line {first})", "Save it as UTF-8, or restore it.")
    return Encoding("cp1252")


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def legible(data: bytes) -> str:
    """What can be made out in bytes that are no text: enough to look for a secret or a sentence, but not to serve."""
    return data.replace(b"\0", b"").decode("utf-8", "ignore")


def readable(text: str) -> str:
    """Text that any stream or database accepts: stray bytes become U+FFFD."""
    return text if text.isascii() else _STRAY.sub("\ufffd", text)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, this counts lines as an editor does."""
    return io.StringIO(text, newline="").readlines()


def line_end(text: str) -> str:
    first = _LINE_END.search(text)
    return first[0] if first else "\n"


def with_line_end(text: str, end: str = "\n") -> str:
    return _LINE_END.sub(end, text) if end != "\n" or "\r" in text else text


def ended(text: str, end: str) -> str:
    """The text with its last line ended, so that another can follow."""
    return text + end if text and not text.endswith(("\n", "\r")) else text


def version_of(data: bytes) -> str:
    """A short digest that a write carries to prove what it read."""
    return hashlib.sha256(data).hexdigest()[:16]


def tokens_in(text: str) -> int:
    """An estimate of a text's tokens, without a tokenizer: one for four ASCII characters, or for any other."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain
