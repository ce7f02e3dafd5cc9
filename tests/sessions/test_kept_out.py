"""What the person keeps out of a log stays out, and what is logged stays where it was said. All data is invented."""

import json

import pytest
from exports import chatgpt, claude_transcript
from hosts import Host, repository
from hypothesis import given
from hypothesis import strategies as st
from logged import turns_in
from machines import all_objects
from support import read, write

from memtool import Reader, Vault
from memtool.sessions.private_words import without_spans

PROMPT = "Fill in the form. <private>I live at Quillmoor 4711.</private> Use capitals."


def all_bytes(vault):
    return (
        b"".join(place.read_bytes() for place in vault.path.rglob("*") if place.is_file()) + all_objects(vault).encode()
    )


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private>x</private> b <private>y</private> c", "a [private] b [private] c"),
        ("a <PRIVATE>\nx\n</Private> b", "a [private] b"),
        ("a <private>x <private>y</private> z</private> b", "a [private] b"),
        ("a <private>x, and no end", "a [private]"),
        ("a `<private>x</private>` b", "a `[private]` b"),
        ("the `<private>` tag, and <privateer>", "the `<private>` tag, and <privateer>"),
    ],
)
def test_private_spans(text, kept):
    assert without_spans(text) == kept


@given(*[st.text("ab <>/`\n", max_size=12)] * 3)
def test_nothing_between_the_tags_stays(before, inside, after):
    assert "zebra" not in without_spans(f"{before}<private>zebra{inside}zebra</private>{after}")


@pytest.mark.long
def test_private_words_reach_no_file_even_when_the_agent_repeats_them(host, rough):
    host.prompt(PROMPT)
    host.send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "fill QUILLMOOR 4711"}, error="No.")
    host.reply("The form now says Quillmoor 4711.")
    assert host.about_to("Bash", command=f"echo Quillmoor >> {rough.path}/charter.md")[0] == "deny"
    with host.serving() as agent:
        agent.call("handoff", text="The form for Quillmoor is done.")
        agent.call("remember", text="See QuillmoorForm.", source="read", tags=["quillmoor"], **{"from": "quillmoor_1"})
    assert b"quillmoor" not in all_bytes(rough).lower()
    host.end()
    assert turns_in(rough) == [
        ("person", "Fill in the form. [private] Use capitals."),
        ("tool", "Bash: fill [private] [private] (failed)"),
        ("claude-code", "The form now says [private] [private]."),
    ]
    assert b"quillmoor" not in all_bytes(rough).lower()


@pytest.mark.long
@pytest.mark.parametrize("capture", ["on", "handoffs", "pause"])
def test_private_words_stay_out_whatever_is_logged_and_whichever_session_spoke_last(host, rough, memtool, capture):
    memtool("capture", capture)
    host.prompt(PROMPT)
    host.another().prompt("Something else entirely.")
    with host.serving() as agent:
        agent.call("handoff", text="The form for Quillmoor is done.")
        agent.call("remember", text="The client lives at Quillmoor.", source="inferred", tags=["quillmoor"])
        assert "The client lives at" in agent.call("recall", question="Where does the client live?")
    assert b"The client lives at [private]." in all_bytes(rough)
    assert b"quillmoor" not in all_bytes(rough).lower()


@pytest.mark.long
def test_private_words_of_an_ended_session_or_another_project_blank_nothing(host, rough, home):
    host.another(home).prompt(PROMPT)
    host.prompt(PROMPT)
    host.end()
    with host.serving() as agent:
        agent.call("remember", text="Quillmoor is a village.", source="inferred", title="A")
    assert "Quillmoor is a village." in read(rough, "memories/a.md")


def test_a_span_in_the_persons_handoff_or_correction_is_left_out(vault, shop):
    vault.handoff(PROMPT, folder=shop)
    vault.correct(PROMPT)
    assert "[private] Use capitals." in vault.wake(folder=shop).text
    assert b"quillmoor" not in all_bytes(vault).lower()


