"""Private fails closed. All text is invented."""

import shutil

import pytest
from hosts import Host
from machines import clone, settle
from support import git, paths, read, write

from memtool import Reader, Vault
from memtool.privacy import guard

RULES = "format: 1\nmodel: none\nrules:\n  - {folder: Diary, private: true}\n  - {tag: health, private: true}\n"
SECRET = "The wombat year was the worst of my life.\n"
TEMPLATE = "# Meeting\n\n## Agenda\n- [ ] Review the last notes\n- [ ] Agree on the next steps\n\n## Topic\n"


def served(vault, project=None):
    """All that an agent can get."""
    with Vault(vault.path, reader=Reader("helper", project)) as agent:
        found = [agent.show(each.path).content for each in agent.manifest().items]
        return str([*found, agent.recall("wombat year").hits, agent.wake().text])


def move(vault, old, new):
    (vault.path / new).parent.mkdir(exist_ok=True)
    (vault.path / old).rename(vault.path / new)


@pytest.fixture
def diary(vault):
    write(vault, "memtool.yaml", RULES)
    write(vault, "Diary/w.md", SECRET)
    write(vault, "plans.md", "The fence needs painting.\n")
    vault.snapshot("start")
    return vault


def test_tags_in_any_script_and_any_place(vault):
    tags = ["स्वास्थ्य", "สุขภาพ", "🔒", "santé", "健康", "health", "mental state"]
    write(vault, "memtool.yaml", f"format: 1\nrules: [{', '.join(f'{{tag: {t}, private: true}}' for t in tags)}]\n")
    exact = ["#स्वास्थ्य", "#สุขภาพ", "#🔒", "#sante\u0301", "(#health)", "[#health]", "| a |#health|", "#健康，今天"]
    near = [
        *(
            "#🔒\ufe0f",
            "#sante",
            "今天#健康很好",
            "＃health",
            '"#health"',
            "x,#health",
            "#health-notes",
            "#[[mental state]]",
        ),
        *("\ntags:: work, [[health]]", "\n- ```\n  code\n  ```\n#health", "\n```\nnever closed\n#health"),
    ]
    public = ["#healthy", "[see](#health)", "[[#health]]", "`#health`", "example.org/a#health", "\n```\n#health\n```"]
    for name, texts in {"exact": exact, "near": near, "public": public}.items():
        for n, text in enumerate(texts):
            write(vault, f"{name}{n}.md", f"Note {name} number {n} {text}\n")
    write(vault, "near-toml.md", '+++\ntags = ["a", "health"]\n+++\nText.\n')
    assert sorted(paths(Vault(vault.path, reader=Reader("helper")).list())) == [f"public{n}.md" for n in range(6)]
    assert vault.show("exact0.md").tags == ["स्वास्थ्य"]
    reported = {each.path for each in vault.check().problems if "seems to have the private tag" in each.message}
    assert reported == {*(f"near{n}.md" for n in range(len(near))), "near-toml.md"}


def test_a_near_miss_of_the_marker_counts_and_is_reported(vault):
    near = [
        *("private:: true\n", "- a block\n  private:: yes\n", "+++\nprivate = true\n+++\n", "private: true\n---\n"),
        *("---\nprivat: true\n---\n", "---\npriavte: yes\n---\n", "---\nprivate：true\n---\n", "—\nprivate: true\n—\n"),
        *("---\nvisibility: private\n---\n", "---\nis_private: true\n---\n", "<!-- private: true -->\n", "#private\n"),
        *("Seen [private:: true] today.\n", "**Private:** yes\n", "---\nmeta:\n  private: true\n---\n"),
    ]
    public = [
        "private:: false\n",
        "Private: the beach, and the road to it.\n",
        '```json\n"private": true\n```\n',
        "pirate: true\n",
    ]
    for name, texts in {"near": near, "public": public}.items():
        for n, text in enumerate(texts):
            write(vault, f"{name}{n}.md", f"{text}Note {name} number {n}.\n")
    assert sorted(paths(Vault(vault.path, reader=Reader("helper")).list())) == [f"public{n}.md" for n in range(4)]
    reported = {each.path for each in vault.check().problems if "no agent sees" in each.message}
    assert reported == {f"near{n}.md" for n in range(len(near))}


