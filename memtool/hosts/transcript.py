"""A session as it is read from a host's transcript, for an import and for hooks alike."""

import re

from memtool.hosts import calls, known
from memtool.hosts.host import Host
from memtool.hosts.recorder import Recorder

_ALL_IN_A_TAG = r"(?s)<[\w -]+>\n.*</[\w -]+>"


class Transcript(Recorder):
    """A recorder that knows the forms of all hosts, since they copy each other's."""

    host: Host
    call_line = staticmethod(calls.call_line)

    def typed_part(self, message: str) -> str:
        typed = known.typed_part(message)
        # A transcript also holds messages that are the host's alone, in ever new tags.
        return "" if re.fullmatch(_ALL_IN_A_TAG, typed) else typed
