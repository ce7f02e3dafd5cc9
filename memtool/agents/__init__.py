"""The doors for agents: hooks, the MCP server, and connecting a host."""
