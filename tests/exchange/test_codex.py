"""What Codex keeps besides plain rollouts. All data is invented."""

import random
import zipfile

import pytest
from exports import WHEN, codex_rollout, lines
from hosts import Host
from logged import turns_in
from machines import all_text
from support import refused, write

from memtool import Reader, Vault
from memtool.exchange.origins import zstd
from memtool.hosts.known import HOSTS

THREAD = "0" * 8 + "-0000-4000-8000-" + "0" * 12
FIRST = f"sessions/2025/03/14/rollout-2025-03-14T10-00-00-{THREAD}.jsonl"
AFTER_A_REWIND = f"sessions/2025/03/14/rollout-2025-03-14T10-05-00-{THREAD}_{THREAD}.jsonl"


@pytest.fixture
def codex_home(home):
    return home / ".codex"


def meta(**more):
    return {"type": "session_meta", "payload": {"id": THREAD, "cwd": "/srv/shop", **more}}


def prompt(text, ordinal=1):
    message = {"type": "message", "role": "user", "content": text}
    return {"timestamp": WHEN, "type": "response_item", "ordinal": ordinal, "payload": message}


def compressed(folder, name, text):
    place = write(folder, f"{name}.zst", "")
    place.write_bytes(zstd.compress(text.encode()))
    return place


@pytest.mark.parametrize("given", ["file", "folder", "zip"])
def test_a_compressed_rollout_is_the_same_session_as_the_plain_one(vault, codex_home, tmp_path, given):
    packed = compressed(codex_home, FIRST, codex_rollout("/srv/shop"))
    with zipfile.ZipFile(tmp_path / "codex.zip", "w") as archive:
        archive.write(packed, f"{FIRST}.zst")
    done = vault.import_from({"file": packed, "folder": codex_home, "zip": tmp_path / "codex.zip"}[given])
    assert (done.sessions, done.turns, done.missing) == (1, 3, [])
    assert vault.import_from(write(tmp_path, FIRST, codex_rollout("/srv/shop"))).sessions == 0


