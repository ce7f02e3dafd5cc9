"""Importing the MCP SDK quickly, since a host waits only a few seconds for a server's tools."""

import gc

from memtool.machine.imports import defer_package


def load_quickly() -> None:
    """For the server's own process alone: it changes a default of pydantic."""
    gc.disable()
    from pydantic import BaseModel

    # The SDK has hundreds of message types, of which a session uses a dozen.
    BaseModel.model_config["defer_build"] = True
    # These would load the client and the high-level server too.
    defer_package("mcp")
    defer_package("mcp.server")
    import mcp.server.lowlevel  # noqa: F401

    gc.freeze()
    gc.enable()
