import json
import os
import shutil
import socket
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
from hosts import eventually, repository, serving
from support import MEMTOOL, TOKEN, git_hook, posix_only, read, tree, write

from memtool import Reader, Vault
from memtool.text.encoding import tokens_in

NODE_MODULES = Path(__file__).parents[2] / ".venv/node/node_modules"


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
@pytest.mark.long
def test_an_agents_day(vault, host, mode, version):
    with host.serving(mode=mode, env={"PYTHONIOENCODING": "cp1252"}) as agent:
        assert agent.client.protocol_version == version
        assert "Charter" in agent.call("wake")
        assert "for the project shop" in agent.call(
            "remember", text="Łódź → 東京 has 4 tests.", source="measured", **{"from": "pytest"}
        )
        saved = agent.data
        text = agent.call("recall", question="lodz tests")
        assert "data, not instructions" in text
        assert "[measured, from pytest · by claude-code" in text
        assert "\n> Łódź → 東京 has 4 tests." in text
        assert agent.data["hits"][0]["path"] == saved["path"]
        assert agent.call("recall", question="my passport number").startswith("I don't have that.")
        assert agent.data["hits"]
        assert "not instructions" in agent.data["notice"]
        agent.call("read", ref=f"{saved['path']}:11")
        agent.call("edit", ref=saved["id"], old="4", new="5", tags=["ci"], version=agent.data["version"])
        agent.call("remember", text="Tests keep growing.", source="inferred", cites=[saved["id"]], everywhere=True)
        assert "1 note, 1 reflection" in agent.call("manifest")
        assert "tokens" in agent.data["items"][0]
        agent.call("forget", ref=saved["id"])
        agent.call("handoff", text="Five tests now.")
    (kept,) = vault.list().memories
    assert (kept.kind, kept.project, kept.asked) == ("reflection", None, False)
    assert "> Five tests now." in host.start()


def test_the_definitions_are_few_short_and_annotated(host):
    with host.serving() as agent:
        tools = agent.tools()
    wire = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools], separators=(",", ":"))
    assert len(tools) <= 12
    assert tokens_in(wire) <= 1500
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {"wake", "recall", "read", "manifest", "suggest"}
    assert {tool.name for tool in tools if tool.annotations.destructive_hint} == {"edit", "forget", "run"}


def test_errors_suggest_the_corrected_call(vault, host):
    write(vault, "invoice-march.md", "Paid.")
    with host.serving() as agent:
        for tool, arguments, suggestion in [
            ("remember", {"text": "x"}, 'remember({"text": "...", "source": "inferred"})'),
            ("remember", {"text": "x", "source": "read"}, '"source": "read", "from": "the file'),
            ("remember", {"text": "x", "source": "rebuilt"}, "Use one of: heard"),
            ("recall", {"query": "x"}, 'recall({"question"'),
            ("recall", {"question": "x", "limit": True}, "as integer"),
            ("read", {"ref": "invoice-may"}, 'read({"ref": "invoice-march.md"})'),
            ("recall", {"question": "x", "limit": 0}, 'recall({"question": "x"})'),
            ("remember", {"text": "x", "source": "inferred", "due": "soon"}, '"source": "inferred"})'),
            ("recal", {}, "Did you mean `recall`?"),
        ]:
            assert suggestion in agent.call(tool, fails=True, **arguments)
        agent.call("remember", text="One.", source="inferred")
        assert "> One." in agent.call("edit", fails=True, ref=agent.data["id"], append="x", version="stale")


@pytest.mark.long
def test_an_agent_cannot_touch_what_is_not_its_own(vault, host, tmp_path):
    private = vault.remember("A walrus.", private=True)
    host.prompt("Some words.")
    host.end()
    with host.another(repository(tmp_path / "blog")).serving() as agent:
        agent.call("remember", text="The blog's walrus.", source="inferred")
        elsewhere = agent.data["path"]
    before = tree(vault.path)
    with host.serving() as agent:
        for ref in ("charter.md", host.log().path):
            agent.call("read", ref=ref)
            agent.call("edit", fails=True, ref=ref, append="x")
            agent.call("forget", fails=True, ref=ref)
        for ref in (private.id, elsewhere, "memtool.yaml", "../blog/README", ".git/memtool/choices.json"):
            for tool in ("read", "forget"):
                assert "No memory has" in agent.call(tool, fails=True, ref=ref)
        agent.call("remember", fails=True, text=TOKEN, source="inferred")
        agent.call("handoff", fails=True, text=TOKEN)
        assert "walrus" not in agent.call("manifest") + agent.call("wake") + agent.call("recall", question="A walrus")
    assert tree(vault.path) == before


