"""What follows by itself once enough has been used: the derived files, the ager, and the synt's offers."""

from memtool.errors import MemtoolError
from memtool.inbox.inbox import Inbox
from memtool.mnestome import ager, derived, synt
from memtool.mnestome.mnestome import mnestome_of

_A_FEW_SESSIONS = 16 * 1024


def tend(inbox: Inbox, least_bytes: int = 1) -> list[str]:
    """Do the upkeep, and give what is missing. With nothing new in the log, it reads and writes nothing."""
    store = inbox.index.store
    if derived.unread_bytes(store, "tended")[0] < least_bytes:
        return []
    graph = mnestome_of(store).graph
    derived.note_read(store, "tended")
    if graph.frozen:
        return []
    # The drafter runs only when the person asks.
    missing = synt.synt(inbox, None, None, (), drafts=False).missing
    return missing + age_if_due(inbox)


def age_if_due(inbox: Inbox) -> list[str]:
    """Run the ager if a cycle is over. It looks only while graph.yaml is up to date, when the clock costs nothing."""
    store = inbox.index.store
    if derived.unread_bytes(store)[0]:
        return []
    graph, cycle = mnestome_of(store).graph, store.settings().mnestome.cycle
    if graph.frozen or graph.clock < cycle or graph.clock - ager.last_cycle(store) < cycle:
        return []
    try:
        return ager.age(inbox).missing
    except MemtoolError as error:
        return [f"The ager could not run. {error}"]


def tend_unasked(inbox: Inbox) -> None:
    """Do the upkeep after every few sessions, since finding traces takes seconds."""
    tend(inbox, _A_FEW_SESSIONS)
