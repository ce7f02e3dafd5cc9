"""The merge cases, by their numbers in docs/sync.md."""

import os
import shutil

import pytest
from hosts import Host
from machines import TRIP, all_text, clone, settle
from support import git, posix_only, read, refused, write
from toolbox import mnest, some_uses, use

from memtool import Reader, Vault


def change(vault, path, old, new):
    assert old in read(vault, path)
    write(vault, path, read(vault, path).replace(old, new))


def the_conflict(vault):
    (found,) = [proposal for proposal in vault.inbox().proposals if proposal.kind == "conflict"]
    assert found.problem is None
    return found


def test_1_different_files_and_different_parts_merge(laptop, desktop):
    change(laptop, "trip.md", "Monday", "Tuesday")
    change(desktop, "trip.md", "is booked", "is paid")
    laptop.remember("The boiler was serviced.")
    write(desktop, "books.md", "Read more.")
    done = settle(laptop, desktop)
    assert read(laptop, "trip.md") == TRIP.replace("Monday", "Tuesday").replace("is booked", "is paid")
    assert done.conflicts == []
    assert laptop.list().total == 3


def test_1_what_both_add_at_one_place_is_kept(laptop, desktop):
    write(laptop, "trip.md", TRIP + "\n## Later\n\nSend cards.\n")
    write(desktop, "trip.md", TRIP + "Pack the tent.\n")
    assert settle(laptop, desktop).conflicts == []
    assert read(laptop, "trip.md") == TRIP + "Pack the tent.\n\n## Later\n\nSend cards.\n"


def test_2_headers_merge_key_by_key(laptop, desktop):
    change(laptop, "trip.md", "[travel]\n", "[travel, may]\nverified: 2026-06-01\nprivate: true\n")
    change(desktop, "trip.md", "[travel]\n", "[travel, alps]\nverified: 2026-06-02\ndue: 2026-07-01\n")
    assert settle(laptop, desktop).conflicts == []
    shown = laptop.show("trip0001")
    assert (set(shown.tags), shown.private, str(shown.verified), str(shown.due)) == (
        {"travel", "may", "alps"},
        True,
        "2026-06-02",
        "2026-07-01",
    )


@pytest.mark.parametrize(
    "form", ["rules:\n  - folder: {}\n    private: true\n", "rules: [{{folder: {}, private: true}}]\n"]
)
def test_2_no_rule_of_either_machine_is_lost(laptop, desktop, form):
    for vault, folder in ((laptop, "health"), (desktop, "money")):
        write(vault, f"{folder}/a.md", "A private matter.")
        write(vault, "memtool.yaml", "format: 1  # mine\n" + form.format(folder))
    assert settle(laptop, desktop).conflicts == []
    assert [memory.path for memory in Vault(laptop.path, reader=Reader("agent")).list().memories] == ["trip.md"]
    assert "# mine" in read(laptop, "memtool.yaml")


@pytest.mark.parametrize(("swap", "day"), [(False, "Tuesday"), (True, "Friday")])
def test_3_the_same_line_keeps_both_and_asks(laptop, desktop, swap, day):
    change(laptop, "trip.md", "Monday", "Tuesday")
    change(laptop, "trip.md", "maps", "charts")
    change(desktop, "trip.md", "Monday", "Friday")
    assert settle(laptop, desktop).conflicts == ["trip.md"]
    said = " ".join(hit.text for hit in laptop.recall("When do we leave?").hits)
    assert "Tuesday" in said
    assert "Friday" in said
    assert "<<<<" not in all_text(laptop)
    laptop.accept(the_conflict(laptop).id, swap=swap)
    settle(laptop, desktop)
    assert read(desktop, "trip.md") == TRIP.replace("Monday", day).replace("maps", "charts")
    assert desktop.list().total == 1
    assert desktop.inbox().proposals == []


@pytest.mark.parametrize("swap", [False, True])
def test_3_combining_shows_both_versions_and_recall_labels_the_copy(laptop, desktop, swap):
    write(laptop, "today.md", "# Today\r\n\r\nFed the cat.\r\n")
    write(desktop, "today.md", "---\nmood: fine\n---\n# Today\n\nFixed the gate.\n")
    settle(laptop, desktop)
    copy, shown = the_conflict(laptop).refs[1], []
    hit = laptop.recall("Who fed the cat?").hits[0]
    assert (hit.path, hit.conflict_of) == (copy, "today.md")
    assert "conflict copy" in hit.origin
    laptop.accept(the_conflict(laptop).id, swap=swap, editor=lambda place: shown.append(place.read_text()))
    assert f"only in {copy}" in shown[0].partition("Fixed the gate.")[2].partition("Fed the cat.")[0]
    assert read(laptop, "today.md") == "---\nmood: fine\n---\n# Today\n\nFixed the gate.\nFed the cat.\n"
    assert not (laptop.path / copy).exists()