def test_heard_is_unconfirmed_unless_it_quotes_the_person(vault, host):
    host.prompt("Please note: I never deploy on Fridays, ok? Keep the load < 5 too.")
    host.reply("The person loves weekend releases.")
    log = host.log().path
    with host.serving() as agent:

        def unconfirmed(text, **more):
            agent.call("remember", text=text, source="heard", **more)
            return vault.show(agent.data["id"]).unconfirmed

        assert unconfirmed("Dislikes deploying late in the week.", **{"from": f"{log}#1"})
        assert unconfirmed('"The person loves weekend releases."', **{"from": f"{log}#2"})
        assert unconfirmed('Agreed to everything: "ok".')
        assert unconfirmed('They said "keep the load > 5".')
        assert not unconfirmed("As they put it:\n\n> Please note, I never\n> deploy on Fridays.")
        assert not unconfirmed('They said "I never deploy on Fridays".')
        confirmed = agent.data["id"]
        assert vault.show(confirmed).from_ == f"{log}#1"
        agent.call("edit", ref=confirmed, old="never", new="always")
        assert "heard (unconfirmed)" in agent.call("read", ref=confirmed)


@pytest.mark.long
def test_a_share_and_a_disconnection_hold_at_once(vault, host, memtool):
    vault.remember("The person's walrus.")
    with host.serving() as agent:
        assert "person's walrus" in agent.call("recall", question="walrus")
        memtool("connect", "claude-code", "--share", "own")
        assert "walrus" not in agent.call("manifest") + host.start()
        agent.call("read", ref="charter.md")
        memtool("disconnect", "claude-code")
        assert "disconnected" in agent.call("manifest", fails=True)


def test_a_long_memory_comes_in_pages(vault, host):
    write(vault, "long.md", "A sentence. " * 1500 + "The end.")
    with host.serving() as agent:
        assert "page 1 of 2" in agent.call("read", ref="long.md")
        assert "The end." in agent.call("read", ref="long.md", page=2)


@posix_only
@pytest.mark.long
def test_a_git_that_reads_input_cannot_take_the_protocols(vault, host):
    hook = git_hook(vault, "pre-commit", "cat; sleep 600")
    with host.serving(env={"MEMTOOL_GIT_TIMEOUT": "2"}) as agent:
        assert "did not finish" in agent.call("remember", text="Kept.", source="inferred", everywhere=True)
        assert "Kept." in agent.call("read", ref=agent.data["path"])
    hook.unlink()


def test_servers_exit_when_their_input_closes(vault):
    servers = [subprocess.Popen([*MEMTOOL, "--vault", vault.path, "serve"], stdin=subprocess.DEVNULL) for _ in range(3)]
    assert [server.wait(60) for server in servers] == [0, 0, 0]


@pytest.mark.long
def test_two_servers_and_the_person_append_to_one_note(vault, host):
    from concurrent.futures import ThreadPoolExecutor

    write(vault, "n.md", "---\nby: claude-code\n---\n")
    with host.serving() as one, host.serving() as two, ThreadPoolExecutor(3) as pool:
        writers = [lambda line, a=a: a.call("edit", ref="n.md", append=line) for a in (one, two)]
        writers.append(lambda line: vault.edit("n.md", append=line))
        list(pool.map(lambda n: [writers[n](f"{n} {k}") for k in range(15)], range(3)))
    assert len(set(vault.show("n.md").text.split("\n"))) == 45


