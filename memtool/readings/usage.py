"""What the drafter has used today on this machine, how it last failed, and the pause after that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from memtool.store.store import Store
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

_RECORD = "drafter-usage"
_FIRST_PAUSE = timedelta(minutes=5)
_LONGEST_PAUSE = timedelta(days=1)
_LONGEST_LIMIT = timedelta(days=32)


@dataclass(frozen=True)
class Usage:
    asked: int
    """Today's tokens for calls that the person asked for."""
    unasked: int
    """Today's tokens for the others. The cap is on these."""
    failure: str
    failed_at: datetime | None
    paused_until: datetime | None
    """`None` once the pause is over."""


def usage_of(store: Store) -> Usage:
    record = store.local(_RECORD)
    tokens = record.get("tokens", {}).get(store.today().isoformat(), {})
    failed_at, until = (_moment(store, record.get(key)) for key in ("failed_at", "paused_until"))
    return Usage(
        tokens.get("asked", 0),
        tokens.get("unasked", 0),
        record.get("failure", ""),
        failed_at,
        until if until and until > store.clock() else None,
    )


def _moment(store: Store, seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, store.clock().tzinfo) if seconds else None


def add_tokens(store: Store, tokens: int, unasked: bool) -> None:
    """Count tokens for today. A negative number corrects an estimate."""
    today, kind = store.today().isoformat(), "unasked" if unasked else "asked"
    with store.changing_local(_RECORD) as record:
        used = record.get("tokens", {}).get(today, {})
        record["tokens"] = {today: used | {kind: max(used.get(kind, 0) + tokens, 0)}}


def note_failure(store: Store, why: str, resets: float | None = None) -> None:
    """Keep a sentence for `status`, and pause unasked calls: longer after each failure in a row.

    `resets` is when the host says that its limit ends. The pause then lasts until that.
    """
    now = store.clock()
    with store.changing_local(_RECORD) as record:
        in_a_row = record.get("failures_in_a_row", 0)
        pause = min(_FIRST_PAUSE * 4 ** min(in_a_row, 8), _LONGEST_PAUSE)
        if resets and 0 < resets - now.timestamp() < _LONGEST_LIMIT.total_seconds():
            pause = timedelta(seconds=resets - now.timestamp())
        record |= {
            "failure": one_line(redact(why), 600),
            "failed_at": now.timestamp(),
            "failures_in_a_row": in_a_row + 1,
            "paused_until": (now + pause).timestamp(),
        }


def end_pause(store: Store, keep_count: bool = False) -> None:
    """Let unasked calls go on. With `keep_count`, a further failure still counts as the next in a row."""
    if store.local(_RECORD).get("failures_in_a_row"):
        with store.changing_local(_RECORD) as record:
            record["paused_until"] = 0
            if not keep_count:
                record["failures_in_a_row"] = 0


def forget_failure(store: Store) -> None:
    """Clear the record for a new drafter. Today's tokens stay, so changing it is no way round the cap."""
    with store.changing_local(_RECORD) as record:
        record |= {"failure": "", "failed_at": 0, "failures_in_a_row": 0, "paused_until": 0}