def test_3_a_copy_of_a_private_note_is_private(laptop, desktop):
    change(laptop, "trip.md", "Monday", "Tuesday")
    change(desktop, "trip.md", "---\nWe leave on Monday", "private: true\n---\nWe leave on Friday")
    settle(laptop, desktop)
    assert Vault(laptop.path, reader=Reader("agent")).list().total == 0
    assert laptop.list().total == 2


def test_3_files_that_are_not_text(laptop, desktop):
    write(laptop, "map.png", b"\0one")
    write(desktop, "map.png", b"\0two")
    settle(laptop, desktop)
    assert {(laptop.path / path).read_bytes() for path in the_conflict(laptop).refs} == {b"\0one", b"\0two"}


@pytest.mark.parametrize("first", [0, 1])
def test_4_an_edit_against_a_forget(laptop, desktop, first):
    laptop.forget("trip0001")
    laptop.remember("We leave on Sunday.")
    change(desktop, "trip.md", "Monday", "Friday")
    settle(*((laptop, desktop) if first else (desktop, laptop)))
    assert "Friday" in read(laptop, "trip.md")
    laptop.accept(the_conflict(laptop).id)
    assert not (laptop.path / "trip.md").exists()


@pytest.mark.parametrize("first", [0, 1])
def test_5_an_edit_follows_a_rename(laptop, desktop, first):
    (laptop.path / "trip.md").rename(laptop.path / "alps.md")
    change(desktop, "trip.md", "Monday", "Friday")
    settle(*((laptop, desktop) if first else (desktop, laptop)))
    assert "Friday" in read(laptop, "alps.md")
    assert laptop.list().total == 1
    laptop.accept(the_conflict(laptop).id)
    assert laptop.show("trip0001").path == "trip.md"


def test_5_a_rename_onto_the_name_of_our_new_file(laptop, desktop):
    (laptop.path / "trip.md").rename(laptop.path / "alps.md")
    change(desktop, "trip.md", "Monday", "Friday")
    write(desktop, "alps.md", "Another note.")
    settle(laptop, desktop)
    assert "Friday" in read(laptop, "alps.md")
    assert "Another note." in all_text(laptop)


def test_6_two_new_files_of_one_name(laptop, desktop):
    saved = [vault.remember(text, title="Log") for vault, text in ((laptop, "It rained."), (desktop, "It snowed."))]
    for vault, names in ((laptop, ("Ideas.md", "box")), (desktop, ("ideas.md", "box/a.md"))):
        for name in names:
            write(vault, name, f"This is {name}.")
    assert settle(laptop, desktop).conflicts == []
    assert "rained" in laptop.show(saved[0].id).text
    assert "snowed" in laptop.show(saved[1].id).text
    assert all(f"This is {name}." in all_text(laptop) for name in ("Ideas.md", "ideas.md", "box", "box/a.md"))
    assert laptop.check().problems == []


@pytest.mark.long
def test_7_each_machine_keeps_its_rules_until_the_charter_is_decided(laptop, desktop):
    write(laptop, "charter.md", "- Indent with two spaces.\n")
    settle(laptop, desktop)
    change(laptop, "charter.md", "two spaces", "tabs")
    change(desktop, "charter.md", "two spaces", "four spaces")
    settle(laptop, desktop)
    for vault, own, other in ((laptop, "tabs", "four spaces"), (desktop, "four spaces", "tabs")):
        text = vault.wake().text
        assert own in text
        assert other not in text
        assert "conflict is not decided" in text
    desktop.reject(the_conflict(desktop).id)
    settle(desktop, laptop)
    assert "four spaces" in laptop.wake().text
    assert "conflict is not" not in laptop.wake().text


@pytest.mark.long
def test_8_logs_uses_corrections_and_bookmarks_count_once(laptop, desktop, shop):
    laptop.correct("You cited a paper that you had not opened.")
    text = laptop.library_add("\n\n".join(f"Chapter {n}. " + "More words. " * 250 for n in range(3)), title="Book")
    settle(laptop, desktop)
    for n, vault in enumerate((laptop, desktop), 1):
        host = Host(vault, shop)
        host.prompt(f"Session number {n}")
        vault.record([use("a", "b")] * n)
        vault.correct(f"You cited a paper that you had not opened, case {n}.")
        vault.performing()
        vault.library_read(text.id, passage=n)
    settle(laptop, desktop)
    assert [all_text(laptop).count(f"> Session number {n}") for n in (1, 2)] == [1, 1]
    assert mnest(laptop, "a", "b").uses == 3
    assert len(list(laptop.path.glob("library/bookmarks/*"))) == 2
    register = laptop.register()
    assert ([mode.count for mode in register.modes], register.performing.count) == ([3], 2)
    assert laptop.inbox().proposals == []