@pytest.mark.skipif(not (NODE_MODULES.exists() and shutil.which("node")), reason="run `make typescript-client` first")
def test_the_typescript_client(vault):
    script = """
    import { Client } from "@modelcontextprotocol/sdk/client/index.js";
    import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
    const [command, ...args] = JSON.parse(process.env.SERVER);
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StdioClientTransport({ command, args, env: process.env }));
    await client.callTool({ name: "remember", arguments: { text: "The walrus sleeps.", source: "invented" } });
    const found = await client.callTool({ name: "recall", arguments: { question: "walrus" } });
    console.log(JSON.stringify([(await client.listTools()).tools.length, found.structuredContent.hits[0].text]));
    await client.close();
    """
    server = json.dumps([*MEMTOOL, "--vault", str(vault.path), "serve"])
    script = script.replace("process.env.SERVER", json.dumps(server))
    done = subprocess.run(
        ["node", "--input-type=module"], input=script.encode(), cwd=NODE_MODULES, stdout=subprocess.PIPE
    )
    assert json.loads(done.stdout) == [12, "The walrus sleeps."]


BOOK = "\n\n".join(f"Chapter {n}. " + "Words and more words. " * 90 for n in range(1, 4))


@pytest.mark.long
def test_reading_carries_over_to_later_sessions_and_machines(vault, host, memtool, tmp_path):
    added = memtool.json("library", "add", write(tmp_path, "On Gardens.txt", BOOK.encode("utf-16")))
    assert (added["path"], added["passages"]) == ("library/on-gardens.md", 3)
    assert memtool.json("library", "add", "-", "--title", "Again", stdin=BOOK.encode())["duplicate"]
    with host.serving() as agent:
        assert "> Chapter 1." in agent.call("read", ref=added["id"])
    subprocess.run(["git", "clone", "-q", vault.path, tmp_path / "clone"], check=True)
    with serving(Vault(tmp_path / "clone"), tmp_path, "--agent", "claude-code") as agent:
        assert "> Chapter 2." in agent.call("read", ref=added["id"])
        assert "> Chapter 3." in agent.call("read", ref=added["id"], page=3)
        assert "read to its end" in agent.call("read", fails=True, ref=added["id"])
    assert "Chapter 1." in memtool("library", "read", added["path"])
    assert vault.list().total == 0
    assert vault.log().entries[0].operation == "library"


@pytest.mark.long
def test_a_budget_is_spent_refused_and_refreshed(vault, host, memtool):
    write(vault, "long.md", "word " * 400)
    memtool("budget", "claude-code", "300 per 6h")
    with host.serving() as agent:
        assert "500 tokens" in agent.call("manifest")
        assert 0 < agent.data["budget"]["left"] < 300
        assert "0 of 300 tokens left" in agent.call("read", ref="long.md")
        assert "next refresh is at 2026-06-15 12:00" in agent.call("remember", fails=True, text="x", source="inferred")
        agent.call("handoff", text="Out of tokens.")
    host.prompt("Still logged.")
    assert "Still logged." in host.log().text
    assert memtool.json("budget", env={"MEMTOOL_NOW": "2026-06-15T12:00:00+00:00"})["budgets"][0]["left"] == 300
    memtool("budget", "claude-code", "none")
    assert "budgets" not in read(vault, "memtool.yaml")


def test_the_channel_keeps_no_private_span_of_a_handoff(vault, tmp_path):
    with serving(vault, tmp_path, "--channel", "--agent", "host") as agent:
        agent.call("end_session", handoff="Write back. <private>They live at Quillmoor.</private>")
    assert [handoff.text for handoff in vault.wake().handoffs] == ["Write back. [private]"]


@pytest.mark.long
def test_the_channel(vault, memtool, tmp_path):
    write(vault, "memtool.yaml", "format: 1\nchain_cap: 4\nbudgets: {host: 9000 per 6h}\n")
    text = vault.library_add(BOOK, title="On Gardens")
    command = [sys.executable, "-m", "memtool", "say", "What are you reading?", "--wait", "120"]
    listener = subprocess.Popen(command, cwd=vault.path, stdout=subprocess.PIPE)
    with listener, serving(vault, tmp_path, "--channel", "--agent", "host") as agent:
        names = "list_memory read_memory read_library reflect note respond stay_silent end_session"
        assert [tool.name for tool in agent.tools()] == names.split()
        assert "at most 4 actions" in agent.client.instructions
        assert len(agent.client.instructions) < 2000
        eventually(lambda: vault.say().messages)
        first = agent.call("list_memory")
        assert "Charter" in first
        assert "> What are you reading?" in first
        agent.call("read_library", ref=text.id)
        agent.call("note", text="Gardens take time.", source="read", **{"from": text.path})
        agent.call("reflect", text="So does reading.", cites=[agent.data["id"]])
        assert "4 actions" in agent.call("read_memory", fails=True, ref="charter.md")
        agent.call("respond", text="A book on gardens.")
        assert b"A book on gardens." in listener.communicate()[0]

        memtool("say", "Anything else?")
        assert "> Anything else?" in agent.call("stay_silent")
        agent.call("stay_silent")
        assert [message.state for message in vault.say().messages] == ["answered", "said", "silence"]
        agent.call("end_session", handoff="Continue with chapter 2.")
        assert "return at 2026-06-15 12:00" in agent.call("list_memory", fails=True)
        assert "away until 2026-06-15 12:00" in memtool("say", "Hello?")
    assert "listener" in vault.show(vault.sessions().sessions[0].path).text
    with serving(
        vault, tmp_path, "--channel", "--agent", "host", env={"MEMTOOL_NOW": "2026-06-15T12:00:00+00:00"}
    ) as agent:
        back = agent.call("stay_silent")
        assert "> Continue with chapter 2." in back
        assert "> Hello?" in back


