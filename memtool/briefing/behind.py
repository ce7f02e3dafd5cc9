"""What a briefing says where this machine may lack what the others know. The remote is not asked."""

from datetime import datetime, timedelta

from memtool.errors import MemtoolError, count
from memtool.search.catalog import Catalog
from memtool.sessions.triggers import last_commit
from memtool.text.dates import age

_RECENT = timedelta(hours=12)


def remark_on_sync(catalog: Catalog) -> list[str]:
    store = catalog.store
    try:
        remote, noted = store.local("remote"), store.local("sync")
        if not remote:
            return []
        tracking = f"refs/remotes/{remote['name']}/{remote['their_branch']}"
        premises = tracking, noted, last_commit(str(store.state))
        _, behind = catalog.of_notes("behind", premises, lambda: store.git.ahead_and_behind(tracking)) or (0, 0)
    except (MemtoolError, KeyError):
        return []
    since = store.clock() - datetime.fromisoformat(noted["synced"]) if "synced" in noted else None
    if behind:
        why = f"is {count(behind, 'commit')} behind the person's others"
    elif "failure" in noted or since is None:
        why = "could not sync, and may be behind the person's others"
    elif since > _RECENT:
        why = f"last synced {age(since.days)}, and may be behind the person's others"
    else:
        return []
    catching_up = "It is syncing now." if noted.get("sessions") else "The person can run `memtool sync`."
    return [f"This machine {why}. {catching_up}"]
