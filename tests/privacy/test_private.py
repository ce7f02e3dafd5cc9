"""Private fails closed. A number is that of a case in `privacy/compare.py`. All text is invented."""

import shutil

import pytest
from diaries import RULES, SECRET, move, served
from hosts import Host
from machines import clone, settle
from support import git, paths, read, write

from memtool import Reader, Vault
from memtool.privacy import guard

TEMPLATE = "# Meeting\n\n## Agenda\n- [ ] Review the last notes\n- [ ] Agree on the next steps\n\n## Topic\n"


ROUTES = {
    "a renamed folder": lambda vault: move(vault, "Diary", "Journal"),
    "a move": lambda vault: move(vault, "Diary/w.md", "year.md"),
    "a copy": lambda vault: write(vault, "copy.md", f"Begun anew.\n{SECRET}"),
    "a pasted sentence": lambda vault: write(vault, "plans.md", f"Fences.\n\n> As I wrote: *{SECRET[:-2].upper()}*\n"),
    "a mistyped rule": lambda vault: write(vault, "memtool.yaml", RULES.replace("Diary", "Notebook")),
    "a remembered copy": lambda vault: vault.remember(f"{SECRET}And more."),
    "a shelved copy": lambda vault: vault.library_add(SECRET, title="A year"),
}


@pytest.mark.parametrize("route", ROUTES)
def test_1_private_text_stays_hidden_here_and_in_any_clone_until_it_is_released(diary, route, tmp_path):
    ROUTES[route](diary)
    # With plain git, so that only history can tell the clone.
    git(diary, "add", "-A")
    git(diary, "commit", "-qm", "By hand", "--allow-empty")
    git(tmp_path, "clone", "-q", diary.path, "other")
    with Vault(tmp_path / "other") as other:
        assert "wombat" not in (served(diary) + served(other)).lower()
        ((path, origin),) = other.status().withheld.items()
        assert origin == "Diary/w.md"
        assert path in " ".join(diary.status().missing)
        diary.edit(path, header={"private": "false"})
        git(other, "pull", "-q")
        assert "wombat" in served(diary).lower()
        assert "wombat" in served(other).lower()
    diary.undo()
    assert "wombat" not in served(diary).lower()


def test_3_a_renamed_folder_is_hidden_before_any_commit_and_so_is_what_is_written_there(diary, memtool):
    write(diary, "Diary/facts.md", "---\nmood: low\nsleep: 4\n---\n")
    agent = Vault(diary.path, reader=Reader("helper"))
    assert paths(agent.recall("fence wombat", limit=9)) == ["plans.md"]
    move(diary, "Diary", "Journal")
    write(diary, "Journal/w.md", "All of it reworded, about the wombat.\n")
    assert paths(agent.recall("fence wombat", limit=9)) == ["plans.md"]
    write(diary, "Journal/later/new.md", "A new page about the wombat.\n")
    assert paths(agent.list()) == ["plans.md"]
    assert agent.list().missing[0].startswith("3 notes withheld")
    assert "Journal" not in str(agent.list())
    assert "Journal/w.md" in memtool("remember", "Lunch is at noon.")
    shutil.rmtree(diary.path / ".git/memtool/cache")
    assert "wombat" not in served(diary)
    (card,) = [proposal for proposal in diary.prune().proposals if proposal.kind == "release"]
    diary.accept(card.id)
    assert agent.list().total == 5
    assert diary.status().withheld == {}


def test_1_a_renamed_folder_stays_hidden_though_its_old_name_is_used_again(diary):
    move(diary, "Diary", "Journal")
    diary.snapshot()
    write(diary, "Diary/x.md", "Written on the other laptop today.\n")
    diary.snapshot()
    write(diary, "Journal/new.md", "A new page about the wombat.\n")
    assert "wombat" not in served(diary)


def test_5_private_words_are_found_again_however_they_are_set(diary):
    long = "On Monday the wombat biopsy came back positive, and I have told nobody at work"
    task = "- [ ] Call the wombat clinic about the test result\n"
    write(diary, "Diary/w.md", f"{long}.\n\n{task}")
    diary.snapshot()
    copies = {"link.md": f'"{long}" [[w]]', "task.md": task, "time.md": f"- 09:30 {long}."}
    copies["wrapped.md"] = "Fences.\n\n> " + long.replace(" back ", "\n> back ")
    for path, text in copies.items():
        write(diary, path, text + "\n")
    assert list(diary.status().withheld) == list(copies)
    assert "wombat" not in served(diary)
    write(diary, "link.md", "")
    assert "wrapped.md (line 3)" in " ".join(diary.status().missing)