@pytest.mark.parametrize("typed", ["Dairy", "diarys", "~/notes/Diary", "Diary/**"])
def test_a_near_miss_of_a_folder_counts_and_is_reported(vault, typed):
    write(vault, "memtool.yaml", f'format: 1\nmodel: none\nrules: [{{folder: "{typed}", private: true}}]\n')
    write(vault, "Diary/w.md", SECRET)
    assert "wombat" not in served(vault) and "it may mean Diary" in " ".join(vault.status().missing)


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
def test_private_text_stays_hidden_here_and_in_any_clone_until_it_is_released(diary, route, tmp_path):
    ROUTES[route](diary)
    # With plain git, so that only history can tell the clone.
    git(diary, "add", "-A")
    git(diary, "commit", "-qm", "By hand", "--allow-empty")
    git(tmp_path, "clone", "-q", diary.path, "other")
    with Vault(tmp_path / "other") as other:
        assert "wombat" not in (served(diary) + served(other)).lower()
        ((path, origin),) = other.status().withheld.items()
        assert origin == "Diary/w.md" and path in " ".join(diary.status().missing)
        diary.edit(path, header={"private": "false"})
        git(other, "pull", "-q")
        assert "wombat" in served(diary).lower() and "wombat" in served(other).lower()
    diary.undo()
    assert "wombat" not in served(diary).lower()


def test_a_renamed_folder_is_hidden_before_any_commit_and_so_is_what_is_written_there(diary, memtool):
    write(diary, "Diary/facts.md", "---\nmood: low\nsleep: 4\n---\n")
    agent = Vault(diary.path, reader=Reader("helper"))
    assert paths(agent.recall("fence wombat", limit=9)) == ["plans.md"]
    move(diary, "Diary", "Journal")
    write(diary, "Journal/w.md", "All of it reworded, about the wombat.\n")
    assert paths(agent.recall("fence wombat", limit=9)) == ["plans.md"]
    write(diary, "Journal/later/new.md", "A new page about the wombat.\n")
    assert paths(agent.list()) == ["plans.md"] and agent.list().missing[0].startswith("3 notes withheld")
    assert "Journal" not in str(agent.list()) and "Journal/w.md" in memtool("remember", "Lunch is at noon.")
    shutil.rmtree(diary.path / ".git/memtool/cache")
    assert "wombat" not in served(diary)
    (card,) = [each for each in diary.prune().proposals if each.kind == "release"]
    diary.accept(card.id)
    assert agent.list().total == 5 and diary.status().withheld == {}


def test_a_rule_for_the_new_name_ends_the_question(diary):
    move(diary, "Diary", "Journal")
    assert diary.status().withheld
    write(diary, "memtool.yaml", RULES.replace("Diary", "Journal"))
    assert diary.status().withheld == {} and "wombat" not in served(diary)


WAYS_BACK = {
    "rollback": lambda vault: vault.rollback("public", reason="a test"),
    "undo": lambda vault: vault.undo(vault.log().entries[0].id),
    "git revert": lambda vault: git(vault, "revert", "--no-edit", "HEAD"),
    "git reset": lambda vault: git(vault, "reset", "-q", "--hard", "HEAD~"),
}


@pytest.mark.parametrize("way", WAYS_BACK)
@pytest.mark.parametrize("by_rule", [False, True])
def test_going_back_does_not_make_a_note_public_again(vault, way, by_rule):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\n")
    write(vault, "Diary/w.md", f"---\nprivate: false\n---\n{SECRET}")
    vault.snapshot("public")
    write(vault, *(("memtool.yaml", RULES) if by_rule else ("Diary/w.md", f"---\nprivate: true\n---\n{SECRET}")))
    git(vault, "commit", "-qam", "Make it private")
    assert "wombat" not in served(vault)
    done = WAYS_BACK[way](vault)
    assert "wombat" not in served(vault) and (way.startswith("git") or "Withheld" in " ".join(done.missing))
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
def test_taking_a_marker_away_by_hand_releases_only_if_nothing_else_changes(vault, path, before, after, is_asked):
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