@pytest.mark.long
def test_8_a_copied_folder_shares_its_machine_id_and_loses_nothing(laptop, shop, tmp_path):
    host = Host(laptop, shop)
    host.prompt("Before the copy")
    laptop.record([use("a", "b")])
    laptop.sync()
    copy = Vault(shutil.copytree(laptop.path, tmp_path / "copy"))
    for n, vault in enumerate((laptop, copy), 1):
        host.vault = vault
        host.prompt(f"Turn on side {n}")
        vault.record([use("a", "b", context=f"side {n}")] * n)
    settle(laptop, copy)
    assert mnest(copy, "a", "b").uses == 4
    assert all(f"Turn on side {n}" in host.log().text for n in (1, 2))


@pytest.mark.long
def test_9_ledgers_converge_and_keep_both_machines_decisions(laptop, desktop):
    for text in ("Bought a bike chain for 30 EUR.", "Bought a bike bell for 10 EUR."):
        laptop.remember(text, tags=["bike"])
    path = laptop.ledger_new("bike", tags=["bike"]).path
    settle(laptop, desktop)
    laptop.remember("Bought a bike lock for 25 EUR.", tags=["bike"])
    laptop.consolidate()
    write(desktop, path, "".join(line for line in read(desktop, path).splitlines(True) if "bike bell" not in line))
    desktop.remember("Bought a bike pump for 7 EUR.", tags=["bike"])
    assert settle(laptop, desktop).conflicts == []
    assert laptop.ledger("bike").totals == {"EUR": 62}
    assert "62 EUR" in read(laptop, path)
    assert [vault.consolidate().commit for vault in (laptop, desktop)] == [None, None]
    laptop.ledger_revoke("bike")
    desktop.remember("Bought a bike saddle for 50 EUR.", tags=["bike"])
    desktop.consolidate()
    settle(laptop, desktop)
    assert desktop.recall("How much did I spend on the bike?").ledgers == []


def test_9_an_amount_that_only_a_conflict_copy_has_waits_for_the_checklist(laptop, desktop):
    write(laptop, "2026-06-01.md", "- tea 2 EUR\n- lunch 12 EUR\n\n#food\n")
    write(desktop, "2026-06-01.md", "- tea 2 EUR\n- dinner 30 EUR\n\n#food\n")
    settle(laptop, desktop)
    ledger = laptop.ledger_new("food", tags=["food"])
    (waiting,) = ledger.doubtful
    assert "another machine" in waiting.why
    laptop.ledger_check("food", {waiting.key: "count"})
    assert laptop.ledger("food").totals == {"EUR": 44}


def test_9_one_topic_declared_on_both(laptop, desktop):
    for vault, text in ((laptop, "Bought a bike chain for 30 EUR."), (desktop, "Bought a bike bell for 10 EUR.")):
        vault.remember(text, tags=["bike"])
        vault.ledger_new("bike", tags=["bike"])
    assert settle(laptop, desktop).conflicts == []
    assert "40 EUR" in read(laptop, "ledgers/bike.md")


def test_9_two_corrections_of_one_row_leave_it_for_the_person(laptop, desktop):
    laptop.remember("Bike bell 9 EUR.")
    (key,) = (row.key for row in laptop.ledger_new("bike").doubtful)
    settle(laptop, desktop)
    laptop.ledger_check("bike", {key: "10"})
    desktop.ledger_check("bike", {key: "11"})
    assert settle(laptop, desktop).conflicts == []
    assert [row.why for row in laptop.ledger("bike").doubtful] == ["two of your decisions on it differ"]
    assert all(f"| {value} EUR | Spending |" in read(desktop, "ledgers/bike.md") for value in (10, 11))
    laptop.ledger_check("bike", {key: "11"})
    settle(laptop, desktop)
    assert desktop.ledger("bike").headline == "11 EUR spending"