def test_6_a_note_that_is_made_private_takes_its_copies_and_its_name_with_it(vault):
    note = vault.remember(SECRET, title="Wombat").path
    write(vault, "copy.md", SECRET)
    vault.library_add(SECRET, title="A year")
    vault.remember("Health needs care.", source="read", from_=note)
    again = vault.remember(SECRET, private=True)
    assert again.duplicate
    assert "private now" in again.missing[0]
    with Vault(vault.path, reader=Reader("helper")) as agent:
        (hit,) = agent.recall("health needs care", limit=9).hits
    assert hit.from_ == "another note"
    assert "worst" not in served(vault)


def test_saving_a_public_text_as_private_hides_it_whatever_its_date(vault):
    vault.remember(SECRET, date="2026-01-01")
    vault.remember(SECRET, date="2026-02-01", private=True)
    assert "worst" not in served(vault)


def test_a_private_note_in_two_encodings_still_guards_its_sentences(rough):
    write(rough, "mixed.md", f"---\nprivate: true\n---\nKöln\n\n{SECRET}\n".encode() + "Café\n".encode("cp1252"))
    rough.snapshot("saved")
    write(rough, "copy.md", SECRET)
    assert "worst" not in served(rough)


def test_a_private_notes_name_is_hidden_in_a_full_path_too(vault):
    write(vault, "wombat-year.md", f"---\nprivate: true\n---\n{SECRET}")
    write(vault, "seen.md", f"Read {vault.path.as_posix()}/wombat-year.md and ~/{vault.path.name}/wombat-year.md.\n")
    with Vault(vault.path, reader=Reader("helper")) as agent:
        assert agent.show("seen.md").text.count("[redacted: a private note]") == 2


def test_a_rule_for_the_new_name_ends_the_question(diary):
    move(diary, "Diary", "Journal")
    assert diary.status().withheld
    write(diary, "memtool.yaml", RULES.replace("Diary", "Journal"))
    assert diary.status().withheld == {}
    assert "wombat" not in served(diary)


WAYS_BACK = {
    "rollback": lambda vault: vault.rollback("public", reason="a test"),
    "undo": lambda vault: vault.undo(vault.log().entries[0].id),
    "git revert": lambda vault: git(vault, "revert", "--no-edit", "HEAD"),
    "git reset": lambda vault: git(vault, "reset", "-q", "--hard", "HEAD~"),
}


@pytest.mark.parametrize("way", WAYS_BACK)
@pytest.mark.parametrize("by_rule", [False, True])
def test_1_going_back_does_not_make_a_note_public_again(vault, way, by_rule):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\n")
    write(vault, "Diary/w.md", f"---\nprivate: false\n---\n{SECRET}")
    vault.snapshot("public")
    write(vault, *(("memtool.yaml", RULES) if by_rule else ("Diary/w.md", f"---\nprivate: true\n---\n{SECRET}")))
    git(vault, "commit", "-qam", "Make it private")
    assert "wombat" not in served(vault)
    done = WAYS_BACK[way](vault)
    assert "wombat" not in served(vault)
    assert way.startswith("git") or "Withheld" in " ".join(done.missing)
    vault.edit("Diary/w.md", header={"private": False})
    assert "wombat" in served(vault)


@pytest.mark.parametrize(
    ("path", "before", "after", "is_asked"),
    [
        ("n.md", f"---\nprivate: true\n---\n{SECRET}", SECRET, True),
        ("n.md", f"---\nprivate: true\n---\n{SECRET}", f"---\nprivate: false\n---\n{SECRET}More.\n", True),
        ("n.md", f"{SECRET}#health\n", SECRET, True),
        ("n.md", f"private:: true\n{SECRET}", SECRET, True),
        ("n.md", f"{SECRET}#health\n", f"{SECRET}#helth\n", False),
        ("n.md", f"{SECRET}Saw the doctor. #health\n", SECRET, False),
        ("memtool.yaml", RULES.replace("Diary", "n.md"), "format: 1\nmodel: none\n", True),
    ],
)
def test_9_taking_a_marker_away_by_hand_releases_only_if_nothing_else_changes(vault, path, before, after, is_asked):
    write(vault, "memtool.yaml", RULES)
    write(vault, "n.md", SECRET)
    write(vault, path, before)
    vault.snapshot()
    write(vault, path, after)
    assert ("wombat" in served(vault)) == is_asked
    write(vault, "n.md", read(vault, "n.md") + "Typed before the next commit.\n")
    assert ("wombat" in served(vault)) == is_asked
    vault.snapshot()
    assert ("wombat" in served(vault)) == is_asked