def test_a_rewind_reaches_into_a_compressed_file(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First."), prompt("Never mind.", 2)))
    write(codex_home, AFTER_A_REWIND, lines(meta(history_base={"end_ordinal_exclusive": 2}), prompt("Last.", 3)))
    vault.import_from(codex_home)
    assert [text for _, text in turns_in(vault)] == ["First.", "Last."]


def test_the_plain_rollout_goes_before_its_compressed_copy(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First.")))
    write(codex_home, FIRST, lines(meta(), prompt("First."), prompt("Last.", 2)))
    assert "a compressed copy" in str(vault.import_from(codex_home).skipped)
    assert [text for _, text in turns_in(vault)] == ["First.", "Last."]


def test_of_a_compressed_rollout_that_is_cut_short_the_whole_records_are_taken(vault, codex_home):
    filler = {"type": "event_msg", "payload": {"noise": random.Random(0).randbytes(300_000).hex()}}
    packed = compressed(codex_home, FIRST, lines(meta(), prompt("First."), filler, prompt("Last.", 2)))
    packed.write_bytes(packed.read_bytes()[:-1000])
    (missing,) = vault.import_from(codex_home).missing
    assert f"{FIRST}.zst: its compressed data is damaged or cut short" in missing
    assert [text for _, text in turns_in(vault)] == ["First."]


def test_a_file_that_only_seems_compressed_is_named(vault, codex_home):
    write(codex_home, f"{FIRST}.zst", lines(meta(), prompt("First.")))
    with refused("refused", "jsonl.zst: its compressed data is damaged"):
        vault.import_from(codex_home)


def test_unpacking_stops_at_an_absurd_size(vault, codex_home):
    compressed(codex_home, FIRST, lines(meta(), prompt("First.")) + (" " * 2**20 + "\n") * 20 + lines(prompt("Last.")))
    assert "over 200 times its size" in vault.import_from(codex_home).missing[0]
    assert [text for _, text in turns_in(vault)] == ["First."]


def test_each_past_session_counts_once_in_whatever_form(codex_home):
    others = ["sessions/2025/01/01/rollout-a.jsonl.zst", "archived_sessions/rollout-b.jsonl.zst"]
    for name in (FIRST, f"{FIRST}.zst", AFTER_A_REWIND, *others, "sessions/rollout-c.jsonl.zst.tmp", "history.jsonl"):
        write(codex_home, name, "")
    assert HOSTS["codex"].past_sessions() == 3


def task_group(title, folders, knowledge, thread="another"):
    cited = "".join(
        f"- rollout_summaries/a.md (cwd={folder}, rollout_path=/a.jsonl, updated_at={WHEN}, thread_id={thread})\n"
        for folder in folders
    )
    top = f"# Task Group: {title}\n\napplies_to: cwd=this family of checkouts; reuse_rule=any time\n\n"
    return f"{top}## Task 1\n\n{cited}\n## Reusable knowledge\n\n- {knowledge}\n\n```sh\n# no group\n```\n\n"


def session_summary(folder, text, thread=THREAD):
    return f"thread_id: {thread}\nupdated_at: {WHEN}\nrollout_path: /a.jsonl\ncwd: {folder}\n\n# {text}\n\nIt worked.\n"


@pytest.fixture
def memories(codex_home):
    groups = [
        task_group("till", ["/srv/shop"], "The till rounds down."),
        task_group("forms", ["/srv/clinic", "/srv/shop"], "Forms need two signatures."),
        "# Task Group: beds\n\napplies_to: cwd=\\\\?\\C:\\work\\clinic; reuse_rule=here\n\nThere are nine beds.\n",
    ]
    profile = "v1\n\n## User Profile\n\nLikes short answers.\n\n## What's in Memory\n\n- clinic: INDEXED\n"
    write(codex_home, "memories/MEMORY.md", "".join(groups))
    write(codex_home, "memories/memory_summary.md", profile)
    write(codex_home, "memories/rollout_summaries/2025-01-01-a.md", session_summary("/srv/shop", "Counted the crates"))
    for name in ("raw_memories.md", "phase2_workspace_diff.md", "extensions/ad_hoc/instructions.md"):
        write(codex_home, f"memories/{name}", "WORKING FILE")
    return codex_home / "memories"


def titles_for(vault, project):
    return {memory.title for memory in Vault(vault.path, reader=Reader("codex", project)).list().memories}


@pytest.mark.parametrize("given", ["home", "folder", "copy"])
def test_each_of_codexs_memories_goes_to_its_project(vault, memories, tmp_path, given):
    origin = memories.rename(tmp_path / "copy") if given == "copy" else memories.parent if given == "home" else memories
    assert vault.import_from(origin).formats == ["codex"]
    assert titles_for(vault, "garden") == set()
    assert titles_for(vault, "clinic") == {"Task Group: forms", "Task Group: beds"}
    assert titles_for(vault, "shop") == {"Task Group: forms", "Task Group: till", "Counted the crates"}
    dated = {memory.title for memory in vault.list(date="2025-03-14").memories}
    assert dated == {"Task Group: forms", "Task Group: till", "Counted the crates"}
    assert "INDEXED" not in all_text(vault)
    assert "WORKING FILE" not in all_text(vault)
    assert vault.import_from(origin).memories == 0


def test_codexs_profile_comes_only_when_it_is_named(vault, memories):
    assert "name that file" in str(vault.import_from(memories).skipped)
    assert "short answers" not in all_text(vault)
    vault.import_from(memories / "memory_summary.md")
    assert titles_for(vault, "garden") == {"user-profile"}
    assert "INDEXED" not in all_text(vault)


def test_one_file_of_codexs_memories_is_known_by_its_place(vault, memories):
    assert vault.import_from(memories / "MEMORY.md").memories == 3


def test_codexs_memories_of_a_project_that_is_kept_out_stay_out(vault, memtool, codex_home, shop):
    memtool("project", shop, "--use", "none")
    groups = task_group("both", ["/srv/garden", shop], "KEPT OUT") + task_group("beds", ["/srv/garden"], "Dig.")
    write(codex_home, "memories/MEMORY.md", groups)
    write(codex_home, "memories/rollout_summaries/a.md", session_summary(shop, "KEPT OUT"))
    assert vault.import_from(codex_home).memories == 1
    assert "KEPT OUT" not in all_text(vault)


def test_the_summary_of_a_session_outside_any_project_stays_outside(vault, codex_home, home):
    write(codex_home, "memories/rollout_summaries/a.md", session_summary(home, "Wrote to the doctor"))
    vault.import_from(codex_home)
    assert (titles_for(vault, None), titles_for(vault, "shop")) == ({"Wrote to the doctor"}, set())


def test_each_part_of_a_private_file_is_private(vault, codex_home):
    write(codex_home, "memories/MEMORY.md", "---\nprivate: true\n---\n" + task_group("till", ["/srv/shop"], "Round."))
    assert vault.import_from(codex_home).memories == 1
    assert titles_for(vault, "shop") == set()


@pytest.mark.parametrize("how", ["off", "private words", "erased"])
def test_codexs_memories_of_a_session_that_is_kept_out_stay_out(vault, codex_home, shop, how):
    if how == "off":
        host = Host(vault, shop, "codex")
        host.session = THREAD
        host.prompt("Hello.", env={"MEMTOOL_OFF": "1"})
    elif how == "private words":
        write(codex_home, FIRST, lines(meta(), prompt("Book it. <private>It is for the divorce.</private>")))
    else:
        vault.import_from(write(codex_home, FIRST, lines(meta(), prompt("Book it for the divorce."))))
        vault.erase(vault.sessions().sessions[0].path, confirm=True)
    write(codex_home, "memories/MEMORY.md", task_group("booking", ["/srv/shop"], "RETOLD", THREAD))
    write(codex_home, "memories/rollout_summaries/a.md", session_summary("/srv/shop", "RETOLD"))
    write(codex_home, "memories/rollout_summaries/b.md", session_summary("/srv/shop", "Counted", "another"))
    assert vault.import_from(codex_home).memories == 1
    assert "RETOLD" not in all_text(vault)


@pytest.mark.parametrize("given", ["memories", "memories/MEMORY.md"])
def test_private_words_stay_out_when_only_the_memories_are_named(vault, codex_home, given):
    compressed(codex_home, FIRST, lines(meta(), prompt("Book it. <private>It is for the divorce.</private>")))
    groups = task_group("booking", ["/srv/shop"], "RETOLD", THREAD) + task_group("till", ["/srv/shop"], "Round.")
    write(codex_home, "memories/MEMORY.md", groups)
    done = vault.import_from(codex_home / given)
    assert (done.memories, done.sessions) == (1, 0)
    assert "RETOLD" not in all_text(vault)
