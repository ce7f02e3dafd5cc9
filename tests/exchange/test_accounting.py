"""Whatever is in an import's input is kept, or counted under Skipped. All inputs are invented."""

import hashlib
import io
import json
import random
from pathlib import PurePosixPath

import pytest
from exports import WHEN, chatgpt, lines
from machines import all_text
from support import write

from memtool import Reader, Vault
from memtool.exchange.formats import records_in
from memtool.exchange.origins import Member
from memtool.hosts.conversation import Skipped

TEXT = "<a place for text>"
CLAUDE = {"sessionId": "s", "uuid": "u", "timestamp": WHEN}
GEMINI = {"id": "1", "type": "user", "content": TEXT}
SAID = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["Hello.", TEXT]}}
INPUTS = {
    "chatgpt": [{"mapping": {"0": {"message": SAID}, "1": {"parent": "0", "message": {**SAID, "content": TEXT}}}}],
    "claude-ai": [{"chat_messages": [{"sender": "human", "text": TEXT}, {"sender": "assistant", "content": TEXT}]}],
    "claude-ai blocks": [{"chat_messages": [{"sender": "human", "text": TEXT, "content": [{"text": "Hi."}]}]}],
    "claude-ai project": [{"name": "n", "description": TEXT, "prompt_template": TEXT, "docs": [{"content": TEXT}]}],
    "claude-ai memory": [{"conversations_memory": TEXT, "project_memories": {"p": TEXT}, "work_memory": TEXT}],
    "mem0": [{"results": [{"id": "1", "memory": TEXT, "metadata": {"why": TEXT}}]}],
    "mcp-memory": [
        {"name": "a", "entityType": "t", "observations": ["One.", TEXT], "notes": TEXT},
        {"name": "b", "entityType": "t", "observations": TEXT},
        {"from": "a", "to": "b", "relationType": TEXT, "since": TEXT},
    ],
    "memtool": [{"memtool": 1, "path": "a.md", "text": TEXT, "header": {"k": TEXT}}],
    "claude-code": [
        {"type": "user", "message": {"content": TEXT}, **CLAUDE},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": TEXT}, TEXT]}, **CLAUDE},
    ],
    "codex": [{"type": "response_item", "payload": {"type": "message", "role": "user", "content": [TEXT]}}],
    "gemini-cli": [{"sessionId": "s", "projectHash": "h"}, GEMINI],
    "gemini-cli whole": [{"sessionId": "s", "projectHash": "h", "messages": [GEMINI]}],
    "opencode": [{"info": {}, "messages": [{"info": {"role": "user"}, "parts": [{"type": "text", "text": TEXT}]}]}],
}
SHAPES = [
    lambda word: word,
    lambda word: [word],
    lambda word: {"text": word, "timestamp": WHEN},
    lambda word: {"content": word},
    lambda word: {"unheard_of": word},
    lambda word: [{"type": "text", "text": word}],
    lambda word: [{"type": "thinking", "thinking": word}],
    lambda word: [{"type": "hologram", "data": word}],
    lambda word: [[word]],
]


def places(value, path=()):
    """Each place for text, and the end of each list."""
    if value == TEXT:
        yield path
    elif isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))
        if isinstance(value, list):
            yield (*path, len(value))


def filled(records, path, value):
    top = inner = json.loads(json.dumps(records))
    for key in path[:-1]:
        inner = inner[key]
    inner.append(value) if path[-1] == len(inner) and isinstance(inner, list) else inner.__setitem__(path[-1], value)
    return top


def read_all(records):
    data = lines(*records).encode()
    found = list(records_in([Member(PurePosixPath("x.jsonl"), len(data), lambda: io.BytesIO(data))], "x", int))
    return repr([item for item in found if not isinstance(item, Skipped)]), sum(isinstance(e, Skipped) for e in found)


@pytest.mark.parametrize("name", INPUTS)
def test_a_word_in_any_shape_is_kept_or_counted(name):
    chance, (kept, skipped) = random.Random(name), read_all(INPUTS[name])
    assert TEXT in kept
    for path in places(INPUTS[name]):
        for shape in SHAPES:
            word = f"w{chance.getrandbits(48):x}"
            now_kept, now_skipped = read_all(filled(INPUTS[name], path, shape(word)))
            assert word in now_kept or now_skipped > skipped, (path, shape(word))