def test_10_a_release_by_hand_is_said_and_holds_while_the_person_types_on(vault, memtool):
    write(vault, "n.md", f"---\nprivate: true\n---\n{SECRET}")
    vault.snapshot()
    write(vault, "n.md", SECRET)
    assert "wombat" in served(vault)
    write(vault, "n.md", f"{SECRET}And one more line of text.\n")
    assert "No longer private, so agents can read it: n.md" in memtool("remember", "Lunch is at noon.")
    assert "wombat" in served(vault)


@pytest.mark.parametrize("command", [("stash",), ("checkout", ".")])
@pytest.mark.parametrize("by_rule", [False, True])
def test_1_git_releases_nothing_by_taking_an_uncommitted_marker_away(vault, command, by_rule):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\n")
    write(vault, "Diary/w.md", SECRET)
    vault.snapshot()
    write(vault, *(("memtool.yaml", RULES) if by_rule else ("Diary/w.md", f"---\nprivate: true\n---\n{SECRET}")))
    assert "wombat" not in served(vault)
    git(vault, *command)
    assert "wombat" not in served(vault)
    assert list(vault.status().withheld) == ["Diary/w.md"]


def test_5_properties_headings_and_links_are_no_private_text(diary):
    form = "---\nupdated: 2026-12-20\n---\n## Action items for later\n- [[The Long Walk Home Again]]\n"
    write(diary, "Diary/w.md", form + SECRET)
    diary.snapshot()
    write(diary, "plans.md", f"{form}The fence needs painting.\n")
    assert "fence" in served(diary)


def test_5_a_template_does_not_hide_the_public_notes_made_from_it(diary):
    prompt = "What went well at this meeting?\n"
    write(diary, "Diary/therapy.md", f"{TEMPLATE}Therapy again, with the wombat.\n")
    diary.snapshot()
    write(diary, "Work/one.md", f"{TEMPLATE}{prompt}Sprint planning.\n")
    diary.snapshot()
    write(diary, "Diary/therapy.md", f"{TEMPLATE}{prompt}Therapy again.\n- [ ] Book the blood test\n")
    diary.snapshot()
    write(diary, "Work/two.md", f"{TEMPLATE}{prompt}Budget review.\n")
    write(diary, "Work/tasks.md", "- [x] Book the blood test\n")
    assert list(diary.status().withheld) == ["Work/tasks.md"]
    write(diary, "Work/tasks.md", "- [x] Book the room\n")
    assert diary.status().withheld == {}


def test_a_merge_neither_moves_nor_releases_what_the_other_machine_wrote(laptop, desktop):
    write(laptop, "memtool.yaml", RULES)
    write(laptop, "Diary/therapy.md", f"{TEMPLATE}Therapy.\n")
    write(laptop, "own.md", "---\nprivate: true\n---\nOnly a shopping list.\n")
    settle(laptop, desktop)
    (laptop.path / "Diary/therapy.md").unlink()
    write(laptop, "Work/sprint.md", f"{TEMPLATE}Sprint planning.\n")
    laptop.edit("own.md", header={"private": None})
    for path in ("Diary/therapy.md", "own.md"):
        desktop.edit(path, append=f"The wombat came up in {path[:3]} today.")
    assert "own.md" in " ".join(settle(laptop, desktop).missing)
    assert "wombat" in read(laptop, "Diary/therapy.md")
    assert "wombat" not in read(laptop, "Work/sprint.md")
    for vault in (laptop, desktop):
        assert "wombat" not in served(vault)
        assert "Sprint planning" in served(vault)