def test_a_template_does_not_hide_the_public_notes_made_from_it(diary):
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
    assert "wombat" in read(laptop, "Diary/therapy.md") and "wombat" not in read(laptop, "Work/sprint.md")
    for vault in (laptop, desktop):
        assert "wombat" not in served(vault) and "Sprint planning" in served(vault)


@pytest.mark.parametrize("original", ["ignored by git", "erased"])
def test_other_machines_are_told_of_what_history_does_not_show(laptop, remote, tmp_path, original):
    write(laptop, "memtool.yaml", RULES)
    write(laptop, ".gitignore", "" if original == "erased" else "Diary/\n")
    write(laptop, "Diary/w.md", SECRET)
    laptop.list()
    write(laptop, "copy.md", f"{SECRET}And one more line.\n")
    if original == "erased":
        laptop.erase("Diary/w.md", confirm=True)
    laptop.sync()
    with clone(remote, tmp_path / "other") as other:
        assert "wombat" not in served(laptop) + served(other) and list(other.status().withheld) == ["copy.md"]
    laptop.erase("copy.md", confirm=True)
    assert "Memtool-Withholds" not in git(laptop, "log")


def test_a_note_leaves_its_project_only_as_the_person_says(vault):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\nrules: [{folder: shop, project: shop}]\n")
    for name in ("till", "door"):
        write(vault, f"shop/{name}.md", f"The {name} is stuck.\n")
    vault.snapshot()
    move(vault, "shop/door.md", "door.md")
    assert "door is stuck" in served(vault, "blog")
    move(vault, "shop", "store")
    assert "till is stuck" not in served(vault, "blog")


def test_logs_stay_private_when_their_rule_is_rolled_back(vault, shop):
    vault.snapshot("start")
    write(vault, "memtool.yaml", "format: 1\nmodel: none\nrules: [{folder: sessions, private: true}]\n")
    host = Host(vault, shop)
    host.prompt(SECRET)
    vault.traces()
    vault.rollback("start", reason="a test")
    assert "wombat" not in served(vault, "shop")


def test_a_copy_for_the_library_keeps_the_restrictions_of_its_text(diary, memtool, tmp_path):
    write(diary, "Diary/new.md", "A wombat that memtool has not seen yet.\n")
    write(tmp_path, "marked.md", "---\nprivate: true\n---\nA wombat from outside.\n")
    write(tmp_path, "tagged.txt", "A wombat with a tag. #health\n")
    for file in ("Diary/new.md", tmp_path / "marked.md", tmp_path / "tagged.txt"):
        assert "so is this copy" in memtool("library", "add", file)
    assert "wombat" not in served(diary) and diary.status().withheld == {}


@pytest.mark.parametrize("folder", ["other", "other/Notes", "."])
def test_a_source_or_an_import_keeps_the_rules_of_the_vault_that_it_is_from(vault, tmp_path, folder):
    with Vault(Vault.init(tmp_path / "away/other").path) as other:
        write(other, "memtool.yaml", RULES.replace("Diary", "Notes/Diary"))
        write(other, "Notes/Diary/w.md", SECRET + "Paid 90 EUR for the wombat.\n")
        write(other, "Notes/tagged.md", "A wombat with a tag. #health\n")
        write(other, "Notes/open.md", "The fence needs painting.\n")
        other.ledger_new("wombat")
        write(other, "Notes/copy.md", SECRET)
        other.list()
    write(vault, "mine.md", "This vault has no rule for #health tags.\n")
    name = vault.add_source(tmp_path / "away" / folder, name="b")
    assert "wombat" not in served(vault) and "fence" in served(vault) and "no rule" in served(vault)
    write(other, "memtool.yaml", "format: 1\nrules: [")
    assert "fence" not in served(vault)
    vault.remove_source(name)
    write(other, "memtool.yaml", RULES.replace("Diary", "Notes/Diary"))
    with Vault(Vault.init(tmp_path / "third").path) as third:
        third.import_from(tmp_path / "away" / folder)
        assert "wombat" not in served(third) and "fence" in served(third)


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
