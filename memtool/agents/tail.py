"""What a host tells its transcript and no hook. Hooks import this, so it loads next to nothing."""

import json
import os
from typing import Any

from memtool.hosts.conversation import Utterance
from memtool.hosts.host import Host
from memtool.hosts.transcript import Transcript
from memtool.hosts.values import objects_with
from memtool.machine.state import last_lines, read_disposable, write_json
from memtool.sessions import spool
from memtool.sessions.consent import Visit

_MOST_READ = 16 * 1024 * 1024
_MOST_LINES = 2000


class Tail:
    """The lines that a transcript has gained since the session's last hook."""

    def __init__(self, host: Host, visit: Visit, key: str, place: str, chosen: float) -> None:
        """`place` is the transcript's file, and `chosen` when the person last changed what is logged."""
        self._host, self._place = host, place
        self._file = os.path.join(visit.state, "sessions", f"{key}.tail")
        stored = read_disposable(self._file)
        self._logged_lines: list[str] = stored.get("said", [])
        """Digests of the lines that the agent has said in this turn."""
        if stored.get("transcript") == place:
            lines, end = last_lines(place, stored["end"], _MOST_READ)
        else:
            lines, end = b"", last_lines(place)[1]
        self._new = Transcript(host)
        self._new.find_call = self._earlier_call
        host.read(objects_with(lines, *host.unhooked_cues), self._new)
        self._cursor = {"transcript": place, "end": end, "chosen": chosen}
        # What was written while nothing was to be logged must not be logged later.
        self._may_log = visit.capture == "on" and stored.get("chosen") == chosen

    def _earlier_call(self, call_id: str) -> tuple[str, Any]:
        """The tool and input of a call that stands before the new lines."""
        earlier = Transcript(self._host)
        for record in objects_with(last_lines(self._place)[0], json.dumps(call_id).encode()):
            self._host.read([record], earlier)
            if call_id in earlier.open_calls:
                return earlier.open_calls[call_id][1:]
        return "", None

    @property
    def was_compacted(self) -> bool:
        return self._new.was_compacted

    def turns(self) -> list[Utterance]:
        """What the agent said between its calls, the calls that were refused, and what the person said through one."""
        if not self._may_log:
            return []
        unhooked = (turn for turn in self._new.turns if turn.has_no_hook)
        return [turn for turn in unhooked if turn.who != self._host.name or turn.is_aside or self.is_new(turn.text)]

    def is_new(self, reply: str) -> bool:
        """Whether the log lacks these words of the agent. Its last come by hook and by transcript, in any order."""
        lines = [spool.key_of(line.strip()) for line in reply.split("\n") if line.strip()]
        if set(lines) <= set(self._logged_lines):
            return False
        self._logged_lines += lines
        return True

    def keep(self, begins_turn: bool) -> None:
        """Store how far the transcript has been read, for the next hook."""
        lines = [] if begins_turn else self._logged_lines[-_MOST_LINES:]
        write_json(self._file, self._cursor | {"said": lines}, durable=False)