@pytest.mark.parametrize("marker_first", [False, True])
def test_4_what_one_machine_makes_private_is_so_whatever_the_other_did_meanwhile(laptop, desktop, marker_first):
    write(laptop, "memtool.yaml", RULES)
    write(laptop, "Old/w.md", SECRET)
    write(laptop, "quit.md", "I mean to leave the wombat firm in spring.\n")
    write(laptop, "due.md", "The wombat biopsy is due.\n")
    settle(laptop, desktop)
    write(laptop, "memtool.yaml", RULES + "  - {folder: Old, private: true}\n")
    laptop.edit("quit.md", header={"private": True})
    write(laptop, "due.md", "The wombat biopsy is due. #health\n")
    move(desktop, "Old", "New")
    write(desktop, "quit 2.md", read(desktop, "quit.md"))
    write(desktop, "due.md", "The wombat biopsy is due on Monday.\n")
    settle(*((laptop, desktop) if marker_first else (desktop, laptop)))
    assert "wombat" not in served(laptop) + served(desktop)


@pytest.mark.parametrize("original", ["ignored by git", "erased"])
def test_8_other_machines_are_told_of_what_history_does_not_show(laptop, remote, tmp_path, original):
    write(laptop, "memtool.yaml", RULES)
    write(laptop, ".gitignore", "" if original == "erased" else "Diary/\n")
    write(laptop, "Diary/w.md", SECRET)
    laptop.list()
    write(laptop, "copy.md", f"{SECRET}And one more line.\n")
    if original == "erased":
        laptop.erase("Diary/w.md", confirm=True)
    laptop.sync()
    with clone(remote, tmp_path / "other") as other:
        assert "wombat" not in served(laptop) + served(other)
        assert list(other.status().withheld) == ["copy.md"]
    laptop.erase("copy.md", confirm=True)
    assert "Memtool-Withholds" not in git(laptop, "log")


def test_1_a_note_leaves_its_project_only_as_the_person_says(vault):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\nrules: [{folder: shop, project: shop}]\n")
    for name in ("till", "door"):
        write(vault, f"shop/{name}.md", f"The {name} is stuck.\n")
    vault.snapshot()
    move(vault, "shop/door.md", "door.md")
    assert "door is stuck" in served(vault, "blog")
    move(vault, "shop", "store")
    assert "till is stuck" not in served(vault, "blog")


def test_1_logs_stay_private_when_their_rule_is_rolled_back(vault, shop):
    vault.snapshot("start")
    write(vault, "memtool.yaml", "format: 1\nmodel: none\nrules: [{folder: sessions, private: true}]\n")
    host = Host(vault, shop)
    host.prompt(SECRET)
    vault.traces()
    vault.rollback("start", reason="a test")
    assert "wombat" not in served(vault, "shop")


def test_nothing_is_served_until_history_has_been_read(diary, monkeypatch):
    move(diary, "Diary", "Journal")
    diary.snapshot()
    diary.close()
    for place in diary.path.glob(".git/memtool/privacy-*"):
        place.write_bytes(b"damaged" * 999)
    monkeypatch.setattr(guard, "_BATCH", 1)
    catalog = diary._index.catalog(deadline=1e-9)
    assert "could not be worked out in time" in " ".join(catalog.missing(Reader("helper")))
    assert paths(Vault(diary.path, reader=Reader("helper")).list()) == ["plans.md"]


@pytest.mark.parametrize("first", ["erases", "takes it in"])
@pytest.mark.long
def test_5_private_words_stay_hidden_when_a_replay_moves_them(laptop, desktop, first):
    """After an erase the commit in which they were private is made again, in the folder's new name."""
    write(laptop, "memtool.yaml", RULES)
    write(laptop, "Diary/w.md", "An old entry about the garden shed.\n")
    settle(laptop, desktop)
    write(desktop, "Diary/w.md", "An old entry about the garden shed.\n#health\n")
    desktop.snapshot()
    write(desktop, "Diary/w.md", SECRET)
    laptop.erase("trip.md", confirm=True)
    (laptop.path / "Diary").rename(laptop.path / "Journal")
    for vault in (laptop, desktop, laptop) if first == "erases" else (desktop, laptop, desktop):
        vault.sync(publish_erase=True)
        assert "worst" not in served(vault)
    assert "worst" in read(laptop, "Journal/w.md")


def test_a_new_rule_holds_at_once_for_an_agent_that_is_already_running(vault):
    write(vault, "Diary/w.md", SECRET)
    write(vault, "plans.md", "The fence needs painting this year.\n")
    with Vault(vault.path, reader=Reader("helper")) as agent:
        assert "wombat" in agent.recall("wombat year").hits[0].text
        assert "Diary/w.md" in agent.wake().text
        write(vault, "memtool.yaml", RULES)
        assert "wombat" not in str([agent.recall("worst year").hits, agent.manifest().items, agent.wake().text])