def test_every_file_of_a_folder_is_kept_or_counted(vault, tmp_path):
    names = ["a.md", "sub/b.md", ".hidden.md", ".obsidian/app.json", "c.pdf", "d.json", "logseq/bak/a/old.md"]
    for name in names:
        write(tmp_path, f"from/{name}", "{}" if name.endswith("json") else f"This is {name}.")
    done = vault.import_from(tmp_path / "from")
    assert done.memories == 2
    assert sum(skipped.count for skipped in done.skipped) == len(names) - 2


def test_two_arrays_in_one_file_are_both_read(vault, tmp_path):
    joined = "".join(json.dumps([chatgpt(name, f"About {name}.")]) for name in "ab")
    assert vault.import_from(write(tmp_path, "conversations.json", joined)).sessions == 2


def test_what_chatgpt_saved_is_kept_and_its_markers_go(vault, tmp_path):
    answer = (
        'It is in \ue200entity\ue202["city","Port Ansel",0]\ue201. \ue200cite\ue202turn0search3\ue201 Go【4†a.pdf】.'
    )
    chat = chatgpt("a", "I keep bees.", "Keeps bees.", "Where is it?", answer)
    chat["mapping"]["a2"]["message"]["recipient"] = "bio"
    chat["mapping"]["other"]["message"]["metadata"] = {
        "user_context_message_data": {"about_model_message": "Be brief."}
    }
    vault.import_from(write(tmp_path, "conversations.json", json.dumps([chat])))
    assert sorted(vault.show(memory.path).text.strip() for memory in vault.list().memories) == [
        "Be brief.",
        "Keeps bees.",
    ]
    assert "It is in Port Ansel. Go." in all_text(vault)


def gemini_session(tmp_path, digest, *calls):
    said = [
        {**GEMINI, "content": "Rename the cart."},
        {"id": "2", "type": "gemini", "content": "Done.", "toolCalls": calls},
    ]
    return write(tmp_path, "session-1.json", json.dumps({"sessionId": "s", "projectHash": digest, "messages": said}))


def test_a_gemini_session_finds_its_project_by_a_path_in_it(vault, tmp_path, shop):
    call = {"id": "c", "name": "read_file", "args": {"absolute_path": str(shop / "src/cart.py")}}
    vault.import_from(gemini_session(tmp_path, hashlib.sha256(str(shop).encode()).hexdigest(), call))
    assert [session.project for session in vault.sessions().sessions] == ["shop"]


def test_what_gemini_saved_is_kept(vault, tmp_path):
    call = {"id": "c", "name": "save_memory", "args": {"fact": "Keeps bees."}, "status": "success"}
    vault.import_from(gemini_session(tmp_path, "abc", call))
    assert [vault.show(memory.path).text.strip() for memory in vault.list().memories] == ["Keeps bees."]


@pytest.mark.parametrize(
    "record",
    [
        {"name": "Biopsy", "entityType": "t", "observations": ["It is benign."], "private": True},
        {"name": "Biopsy", "entityType": "t", "observations": [{"text": "It is benign.", "by": "me", "private": True}]},
        {"results": [{"id": "1", "memory": "The biopsy is benign.", "metadata": {"visibility": "private"}}]},
    ],
)
def test_a_record_that_was_private_stays_so(vault, tmp_path, record):
    vault.import_from(write(tmp_path, "memory.jsonl", json.dumps(record)))
    assert vault.recall("benign").hits
    assert not Vault(vault.path, reader=Reader("codex")).recall("benign").hits


def test_one_that_names_no_project_reaches_no_other_and_may_be_kept_out(vault, memtool, tmp_path, shop):
    assert vault.import_from(gemini_session(tmp_path, "abc")).turns == 2
    assert vault.recall("cart").hits
    assert not Vault(vault.path, reader=Reader("codex", "shop")).recall("cart").hits
    vault.undo()
    memtool("project", shop, "--use", "none")
    assert "keep out" in vault.import_from(gemini_session(tmp_path, "abc")).skipped[0].why
