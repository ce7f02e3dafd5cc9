"""A vault's format number. Releases that know only format 1 would not erase readings, and would guess ledgers anew."""

from contextlib import suppress

from memtool.errors import MemtoolError
from memtool.markdown.splice import set_setting
from memtool.store.settings import SETTINGS, read_settings
from memtool.text.encoding import decode

WITH_READINGS = 2


def format_in(settings: bytes | None) -> int:
    """The format that a settings file names. 0 if it cannot be read."""
    with suppress(MemtoolError):
        return read_settings(settings or b"").format
    return 0


def at_least(number: int, settings: bytes) -> bytes:
    """A settings file with this format or a higher one, and no other line changed. A broken one stays as it is."""
    if not 0 < format_in(settings) < number:
        return settings
    text, encoding = decode(settings)
    return encoding.encode(set_setting(text, "format", str(number)), SETTINGS)