def test_a_span_that_straddles_the_cut_of_a_long_turn_is_left_out(host, rough):
    host.prompt("Read. " * 3330 + f"<private>{'Quillmoor ' * 2000}</private>")
    host.end()
    assert b"Quillmoor" not in all_bytes(rough)


def test_an_import_leaves_out_private_words_and_the_title(vault, tmp_path):
    chat = chatgpt("a", PROMPT, "It says Quillmoor.") | {"title": "A home in the moor"}
    vault.import_from(write(tmp_path, "conversations.json", json.dumps([chat])))
    assert [text for _, text in turns_in(vault)] == ["Fill in the form. [private] Use capitals.", "It says [private]."]
    assert b"moor" not in all_bytes(vault)


def test_a_run_with_memtool_off_gets_nothing_and_leaves_nothing(host, rough, shop, tmp_path):
    off = {"MEMTOOL_OFF": "1"}
    assert host.start(env=off) == ""
    host.prompt("Fix the cart test, please.", off)
    assert host.raw(host.event("PreToolUse", tool_name="Edit", tool_input={"file_path": "x"}), off) == ""
    with host.serving(env=off) as agent:
        assert agent.tools() == []
        assert "off for this run" in agent.call("remember", fails=True, text="The cart is red.", source="inferred")
    imported = rough.import_from(write(tmp_path, "s.jsonl", claude_transcript(host.session, shop)))
    assert "off for that session" in str(imported.skipped)
    assert b"cart" not in all_bytes(rough)
    assert rough.import_from(write(tmp_path, "t.jsonl", claude_transcript("another", shop))).sessions == 1


def test_an_import_leaves_out_a_session_that_ran_during_a_pause(host, rough, memtool, shop, tmp_path):
    memtool("capture", "pause")
    host.prompt("Fix the cart test, please.")
    memtool("capture", "on")
    assert rough.import_from(write(tmp_path, "s.jsonl", claude_transcript(host.session, shop))).sessions == 0


def test_what_was_said_in_no_project_is_served_in_none(vault, home, shop, tmp_path):
    at_home = Host(vault, home)
    at_home.prompt("Draft a letter to my landlord about the mould.")
    at_home.end()
    vault.handoff("The letter about the mould is drafted.", folder=home)
    chat = chatgpt("a", "Is the mould in my bedroom harmful?", "Mould can be.")
    vault.import_from(write(tmp_path, "conversations.json", json.dumps([chat])))
    vault.remember("Mould grows behind the wardrobe.", title="General")

    def found_by(reader):
        with Vault(vault.path, reader=reader) as opened:
            return {hit.path for hit in opened.recall("mould").hits} | {item.path for item in opened.manifest().items}

    assert found_by(Reader("helper", "shop")) == {"memories/general.md"}
    assert len(found_by(Reader("helper"))) == 4
    assert len(found_by(Reader())) == 4
    assert "letter" not in vault.wake(folder=shop).text


@pytest.mark.long
def test_what_an_agent_saves_in_no_project_stays_there_unless_it_is_for_all(vault, home, shop):
    with Host(vault, home).serving() as agent:
        assert "all projects" not in agent.call("remember", text="The hearing is in May.", source="inferred", title="A")
        agent.call("remember", text="Tea is preferred.", source="inferred", title="B", everywhere=True)
        assert "in May" in agent.call("recall", question="When is the hearing?")
    with Host(vault, home, "claude-desktop").serving() as agent:
        agent.call("remember", text="Nuts are avoided.", source="inferred", title="C")
    assert sorted(vault.wake(folder=shop).manifest) == ["memories/b.md", "memories/c.md"]
    vault.promote("memories/a.md", rule="Always mention the hearing.")
    assert "(none)" not in read(vault, "charter.md")
    vault.edit("memories/a.md", header={"project": None})
    assert "memories/a.md" in vault.wake(folder=shop).manifest


