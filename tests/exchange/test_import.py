import json
import re
import subprocess
import sys
import zipfile

import exports
import pytest
from exports import WHEN, chatgpt, claude_transcript, lines
from hosts import repository
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import all_text
from support import TOKEN, git, posix_only, read, refused, tree, write
from toolbox import mnest

from memtool import MemtoolError, Reader, Vault
from memtool.charter.points import points_in
from memtool.store.documents import Document


@pytest.fixture
def origin(tmp_path):
    (tmp_path / "origin").mkdir()
    return tmp_path / "origin"


def skipped(done):
    return {skipped.why: skipped.count for skipped in done.skipped}


def claude_home(origin, *projects):
    for n, project in enumerate(projects):
        folder = f"projects/{re.sub('[^A-Za-z0-9]', '-', str(project))}"
        write(origin, f"{folder}/s{n}.jsonl", claude_transcript(f"s{n}", project, f"Fix the cart of {project.name}."))
        write(origin, f"{folder}/memory/MEMORY.md", "# Index\n- [Tests](tests.md) - how\n")
        header = f"---\nname: Tests\nmetadata:\n  type: feedback\n  modified: {WHEN}\n---\n"
        write(origin, f"{folder}/memory/tests.md", f"{header}The tests of {project.name} need a database.\n")
    write(
        origin,
        "CLAUDE.md",
        "# Rules\n\nThese hold:\n- Use pnpm, not npm.\n- Never push to main.\n\n```\nmake all now\n```\n",
    )
    write(origin, "plugins/readme.md", "PLUGIN")
    return origin


EVENING = "2025-03-15T02:30:00Z"
"""In New York it is still the 14th."""
MADE_IN_THE_EVENING = {
    "mem0.json": lines({"results": [{"id": "1", "memory": "Keeps bees.", "created_at": EVENING}]}),
    "projects.json": lines({"name": "Bees", "docs": [{"filename": "a", "content": "Hive.", "created_at": EVENING}]}),
    "bees.md": f"---\nname: Bees\nmetadata:\n  modified: {EVENING}\n---\nKeeps bees.\n",
    "okf.md": f"---\ntype: fact\ntimestamp: {EVENING}\n---\nKeeps bees.\n",
    "dendron.md": "---\ncreated: 1742005800000\n---\nKeeps bees.\n",
    "a day.json": lines({"memory": "Keeps bees.", "created_at": "2025-03-14"}),
    "a day as midnight.md": "---\ncreated: 2025-03-14T00:00:00.000Z\n---\nKeeps bees.\n",
    "no zone.json": lines({"memory": "Keeps bees.", "created_at": "2025-03-14T02:30:00"}),
    "its own date.md": "---\ndate: 2025-03-14\nmodified: 2025-05-02T02:30:00Z\n---\nKeeps bees.\n",
}


@posix_only
@pytest.mark.parametrize("name", MADE_IN_THE_EVENING)
def test_a_memory_gets_the_local_day_and_is_the_same_in_another_zone(rough, memtool, origin, name):
    file = write(origin, name, MADE_IN_THE_EVENING[name])
    memtool("import", file, env={"TZ": "EST5"})
    memtool("import", file, env={"TZ": "JST-9"})
    assert [str(memory.date) for memory in rough.list().memories] == ["2025-03-14"]


def test_claude_code_whole_and_back_again(vault, origin, shop):
    claude_home(origin, shop)
    before, head = tree(vault.path), git(vault, "rev-parse", "HEAD")
    tried = vault.import_from(origin, dry_run=True)
    assert (tree(vault.path), git(vault, "rev-parse", "HEAD")) == (before, head)
    done = vault.import_from(origin)
    for outcome in (tried, done):
        assert (outcome.memories, outcome.sessions, outcome.turns, outcome.uses, outcome.proposals) == (2, 1, 5, 1, 2)
    assert skipped(done)["a record of an unknown type"] == 1
    assert not re.search("RESULT|REMINDER|SUBAGENT|SUMMARY|THOUGHT|PLUGIN|/clear", all_text(vault))
    (log,) = vault.sessions().sessions
    assert (log.project, log.agent, str(log.last.date())) == ("shop", "claude-code", "2025-03-14")
    hit = Vault(vault.path, reader=Reader("codex", "shop")).recall("What do the tests need?").hits[0]
    assert (hit.source, str(hit.date), hit.project) == ("read", "2025-03-14", "shop")
    assert "claude-code" in hit.from_
    assert mnest(vault, "Edit", "pytest").uses == 1
    (checklist,) = vault.inbox().proposals
    assert [item.text for item in checklist.items] == [
        "These hold: Use pnpm, not npm.",
        "These hold: Never push to main.",
    ]
    assert "pnpm" not in read(vault, "charter.md")
    again = vault.import_from(origin)
    assert again.commit is None
    assert skipped(again)["it is in the vault already"] == 3
    undone = vault.undo()
    assert tree(vault.path) == before
    vault.undo(undone.operation)
    assert vault.sessions().total == 1


