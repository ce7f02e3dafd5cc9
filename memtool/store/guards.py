"""What any text must pass before memtool writes it."""

from memtool.errors import MemtoolError, Unreadable
from memtool.machine.files import MAX_FILE
from memtool.store.documents import Document
from memtool.store.reader import Reader
from memtool.text.encoding import readable
from memtool.text.secrets import new_secret


def require_text(text: str, what: str) -> None:
    if not text.strip():
        raise MemtoolError("usage", f"The {what} is empty. Nothing was written.", "Give some text.")
    if readable(text) != text or "\0" in text:
        raise MemtoolError("usage", f"The {what} is not valid text. Nothing was written.", "Send it as UTF-8.")


def require_no_secret(reader: Reader | None, text: str, before: str = "", allowed: bool = False) -> None:
    """Refuses a text with a new secret. Only the person can allow it; without a `reader` nobody can."""
    is_person = reader is not None and reader.agent is None
    secret = None if allowed and is_person else new_secret(text, before)
    if secret:
        override = " If it is harmless, use --allow-secret." if is_person else ""
        raise MemtoolError(
            "secret",
            f"The text holds what looks like {secret.kind}, and history would keep it. Nothing was written.",
            f"Say where the secret is kept instead.{override}",
        )


def require_readable(path: str, data: bytes) -> Document:
    """A file as it would be read back. Refuses one that memtool would skip."""
    try:
        if len(data) > MAX_FILE:
            raise Unreadable(f"it is larger than {MAX_FILE >> 20} MB", "Split it into smaller memories.")
        return Document.parse(path, data)
    except Unreadable as error:
        raise MemtoolError(
            "refused",
            f"The memory could not be read back: {error.reason}. Nothing was written.",
            error.repair,
        ) from None
