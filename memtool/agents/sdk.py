"""Importing the MCP SDK in time: Codex gives a plugin's server one second to list its tools."""

import gc
import sys
from importlib.util import find_spec, module_from_spec


def _defer_package(name: str) -> None:
    """Put off a package's `__init__` until one of its own names is asked for. Its modules can be imported as ever."""
    spec = None if name in sys.modules else find_spec(name)
    if spec is None or spec.loader is None:
        return
    package, loader = module_from_spec(spec), spec.loader

    def load(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = load
    sys.modules[name] = package
    parent, _, last_name = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], last_name, package)


def load_quickly() -> None:
    """Import the SDK's low-level server, without its client and its other server."""
    gc.disable()
    _defer_package("mcp")
    _defer_package("mcp.server")
    import mcp.server.lowlevel  # noqa: F401

    gc.freeze()
    gc.enable()