def test_capture_choices_are_respected(vault, memtool, origin, shop, tmp_path):
    clinic, gone = repository(tmp_path / "my-clinic"), tmp_path / "my-clinic" / "gone"
    memtool("project", clinic, "--use", "none")
    done = vault.import_from(claude_home(origin, shop, clinic, gone, tmp_path / "elsewhere"))
    assert skipped(done)["its project keeps no memory"] == 4
    assert "clinic" not in all_text(vault)
    assert {session.project for session in vault.sessions().sessions} == {"shop", "elsewhere"}


def test_what_was_logged_forgotten_or_erased_does_not_come_again(vault, host, origin, shop):
    host.prompt("Fix the cart test, please.")
    host.reply("It passes.")
    write(origin, "a.jsonl", claude_transcript(host.session, shop))
    for name in "bc":
        write(origin, f"{name}.md", f"A note that is called {name}.")
    assert skipped(vault.import_from(origin))["the hooks have logged that session"] == 1
    vault.forget("memories/imported/origin/b.md")
    vault.erase("memories/imported/origin/c.md", confirm=True)
    done = vault.import_from(origin)
    assert done.commit is None
    assert skipped(done).keys() >= {"you have forgotten it", "you have erased it"}


def test_codex(vault, origin, shop):
    assert vault.import_from(write(origin, "rollout-1.jsonl", exports.codex_rollout(shop))).formats == ["codex"]
    text = vault.show(vault.sessions().sessions[0].path).text
    assert text.count("List the branches.") == 1
    assert "shell: git branch (failed)" in text
    assert "SCAFFOLD" not in text


def test_a_sharded_chatgpt_zip_and_a_later_export(vault, origin, memtool):
    def export(*texts):
        with zipfile.ZipFile(origin / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "conversations-000.json", json.dumps([chatgpt("a", "My boiler is a Vesta 9.", "Noted.", *texts)])
            )
            archive.writestr("conversations-001.json", json.dumps([chatgpt("b", f"key {TOKEN} \ud83d\0")]))
            archive.writestr("picture.png", b"\0")
        return origin / "export.zip"

    said = memtool("import", export())
    assert "2 sessions with 3 turns" in said
    assert "picture.png" in said
    assert "redacted in 1" in said
    hit = vault.recall("Which boiler do I have?").hits[0]
    assert (hit.source, str(hit.date)) == ("heard", "2025-03-14")
    assert vault.import_from(export("It leaks.")).turns == 1
    assert all_text(vault).count("Vesta") == 1
    assert not re.search(f"ABANDONED|{TOKEN}", all_text(vault))


def test_turns_that_are_cut_are_counted(vault, origin):
    export = write(origin, "conversations.json", json.dumps([chatgpt("a", "Read this. " * 2000, "Done.")]))
    assert vault.import_from(export).missing == ["1 long turn kept only the first 20,000 characters."]
    assert vault.import_from(export).missing == []


def test_claude_ai(vault, origin):
    done = vault.import_from(exports.claude_ai(origin))
    assert (done.formats, done.memories, done.sessions) == (["claude-ai"], 3, 1)
    assert all(text in all_text(vault) for text in ("Moss", "Clay.", "Answer briefly.", "Keeps bees."))


ENTITY = {"type": "entity", "name": "Acme", "entityType": "firm", "observations": ["Makes kettles"]}
RELATION = {"type": "relation", "from": "Acme", "to": "Bern", "relationType": "based_in"}
OKF = f"type: Fact\ngenerated: {{by: 'human:me', at: '{WHEN}'}}\nverified: {{by: 'process:x', at: '{WHEN}'}}"
STORES = {
    "mem0": {"a.json": json.dumps({"results": [{"id": "1", "memory": "Makes kettles", "created_at": WHEN}]})},
    "mcp-memory": {"memory.json": lines(RELATION, ENTITY)},
    "basic-memory": {"a.md": "---\ntype: note\npermalink: a\ncreated: 2025-03-14\n---\n- [fact] Makes kettles\n"},
    "openclaw": {"memory/2025-03-14.md": "Makes kettles"},
    "okf": {"index.md": "# Index", "a.md": f"---\n{OKF}\n---\nMakes kettles"},
    "markdown": {
        "x: y/aux.md": "---\r\nsource: a book\r\ndate: 2025-03-14\r\n---\r\nMakes kettles\r\n".encode("utf-16")
    },
}


