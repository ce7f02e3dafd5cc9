"""An AI agent's memory, kept as markdown in a git repository that its person owns.

The public interface is `Vault`, `Reader`, `MemtoolError`, and the fields of what `Vault` returns.
"""

__version__ = "0.3.0"
__all__ = ["MemtoolError", "Reader", "Vault", "__version__"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memtool.vault import MemtoolError, Reader, Vault


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a hook or `--version` imports next to nothing.
    if name not in __all__:
        raise AttributeError(f"module 'memtool' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("memtool.vault"), name)