def test_9_verdicts_of_both_machines_hold_and_the_persons_beat_a_models(laptop, desktop):
    laptop.remember("- chain 30 EUR\n- bell 10 EUR\n- lock 25 EUR")
    laptop.ledger_new("bike")
    settle(laptop, desktop)
    keys = {line.text.split()[0]: line.key for line in laptop.ledger_checklist("bike")}
    laptop.ledger_check("bike", {keys["chain"]: "count", keys["bell"]: "leave"})
    with Vault(desktop.path, reader=Reader("coder")) as agent:
        agent.propose("verdicts", ["bike"], "read", text=f"{keys['bell']} count\n{keys['lock']} count")
    assert settle(desktop, laptop).conflicts == []
    assert laptop.ledger("bike").totals == desktop.ledger("bike").totals == {"EUR": 55}
    assert [vault.consolidate().commit for vault in (laptop, desktop)] == [None, None]


@pytest.mark.long
def test_9_the_mnestome_converges_and_a_freeze_and_a_defuse_hold(laptop, desktop, monkeypatch):
    laptop.record(some_uses(90))
    laptop.fuse("Grep", "Edit", name="both")
    settle(laptop, desktop)
    change(desktop, "mnestome/traces.yaml", desktop.traces().of("Grep").name, "coding")
    for seed, vault in enumerate((laptop, desktop), 1):
        vault.record(some_uses(20, seed))
        vault.traces()
    laptop.defuse("both", reason="apart")
    monkeypatch.setenv("MEMTOOL_NOW", "2026-06-16T09:00:00+00:00")
    assert settle(laptop, desktop).conflicts == []
    head = git(laptop, "rev-parse", "HEAD")
    for vault in (laptop, desktop):
        assert (vault.traces().uses, vault.traces().of("Grep").name) == (130, "coding")
        assert mnest(vault, "Grep", "Edit").state == "active"
        assert git(vault, "rev-parse", "HEAD") == head
    laptop.freeze()
    desktop.remember("Meanwhile.")
    settle(laptop, desktop)
    with refused("refused", "frozen"):
        desktop.age()


def test_9_a_rejection_holds_everywhere(laptop, desktop, monkeypatch):
    for name in "ab":
        write(laptop, f"{name}.md", "The bins go out on Thursday evening.")
    settle(laptop, desktop)
    (offered,) = laptop.prune().proposals
    laptop.reject(offered.id)
    monkeypatch.setenv("MEMTOOL_NOW", "2026-06-20T09:00:00+00:00")
    assert len(desktop.prune().proposals) == 1
    settle(laptop, desktop)
    assert desktop.inbox().proposals == [] == desktop.prune().proposals


def test_12_separate_vaults_are_joined_on_request(laptop, remote, tmp_path):
    other = Vault(Vault.init(tmp_path / "other").path)
    for vault, rule in ((laptop, "Be brief."), (other, "Be kind.")):
        write(vault, "charter.md", read(vault, "charter.md") + f"- {rule}\n")
        vault.remember(f"{rule} A note.")
    git(other, "branch", "-m", "master")
    laptop.sync()
    with refused("refused", "unrelated", "--join"):
        other.sync(remote)
    assert other.sync(join=True).conflicts == []
    settle(other, laptop)
    assert laptop.list().total == 3
    assert "Be kind." in laptop.wake().charter
    assert "Be brief." in laptop.wake().charter


@posix_only
def test_links_modes_and_odd_names_arrive(laptop, desktop):
    os.symlink("trip.md", laptop.path / "link")
    write(laptop, ":odd *name\n.md", "Odd.")
    (laptop.path / "trip.md").chmod(0o755)
    change(desktop, "trip.md", "Monday", "Friday")
    settle(laptop, desktop)
    assert os.readlink(desktop.path / "link") == "trip.md"
    assert os.access(desktop.path / "trip.md", os.X_OK)
    (laptop.path / "link").unlink()
    settle(laptop, desktop)
    assert not (desktop.path / "link").is_symlink()


def test_an_undo_keeps_what_was_merged_since(laptop, desktop, remote, tmp_path):
    edited = laptop.edit("trip0001", replace=("Monday", "Tuesday"))
    change(desktop, "trip.md", "maps", "charts")
    settle(laptop, desktop)
    third = clone(remote, tmp_path / "third")
    third.undo(edited.operation)
    assert read(third, "trip.md") == TRIP.replace("maps", "charts")


@pytest.mark.parametrize("added", ["", "Take the train.\n"])
def test_5_two_renames_that_another_file_hides(laptop, desktop, added):
    write(laptop, "other.md", "Another note.\n")
    settle(laptop, desktop)
    for vault, name in ((laptop, "spring.md"), (desktop, "may.md")):
        (vault.path / "trip.md").rename(vault.path / name)
        (vault.path / "other.md").rename(vault.path / "trip.md")
    write(desktop, "may.md", TRIP + added)
    assert settle(laptop, desktop).conflicts == ["spring.md"] * bool(added)
    assert laptop.show("trip0001").path == "spring.md"
    assert added in all_text(laptop)