@pytest.mark.parametrize("name", STORES)
def test_other_stores(vault, origin, name):
    for path, content in STORES[name].items():
        write(origin, path, content)
    assert vault.import_from(origin).formats == [name]
    (found,) = vault.list().memories
    assert "Makes kettles" in vault.show(found.id).text
    assert found.from_.startswith(name)
    assert found.verified is None
    assert str(found.date) == ("None" if name == "mcp-memory" else "2025-03-14")
    assert vault.import_from(origin).commit is None
    assert vault.check().problems == []


def test_what_is_whole_in_a_truncated_file_is_taken(vault, origin, shop):
    write(origin, "conversations.json", json.dumps([chatgpt("a", "First."), chatgpt("b", "Second.")])[:-30])
    write(origin, "s.jsonl", claude_transcript("s", shop)[:-30])
    done = vault.import_from(origin)
    assert done.sessions == 2
    assert len([line for line in done.missing if "cut short" in line]) == 2


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [("../a.md", "x", "leads outside"), ("/a.md", "x", "leads outside"), ("a.json", " " * (20 << 20), "ratio")],
    ids=["above", "absolute", "ratio"],
)
def test_a_hostile_zip_does_no_harm(vault, origin, tmp_path, name, content, said):
    with zipfile.ZipFile(origin / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("good.md", "Good.")
        archive.writestr(name, content)
    before = tree(tmp_path)
    with refused("refused", said):
        vault.import_from(origin / "a.zip")
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content"), [("a.zip", "PK"), ("a.json", '[{"mapping": {'), ("a.json", "{}"), ("a.pdf", "x")]
)
def test_what_cannot_be_read_at_all_is_refused(vault, origin, name, content):
    with refused("refused", name, "Nothing was imported"):
        vault.import_from(write(origin, name, content))


KEYS = "mapping current_node parent message author role content parts chat_messages sender text type payload "
KEYS += "results memory name observations entityType from to docs memtool path header id timestamp cwd"
KEYS += " uuid sessionId created_at"
VALUES = st.recursive(
    st.sampled_from(
        [None, 1, 1e99, True, "", "user", "assistant", "human", "tool_use", "response_item", "a\0/../\ud800"]
    ),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
)
SIGNS = [
    "mapping",
    "chat_messages",
    "results",
    "entityType",
    "type message uuid",
    "type payload",
    "docs name",
    "memtool path text",
]


@settings(max_examples=150)
@given(st.sampled_from(SIGNS).flatmap(lambda keys: st.fixed_dictionaries(dict.fromkeys(keys.split(), VALUES))))
@pytest.mark.long
def test_no_shape_of_a_record_crashes(rough, origin, record):
    try:
        rough.import_from(write(origin, "a.json", json.dumps([record])), dry_run=True)
    except MemtoolError as error:
        assert error.code == "refused"


def test_an_export_cannot_write_anything_but_memories(vault, origin):
    paths = ("charter.md", ".git/hooks/pre-commit", "../out.md", "memtool.yaml", "proposals/a.md")
    records = ({"memtool": 1, "path": path, "text": path, "header": {"kind": "proposal"}} for path in paths)
    before = tree(vault.path)
    assert vault.import_from(write(origin, "a.jsonl", lines(*records))).memories == 5 == vault.list().total
    assert before.items() <= tree(vault.path).items()


@posix_only
def test_an_import_that_is_killed_halfway_is_finished_by_the_next_command(vault, origin):
    for n in range(4):
        write(origin, f"{n}.md", f"Note {n}.")
    script = "import os, sys, memtool\n"
    script += (
        "sys.addaudithook(lambda e, a: e == 'os.rename' and str(a[1]).endswith('2.md') and os.kill(os.getpid(), 9))\n"
    )
    subprocess.run(
        [sys.executable, "-c", script + "memtool.Vault(sys.argv[1]).import_from(sys.argv[2])", vault.path, origin]
    )
    assert len(list(vault.path.glob("memories/**/*.md"))) == 2
    assert vault.list().total == 4
    assert vault.log().entries[0].operation == "import"


