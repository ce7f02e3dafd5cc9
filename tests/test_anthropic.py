import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from readers import write_reading
from support import TOKEN, tree, write

anthropic = pytest.importorskip("anthropic", reason="needs the extra [anthropic]")


@pytest.fixture
def tool(vault):
    from memtool.anthropic import MemoryTool

    return MemoryTool(vault.path, project="shop")


def fails(tool, said, command, **arguments):
    with pytest.raises(anthropic.lib.tools.ToolError, match=said):
        tool.call({"command": command, **arguments})


def test_no_path_leads_to_a_reading(vault, tool):
    path = vault.remember("I go to the Quokka clinic.", private=True).path
    write_reading(vault, path, ("Quokka clinic", "my clinic"))
    for given in (f"/readings/{path}.yaml", f"/memories/../readings/{path}.yaml"):
        fails(tool, "not allowed", "view", path=given)
    assert "Quokka" not in tool.recall.call({"question": "What is my clinic?"})


def test_each_command_is_one_commit_with_provenance(vault, tool):
    def call(command, **arguments):
        return tool.call({"command": command, **arguments})

    path = "/memories/work/plan.txt"
    assert call("create", path=path, file_text="one\ntwo\n") == f"File created successfully at: {path}"
    call("insert", path=path, insert_line=1, insert_text="between\n")
    call("str_replace", path=path, old_str="two", new_str="too")
    call("str_replace", path=path, old_str="to")
    assert "     2\tbetween\n     3\to\n" in call("view", path=path, view_range=[2, -1])
    assert f"\t{path}" in call("view", path="/memories")
    call("rename", old_path="/memories/work", new_path="/memories/done")
    (memory,) = vault.list().memories
    assert (memory.path, memory.by, memory.source, memory.project) == (
        "memories/done/plan.txt.md",
        "claude-api",
        "inferred",
        "shop",
    )
    call("delete", path="/memories/done")
    done = vault.log().entries[:6]
    assert [change.operation for change in done] == ["forget", "rename", "edit", "edit", "edit", "remember"]
    vault.undo(done[0].id)
    fails(tool, "No replacement was performed", "str_replace", path="/memories/done/plan.txt", old_str="e", new_str="")
    fails(tool, "insert_line", "insert", path="/memories/done/plan.txt", insert_line=9, insert_text="x")
    fails(tool, "does not exist", "view", path=path)


def test_it_has_the_guards_of_mcp(vault, tool):
    mine = "/" + vault.remember("The boiler needs 1.4 bar.").path
    hidden = [
        "/" + vault.remember(f"Hidden {n}.", **how).path for n, how in enumerate([{"private": True}, {"project": "x"}])
    ]
    write(vault, "outside.md", "Outside.")
    vault.snapshot()
    before = tree(vault.path)
    for path in (
        "/charter.md",
        "/memories/../charter.md",
        "/memories/.git/x",
        "memories/a.md",
        "/memories2/a",
        "/memories/a\\..\\b",
    ):
        fails(tool, "not allowed", "create", path=path, file_text="x")
    for path in hidden:
        fails(tool, "does not exist", "view", path=path)
        fails(tool, "already exists", "create", path=path, file_text="x")
    fails(tool, "looks like", "create", path="/memories/a.md", file_text=TOKEN)
    fails(tool, "cannot be deleted", "delete", path="/memories")
    fails(tool, "not yours", "rename", old_path=mine, new_path="/memories/b.md")
    assert "hidden-" not in tool.call({"command": "view", "path": "/memories"})
    assert tree(vault.path) == before
    assert "inbox" in tool.call({"command": "str_replace", "path": mine, "old_str": "1.4", "new_str": "9"})
    assert "1.4" in vault.show(mine[1:]).text
    assert len(vault.inbox().proposals) == 1


def test_through_the_sdks_tool_runner(vault, tool):
    """The server is a stand-in for the API, which calls each tool once."""
    calls = [
        ("memory", {"command": "create", "path": "/memories/tea.md", "file_text": "Prefers green tea."}),
        ("recall_memory", {"question": "Which tea?"}),
    ]
    asked = []

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            used = [
                {"type": "tool_use", "id": "t", "name": name, "input": given}
                for name, given in calls[len(asked) - 1 :][:1]
            ]
            reply = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": used}
            reply |= {
                "stop_reason": "tool_use" if used else "end_turn",
                "usage": {"input_tokens": 1, "output_tokens": 1},
            }
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    with HTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        direct = anthropic.DefaultHttpxClient(trust_env=False)
        client = anthropic.Anthropic(
            api_key="none", base_url=f"http://127.0.0.1:{server.server_port}", http_client=direct
        )
        messages = [{"role": "user", "content": "Hello"}]
        client.beta.messages.tool_runner(
            model="m", max_tokens=9, messages=messages, tools=[tool, tool.recall]
        ).until_done()
        server.shutdown()
    assert asked[0]["tools"][0] == {"type": "memory_20250818", "name": "memory"}
    assert "green tea" in str(asked[-1]["messages"][-1])
    assert vault.list().total == 1


def test_it_pays_from_its_agents_budget(memtool, tool):
    memtool("budget", "claude-api", "30 per 6h")
    assert "Budget: 0 of 30" in tool.call({"command": "create", "path": "/memories/a.md", "file_text": "word " * 40})
    fails(tool, "budget is used up", "view", path="/memories")
    with pytest.raises(anthropic.lib.tools.ToolError, match="budget is used up"):
        tool.recall.call({"question": "word"})
