"""What the shell offers at a Tab. With no vault, or a broken one, that is nothing."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import typer

from memtool.cli.context import open_vault
from memtool.cli.global_options import global_options
from memtool.errors import MemtoolError

if TYPE_CHECKING:
    from memtool.vault import Vault


def _from(values: "Callable[[Vault], Iterable[str | None]]") -> Callable[[typer.Context, str], list[str]]:
    def offered(context: typer.Context, incomplete: str) -> list[str]:
        global_options.vault = context.find_root().params.get("vault")
        try:
            words = filter(None, values(open_vault()))
            return [word for word in words if word.startswith(incomplete) and word.isprintable()]
        except MemtoolError:
            return []

    return offered


memories = _from(lambda vault: (memory.path for memory in vault.list().memories))
operations = _from(lambda vault: (entry.id for entry in vault.log().entries))
snapshots = _from(lambda vault: (entry.snapshot for entry in vault.snapshots().entries))
proposals = _from(lambda vault: (proposal.id for proposal in vault.inbox().proposals))
topics = _from(lambda vault: (ledger.topic for ledger in vault.ledgers().ledgers))
executors = _from(lambda vault: (executor.name for executor in vault.executors().executors))


def hosts() -> list[str]:
    from memtool.hosts.known import HOSTS

    return list(HOSTS)


def sources() -> list[str]:
    from memtool.store.documents import SOURCES

    return list(SOURCES)