@pytest.mark.parametrize("name", ["out.jsonl", "out"])
def test_export_then_import_keeps_text_and_provenance(vault, tmp_path, name):
    first = vault.remember(
        "A chain: 38.50 €\n\n---\nmore", source="read", from_="a: b.pdf", tags=["bike"], project="shop"
    )
    vault.remember("It wears fast.", cites=[first.id], source="inferred", title="no")
    write(vault, "log.md", "---\ncolour: {deep: [0042]}\n---\nBy hand.\n")
    write(vault, "plain.md", "No header.\r\n")
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: health, private: true}]\n")
    write(vault, "health/a.md", "A diagnosis.")
    assert "1 private memory left out" in vault.export(tmp_path / f"public-{name}").missing[0]
    assert b"diagnosis" not in b"".join(data for path, data in tree(tmp_path).items() if path.startswith("public-"))
    vault.export(tmp_path / name, private=True)
    other = Vault(Vault.init(tmp_path / "other").path)
    other.import_from(tmp_path / name)
    for memory in vault.list().memories:
        ours, theirs = (
            {**vars(v.show(memory.path)), "content": 0, "version": 0, "id": memory.id} for v in (vault, other)
        )
        assert ours == theirs
    assert other.show(first.id).content == vault.show(first.id).content
    assert "0042" in read(other, "log.md")
    assert vault.import_from(tmp_path / name).memories == 0
    for place in (tmp_path / name, vault.path / "out.jsonl"):
        with refused("refused"):
            vault.export(place)


def test_notes_that_are_only_properties_or_share_a_body_are_kept(vault, origin):
    for name, text in (
        ("a", "---\nrating: 5\nid: 1\n---\n"),
        ("b", "---\nid: 1\n---\n![[x]]"),
        ("c", "![[x]]"),
        ("d", ""),
    ):
        write(origin, f"{name}.md", text)
    done = vault.import_from(origin)
    assert (done.memories, skipped(done), vault.import_from(origin).memories) == (3, {"it is empty": 1}, 0)


@pytest.mark.parametrize("own", ["{rating: 5}", "{path: diary.md, header: {}}"])
def test_private_holds_beside_a_key_named_memtool(vault, origin, own):
    write(origin, "diary.md", f"---\nmemtool: {own}\nprivate: true\n---\nDear diary.\n")
    vault.import_from(origin)
    assert [(memory.private, memory.path[-8:]) for memory in vault.list().memories] == [(True, "diary.md")]


def test_what_was_forgotten_is_known_by_its_id_and_not_by_its_name(vault, origin):
    saved = vault.remember("The key is in the shed.")
    vault.export(origin / "all.jsonl")
    vault.import_from(write(origin, "work/notes/todo.md", "Ship it.").parent)
    vault.forget(saved.id), vault.forget("memories/imported/notes/todo.md")
    for again in (origin / "all.jsonl", write(origin, "copy/todo.md", "Ship it.").parent):
        (omitted,) = vault.import_from(again).skipped
        assert omitted.why == "you have forgotten it"
        assert omitted.examples
    assert vault.import_from(write(origin, "home/notes/todo.md", "Paint it.").parent).memories == 1


def test_one_stray_file_does_not_decide_the_format(vault, origin):
    write(origin, "projects/ml/train.jsonl", "{}\n")
    write(origin, "log.md", "Dear diary.")
    for name in ("one", "two"):
        write(origin, f"{name}.md", f"---\ntype: book\n---\nBook {name}.")
    done = vault.import_from(origin)
    assert (done.formats, done.memories) == (["markdown"], 3)


def test_broken_settings_of_the_origin_are_named_as_its_own(vault, origin):
    write(origin, "memtool.yaml", "format: [")
    write(origin, "note.md", "A note.")
    with refused("refused", "origin/memtool.yaml"):
        vault.import_from(origin)


def test_a_known_id_with_a_text_that_the_vault_never_had_is_a_second_note(rough, tmp_path):
    path = rough.remember("The red lock is 1234.", title="Red").path
    rough.export(tmp_path / "first.jsonl")
    rough.edit(path, replace=("1234", "4321"))
    write(rough, "memories/blue.md", read(rough, path).replace("red lock is 4321", "blue lock is 9876"))
    rough.export(tmp_path / "second.jsonl")
    assert rough.import_from(tmp_path / "first.jsonl").memories == 0
    assert rough.import_from(tmp_path / "second.jsonl").memories == 0
    for names, added in ((("first", "second", "first", "second"), [1, 2, 0, 0]), (("second", "second"), [2, 0])):
        other = Vault(Vault.init(tmp_path / f"{names[0]}-vault").path)
        assert [other.import_from(tmp_path / f"{name}.jsonl").memories for name in names] == added


