"""Where a hook leaves what went wrong, for `status`."""

from contextlib import suppress

from memtool.store import locate, machine

_KEPT = 10


def note_failure(state: str | None, host: str, reason: str) -> None:
    """In the vault, or else in the user's own folder."""
    entry = [machine.at(None).isoformat(), host[:40], reason[:500]]
    with suppress(ValueError):
        entry[0] = machine.now().isoformat()
    for in_vault in (True, False) if state else (False,):
        with suppress(OSError):
            place = f"{state}/hook-failures.json" if in_vault else locate.user_file("hook-failures")
            earlier = [each for each in machine.read_disposable(place).get("failures", []) if each[1:] != entry[1:]]
            machine.write_json(place, {"failures": [*earlier, entry][-_KEPT:]}, durable=False)
            return
