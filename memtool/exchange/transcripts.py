"""A host's transcript as an import's records."""

from collections.abc import Iterable

from memtool.exchange.records import Records
from memtool.hosts.host import Host
from memtool.hosts.transcript import Transcript
from memtool.hosts.values import Data


def sessions_in(host: Host, records: Iterable[Data], name: str) -> Records:
    """Each session that a file's records tell of, after what is left out of it."""
    for session in host.by_session(records):
        transcript = Transcript(host, name)
        host.read(session, transcript)
        yield from transcript.skipped.elements()
        yield transcript.conversation
