"""Cursor's events, as its documentation has them."""

import json

import pytest
from hosts import Host
from support import write

from memtool.agents.events import read_event
from memtool.hosts.known import HOSTS

CHARTER = "- Never drop a table.\n  - deny tool: `mcp__shopdb__drop_table`\n- Write nothing.\n  - deny tool: `write`\n"


@pytest.mark.parametrize(
    ("server", "tool", "verdict"),
    [("shopdb", "drop_table", "deny"), ("scratchdb", "drop_table", None), ("shopdb", "write", None)],
)
def test_a_check_names_an_mcp_tool_with_its_server(vault, memtool, shop, server, tool, verdict):
    write(vault, "charter.md", CHARTER)
    vault.verify("charter.md")
    memtool("connect", "cursor")
    assert "beforeMCPExecution" in HOSTS["cursor"].hooks_file.read_text()
    cursor, call = Host(vault, shop, "cursor"), {"mcp_server_name": server, "tool_name": tool, "tool_input": "{}"}
    reply = cursor.raw(cursor.event("beforeMCPExecution", workspace_roots=[str(shop)], **call))
    assert json.loads(reply).get("permission") == verdict


@pytest.mark.parametrize(
    ("sent", "meant"),
    [("/c:/Users/Pat/shop", "C:/Users/Pat/shop"), ("D:\\shop", "D:\\shop"), ("/c/shop/d:/x", "/c/shop/d:/x")],
)
def test_a_folder_on_windows_begins_with_its_drive(sent, meant):
    data = {"hook_event_name": "preToolUse", "conversation_id": "one", "workspace_roots": [sent], "cwd": sent}
    event = read_event(HOSTS["cursor"], json.dumps(data).encode())
    assert (event.folders, event.data["cwd"]) == ([meant], meant)