@pytest.mark.long
@pytest.mark.parametrize(
    "line", ["grep -r mould {}/mnestome", "find {} -name '*.md' | xargs cat", "cat $(find {}/sessions -type f)"]
)
def test_other_sessions_prompts_are_not_read_unasked(host, rough, home, line):
    at_home = host.another(home)
    at_home.prompt("Draft a letter about the mould.")
    at_home.tool()
    at_home.end()
    assert host.about_to("Bash", command=line.format(rough.path))[0] == "ask"
    assert host.about_to("Bash", command=line.format("."))[0] == ""


@pytest.mark.long
def test_erasing_a_separated_project_names_what_stays_under_its_old_name(vault, host, memtool, shop):
    host.prompt("Fix the cart.")
    host.end()
    memtool("project", shop, "--name", "store", "--separate")
    vault.remember("The till is slow.", project="store")
    assert "old name: shop" in " ".join(vault.erase(project="store", confirm=True).missing)


def corrected(host):
    return "Zinnia" in host.another().prompt("Which month does the Zinnia contract name?")


@pytest.mark.long
@pytest.mark.parametrize("where", ["shop", "home"])
def test_a_correction_stays_where_it_was_given_until_it_is_widened(rough, memtool, shop, home, tmp_path, where):
    hosts = {name: Host(rough, folder) for name, folder in (("shop", shop), ("home", home))}
    hosts["blog"] = Host(rough, repository(tmp_path / "blog"))
    hosts[where].prompt("correction: the Zinnia contract names May as its month")
    assert [name for name, host in hosts.items() if corrected(host)] == [where]
    event = rough.register().modes[0].events[0].id
    memtool("register", "--widen", event)
    assert all(map(corrected, hosts.values()))
    memtool("register", "--widen", event, code=1)
    assert "every project already" in memtool.errors


@pytest.mark.long
def test_a_correction_that_names_no_project_has_that_of_its_log(host, rough, tmp_path):
    host.prompt("correction: the Zinnia contract names May as its month")
    host.end()
    path = rough.register().modes[0].path
    write(rough, path, read(rough, path).replace("- project: shop\n", ""))
    assert corrected(host)
    assert not corrected(host.another(repository(tmp_path / "blog")))


def test_a_lesson_is_kept_and_exported_as_its_card_shows_it(host, rough):
    words, wording = "i see my therapist on mondays so never deploy then", "Do not deploy on Mondays."
    host.prompt(words)
    with host.serving() as agent:
        agent.call("propose", kind="lesson", refs=[], text=words, value=wording, why="A standing rule.")
    rough.accept(agent.data["id"], form="memory")
    (memory,) = rough.list().memories
    assert rough.show(memory.path).text == wording
    # As release 0.2.0 kept it.
    write(rough, memory.path, f"{read(rough, memory.path)}\n> {words}\n")
    exported = rough.export()
    assert "therapist" not in str(exported.records)
    assert memory.path in exported.missing[0]


def test_a_project_without_memory_is_no_way_into_the_vault(host, rough, memtool, shop):
    write(rough, "charter.md", "- Never publish.\n  - deny command: `npm publish`\n")
    private = rough.remember("The zebra scan came back.", private=True).path
    memtool("project", shop, "--use", "none")
    assert "zebra" not in private
    assert host.about_to("Read", file_path=str(rough.path / private))[0] == "ask"
    assert host.about_to("Bash", command=f"rm -rf {rough.path}")[0] == "ask"
    assert host.about_to("Bash", command="npm publish")[0] == ""


def test_an_import_does_not_bring_back_an_erased_session(vault, host, shop, tmp_path):
    host.prompt("Fix the cart test, please.")
    vault.erase(project="shop", confirm=True)
    assert vault.import_from(write(tmp_path, "s.jsonl", claude_transcript(host.session, shop))).sessions == 0
