"""Where a hook leaves what went wrong, for `status`."""

from contextlib import suppress

from memtool.machine import locate
from memtool.machine.state import at, now, read_disposable, write_json

_KEPT = 10


def note_failure(state: str | None, host: str, reason: str) -> None:
    """Record a failure in the vault, or else in the user's own folder."""
    try:
        time = now()
    except ValueError:
        # `MEMTOOL_NOW` is no time, which may be the very failure.
        time = at(None)
    entry = [time.isoformat(), host[:40], reason[:500]]
    if state:
        with suppress(OSError):
            _append(f"{state}/hook-failures.json", entry)
            return
    with suppress(OSError):
        _append(locate.user_file("hook-failures"), entry)


def _append(place: str, entry: list[str]) -> None:
    others = [failure for failure in read_disposable(place).get("failures", []) if failure[1:] != entry[1:]]
    write_json(place, {"failures": [*others, entry][-_KEPT:]}, durable=False)
