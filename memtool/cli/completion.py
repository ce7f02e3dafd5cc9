"""What the shell offers at a Tab. With no vault, or a broken one, that is nothing."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import typer

from memtool.cli.context import given, open_vault
from memtool.errors import MemtoolError

if TYPE_CHECKING:
    from memtool.vault import Vault


def _from(values: "Callable[[Vault], Iterable[str | None]]") -> Callable[[typer.Context, str], list[str]]:
    def offered(context: typer.Context, incomplete: str) -> list[str]:
        given.vault = context.find_root().params.get("vault")
        try:
            known = filter(None, values(open_vault()))
            return [each for each in known if each.startswith(incomplete) and each.isprintable()]
        except MemtoolError:
            return []

    return offered


memories = _from(lambda vault: (each.path for each in vault.list().memories))
operations = _from(lambda vault: (each.id for each in vault.log().entries))
snapshots = _from(lambda vault: (each.snapshot for each in vault.snapshots().entries))
proposals = _from(lambda vault: (each.id for each in vault.inbox().proposals))
topics = _from(lambda vault: (each.topic for each in vault.ledgers().ledgers))
executors = _from(lambda vault: (each.name for each in vault.executors().executors))


def hosts() -> list[str]:
    from memtool.hosts.known import HOSTS

    return list(HOSTS)


def sources() -> list[str]:
    from memtool.store.documents import SOURCES

    return list(SOURCES)
