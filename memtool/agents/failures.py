"""Where a hook leaves what went wrong, for `status`."""

from contextlib import suppress

from memtool.machine import locate
from memtool.machine.state import at, now, read_disposable, write_json

_KEPT = 10


def note_failure(state: str | None, host: str, reason: str) -> None:
    """In the vault, or else in the user's own folder."""
    entry = [at(None).isoformat(), host[:40], reason[:500]]
    with suppress(ValueError):
        entry[0] = now().isoformat()
    for in_vault in (True, False) if state else (False,):
        with suppress(OSError):
            place = f"{state}/hook-failures.json" if in_vault else locate.user_file("hook-failures")
            earlier = [each for each in read_disposable(place).get("failures", []) if each[1:] != entry[1:]]
            write_json(place, {"failures": [*earlier, entry][-_KEPT:]}, durable=False)
            return