def test_a_changed_note_follows_what_the_person_did_with_its_other_versions(vault, tmp_path):
    other, exports = Vault(Vault.init(tmp_path / "other").path), (tmp_path / f"{n}.jsonl" for n in range(9))

    def imported(origin, into):
        return into.import_from(origin.export(next(exports), private=True).path).memories

    first = vault.remember("The clinic is on Mondays.", title="Clinic")
    imported(vault, other)
    other.edit(first.id, append="Bring the card.")
    git(other, "mv", first.path, "moved.md")
    other.snapshot()
    assert [imported(vault, other), imported(other, vault), imported(vault, other)] == [0, 1, 0]
    other.edit(first.id, header={"private": True})
    vault.edit(first.id, replace=("Mondays", "Fridays"))
    assert imported(vault, other) == 1
    assert Vault(other.path, reader=Reader("helper")).list().total == 0
    other.erase(first.path, confirm=True)
    vault.edit(first.id, append="Room 4.")
    assert imported(vault, other) == 0


@pytest.mark.parametrize("marked", ["---\nprivate: true\n---\n{}", "{}\n#private\n"])
def test_a_copy_turns_private_once_its_original_has(vault, tmp_path, marked):
    for form in ("{}", marked):
        original = write(tmp_path, "notes/b.md", form.format("The biopsy was benign.\n"))
        remarks = vault.import_from(original.parent).missing
        remarks += vault.library_add(form.format("My year in hospital.\n"), title="Memoir").missing
    assert str(remarks).count("Made private") == 2
    assert Vault(vault.path, reader=Reader("helper")).manifest().items == []


def test_a_memory_of_mem0_has_the_day_of_its_last_update(vault, tmp_path):
    record = {"id": "1", "memory": "Banks with Newbank", "created_at": "2025-01-01T12:00:00Z"}
    records = [record | {"updated_at": "2026-03-01T12:00:00Z"}, record | {"memory": "Has a cat", "updated_at": None}]
    vault.import_from(write(tmp_path, "mem0.json", json.dumps({"results": records})))
    assert sorted(str(memory.date) for memory in vault.list().memories) == ["2025-01-01", "2026-03-01"]


def test_an_export_for_one_project_leaves_out_the_others(vault):
    for project in ("shop", "blog", ""):
        vault.remember(f"A note of {project or 'all'}.", project=project)
    records = Vault(vault.path, reader=Reader(project="shop")).export().records
    assert sorted(record["text"].strip() for record in records) == ["A note of all.", "A note of shop."]


def test_an_export_holds_no_conflict_markers(rough):
    write(rough, "trip.md", "<<<<<<< ours\nJune.\n=======\nJuly.\n>>>>>>> theirs\n")
    done = rough.export()
    assert done.records[0]["text"] == "June.\nJuly.\n"
    assert "both sides" in done.missing[-1]


@pytest.mark.parametrize(
    "form", ["# Rules\n\t- {}\n\t- {}", "Rules\n2. {}\n3. {}", "{}\n---\n\n{}", "- ```\n  x y\n```\n- {}\n- {}"]
)
def test_rules_are_told_apart_however_their_list_is_typed(form):
    rules = ["Always use tabs.", "Never push to main."]
    found = points_in(Document.parse("CLAUDE.md", form.format(*rules).encode()))
    assert [rule.words.rstrip(" -") for rule in found] == rules


def test_a_rollout_is_known_again_though_its_turns_have_shifted(vault, origin, shop):
    def said(second, text):
        payload = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
        return {"type": "response_item", "timestamp": f"2025-03-14T10:00:0{second}Z", "payload": payload}

    about = {"type": "session_meta", "payload": {"id": "one", "cwd": str(shop)}}
    vault.import_from(write(origin, "a.jsonl", lines(about, said(1, "Scaffold."), said(2, "One."), said(3, "Two."))))
    again = vault.import_from(write(origin, "a.jsonl", lines(about, said(2, "One."), said(3, "Two."), said(4, "New."))))
    assert again.turns == 1