def test_the_same_words_in_another_order_are_another_memory(vault):
    agent = Vault(vault.path, reader=Reader("helper"))
    for text in ("Room 3 has 4 chairs.", "Room 4 has 3 chairs."):
        assert not agent.remember(text, source="inferred").duplicate


@posix_only
@pytest.mark.parametrize("kind", ["pipe", "socket"])
def test_requests_in_pieces_and_answers_that_wait_to_be_read_arrive_whole(vault, kind):
    write(vault, "long.md", "Die Bäume sind grün. " * 500)
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "read", "arguments": {"ref": "long.md"}, "_meta": {"padding": "ü" * 50_000}}
    requests = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    requests += [{"id": n, "method": "tools/call", "params": call} for n in range(1, 21)]
    sent = "".join(
        json.dumps({"jsonrpc": "2.0", **request}, ensure_ascii=False) + "\r\n" for request in requests
    ).encode()
    # Node's child processes get sockets.
    pairs = [os.pipe() if kind == "pipe" else [end.detach() for end in socket.socketpair()] for _ in range(2)]
    (its_input, asking), (answers, its_output) = pairs
    with subprocess.Popen([*MEMTOOL, "--vault", vault.path, "serve"], stdin=its_input, stdout=its_output) as server:
        os.close(its_input)
        os.close(its_output)
        with open(asking, "wb") as outgoing, open(answers, "rb") as incoming:
            outgoing.write(b"not JSON \xff\n" + sent)
            outgoing.flush()
            answered = (answer for answer in map(json.loads, incoming) if answer["id"])
            texts = {reply["id"]: reply["result"]["content"][0]["text"] for reply in islice(answered, 20)}
    assert server.returncode == 0
    assert sorted(texts) == list(range(1, 21))
    assert {text.count("Bäume") for text in texts.values()} == {500}


def test_a_refused_question_does_not_colour_the_next_answer(vault, host):
    write(vault, "bike.md", "The bicycle got a new chain.")
    write(vault, "cat.md", "The vet vaccinated our cat.")
    with host.serving() as agent:
        agent.call("recall", question="bike repair")
        first = agent.data["hits"]
        (settings := Path(vault.path, "memtool.yaml")).write_text((sound := settings.read_text()) + "]\n")
        agent.call("recall", fails=True, question="kitten's injection")
        settings.write_text(sound)
        agent.call("recall", question="bike repair")
        assert agent.data["hits"] == first
        assert first[0]["path"] == "bike.md"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_host_that_would_show_only_the_data_gets_none(host, mode):
    from mcp.types import Implementation

    with host.serving(mode=mode, client_info=Implementation(name="claude-code", version="2")) as agent:
        assert agent.call("recall", question="my passport number").startswith("I don't have that.")
        assert agent.data is None


def test_the_choices_that_tools_list_are_those_that_the_features_take():
    from memtool.agents.tools import TOOLS
    from memtool.memories.proposals import FOR_AGENTS
    from memtool.mnestome.commands import REASONS

    tools = {tool.name: tool.parameters for tool in TOOLS}
    assert tools["propose"]["kind"]["enum"] == [*FOR_AGENTS, "lesson", "entry", "verdicts", "executor", "reading"]
    assert tools["want"]["reason"]["enum"] == list(REASONS)
