"""Merge case 11: an erase reaches every machine, and no sync brings it back."""

import os
import subprocess

import pytest
from erasures import day
from hosts import Host
from machines import all_objects, all_text, clone, settle
from releases import unpack
from support import MEMTOOL, git, read, refused, write

from memtool import Vault

pytestmark = pytest.mark.long

WORDS = "The zebra clinic charged me 120 EUR for the visit."


@pytest.fixture
def secret(laptop, desktop):
    saved = laptop.remember(WORDS)
    laptop.remember("A later note.")
    settle(laptop, desktop)
    return saved


def require_gone(remote, *vaults):
    git(remote, "gc", "-q", "--prune=now")
    for repository in (remote, *vaults):
        assert "zebra" not in all_objects(repository)
    for vault in vaults:
        assert not [place for place in vault.path.rglob("*") if place.is_file() and b"zebra" in place.read_bytes()]


def test_publishing_is_explicit_and_keeps_everyones_other_work(laptop, desktop, remote, secret, tmp_path):
    third = clone(remote, tmp_path / "third")
    third.remember("Pushed before the erase was published.")
    third.sync()
    unpushed = desktop.remember("Not pushed yet.")
    desktop.ledger_new("clinic")
    assert "zebra" in read(desktop, "ledgers/clinic.md")
    laptop.erase(secret.id, confirm=True)
    tip = git(remote, "rev-parse", "main")
    with refused("refused", "--publish-erase"):
        laptop.sync()
    assert git(remote, "rev-parse", "main") == tip
    assert "zebra" not in all_objects(laptop)
    assert laptop.status().sync.unpublished_erase
    laptop.sync(publish_erase=True)
    assert "erased here too" in " ".join(desktop.sync().missing)
    third.sync()
    settle(laptop, desktop, third)
    require_gone(remote, laptop, desktop, third)
    assert all(text in all_text(laptop) for text in ("Pushed before", "Not pushed yet", "A later note"))
    assert [change.id for change in laptop.log(limit=99).entries].count(unpushed.operation) == 1
    assert not laptop.status().sync.unpublished_erase


@pytest.mark.parametrize(("has_id", "is_renamed"), [(True, False), (True, True), (False, True)])
def test_lines_added_to_an_erased_note_are_set_aside(laptop, desktop, remote, has_id, is_renamed):
    write(laptop, "visit.md", "---\nid: visit001\n---\n" * has_id + f"{WORDS}\n")
    settle(laptop, desktop)
    text = read(desktop, "visit.md").replace("visit.", "visit. Never again.") + "Call the plumber on Friday.\n"
    text = text if has_id else text.replace(" Never again.", "")
    (desktop.path / "visit.md").unlink()
    write(desktop, "health.md" if is_renamed else "visit.md", text)
    laptop.erase("visit.md", confirm=True)
    laptop.sync(publish_erase=True)
    assert "The added lines are in" in " ".join(desktop.sync().missing)
    assert [place.read_text() for place in desktop.path.glob(".git/memtool/unsynced/*")] == [
        "[erased]. Never again.\n" * has_id + "Call the plumber on Friday.\n"
    ]
    require_gone(remote, desktop)


def test_a_passage_of_a_log_that_goes_on_elsewhere(laptop, desktop, remote, shop):
    host = Host(desktop, shop)
    host.prompt(WORDS)
    settle(desktop, laptop)
    host.prompt("And now the next thing.")
    laptop.erase(f"{host.log().path}#1", confirm=True)
    laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    require_gone(remote, laptop, desktop)
    assert "the next thing" in all_text(laptop)


def test_two_machines_erase_at_once(laptop, desktop, remote, secret):
    other = desktop.remember("The zebra crossing is where I dropped the ring.")
    settle(desktop, laptop)
    laptop.erase(secret.id, confirm=True)
    desktop.erase(other.id, confirm=True)
    laptop.sync(publish_erase=True)
    with refused("refused", "--publish-erase"):
        desktop.sync()
    desktop.sync(publish_erase=True)
    settle(laptop, desktop)
    require_gone(remote, laptop, desktop)
    assert laptop.list().total == 2


def test_what_was_never_pushed_needs_no_force(laptop, desktop, remote):
    laptop.erase(laptop.remember(WORDS).id, confirm=True)
    desktop.remember("Meanwhile.")
    settle(desktop, laptop)
    require_gone(remote, laptop, desktop)


@pytest.mark.parametrize("pushed", [False, True])
def test_a_plain_pull_that_brought_it_back_is_undone(laptop, desktop, remote, secret, pushed):
    laptop.erase(secret.id, confirm=True)
    laptop.sync(publish_erase=True)
    git(desktop, "pull", "-q", "--no-rebase", "-X", "ours")
    desktop.remember("After the pull.")
    if pushed:
        git(desktop, "push", "-q")
        with refused("refused", "still holds"):
            laptop.sync()
        laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    require_gone(remote, laptop, desktop)
    assert "After the pull" in all_text(laptop)


def erase_and_publish(vault, ref):
    vault.erase(ref, confirm=True)
    vault.sync(publish_erase=True)


def test_what_the_person_wrote_to_settle_a_merge_survives_the_replay(laptop, desktop, remote, secret):
    write(laptop, "trip.md", "We go in June.\n")
    laptop.sync()
    write(desktop, "trip.md", "We go in July.\n")
    desktop.snapshot()
    git(desktop, "pull", "--no-rebase", "--no-commit", "-s", "ours", "origin", "main")
    write(desktop, "trip.md", "We agreed on August.\n")
    git(desktop, "commit", "-am", "Settle")
    erase_and_publish(laptop, secret.id)
    settle(desktop, laptop)
    assert read(laptop, "trip.md") == "We agreed on August.\n"
    require_gone(remote, laptop, desktop)


def test_a_note_that_both_machines_imported(laptop, desktop, remote, tmp_path):
    folder = write(tmp_path, "notes/visit.md", WORDS).parent
    laptop.import_from(folder), desktop.import_from(folder), laptop.sync()
    erase_and_publish(laptop, "memories/imported/notes/visit.md")
    settle(desktop, laptop)
    require_gone(remote, laptop, desktop)


def test_after_a_plain_rebase_onto_the_new_history(laptop, desktop, remote, secret):
    desktop.remember("Not pushed yet.")
    erase_and_publish(laptop, secret.id)
    git(desktop, "pull", "--rebase", "origin", "main")
    settle(desktop, laptop)
    assert "Not pushed yet" in all_text(laptop)
    require_gone(remote, laptop, desktop)


def set_aside(vault):
    return "".join(place.read_text() for place in vault.path.glob(".git/memtool/unsynced/*"))


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    source = unpack(tmp_path_factory.mktemp("released"))

    def run(vault, *arguments):
        subprocess.run([*MEMTOOL, *arguments], cwd=vault.path, env=os.environ | {"PYTHONPATH": str(source)}, check=True)

    return run


@pytest.fixture
def row(laptop, desktop):
    """A note from a template, which began as Untitled.md, in a vault that the first release opens."""
    write(laptop, "memtool.yaml", "format: 1\n")
    for text in ("", day(WORDS)):
        write(laptop, "Untitled.md", text)
        laptop.snapshot()
    (laptop.path / "Untitled.md").rename(laptop.path / "1.md")
    settle(laptop, desktop)
    return "1.md"


def write_new_notes(vault):
    (vault.path / "1.md").unlink()
    write(vault, "2.md", day("The zoo charged me 12 EUR for the visit."))
    for text in ("", "Cardamom and rye.\n"):
        write(vault, "Untitled.md", text)
        vault.snapshot()
    (vault.path / "Untitled.md").rename(vault.path / "bread.md")


@pytest.mark.parametrize("release", ["this", "first erases", "first takes it in"])
def test_new_notes_of_its_name_or_its_template_stay(laptop, desktop, remote, row, release, request):
    old = request.getfixturevalue("first_release") if release != "this" else None
    write_new_notes(desktop)
    if release == "first erases":
        old(laptop, "forget", row, "--erase", "--yes")
        old(laptop, "sync", "--publish-erase")
    else:
        erase_and_publish(laptop, row)
    old(desktop, "sync") if release == "first takes it in" else desktop.sync()
    assert "zoo" in read(desktop, "2.md")
    assert read(desktop, "bread.md") == "Cardamom and rye.\n"
    assert "zebra" not in all_objects(desktop)
    assert set_aside(desktop) == ""


def test_what_the_first_release_dropped_when_it_published_is_set_aside(laptop, desktop, row, first_release):
    first_release(laptop, "forget", row, "--erase", "--yes")
    write_new_notes(desktop)
    desktop.sync()
    first_release(laptop, "sync", "--publish-erase")
    assert "Cardamom" not in all_text(laptop)
    assert "unsynced" in " ".join(desktop.sync().missing)
    assert "Cardamom and rye." in set_aside(desktop)
    assert "The zoo charged" in set_aside(desktop) + all_text(desktop)
    assert "zebra" not in all_objects(desktop) + set_aside(desktop)


def test_a_rewording_is_set_aside_and_a_copy_stays_and_is_named(laptop, desktop, secret):
    write(desktop, "copy.md", read(desktop, secret.path) + "A line of its own.\n")
    desktop.edit(secret.path, replace=("120", "125"))
    erase_and_publish(laptop, secret.id)
    said = " ".join(desktop.sync().missing)
    assert set_aside(desktop) == WORDS.replace("120", "125") + "\n"
    assert not (desktop.path / secret.path).exists()
    assert "A line of its own." in read(desktop, "copy.md")
    assert "stand there: copy.md" in said


@pytest.mark.parametrize("publishing", [False, True])
def test_taking_an_erase_in_makes_the_checks_of_starting_one(laptop, desktop, secret, publishing):
    laptop.erase(secret.id, confirm=True)
    vault = laptop if publishing else desktop
    if not publishing:
        laptop.sync(publish_erase=True)
    for text in ("Draft one.", "Draft two."):
        write(vault, "trip.md", text)
        git(vault, "stash", "-q")
    with refused("refused", "stashed changes"):
        vault.sync(publish_erase=True)
    assert git(vault, "show", "stash@{1}:trip.md") == "Draft one."
    git(vault, "stash", "clear")
    write(vault, "novel.md", "Chapter one.\n")
    vault.snapshot()
    git(vault, "reset", "-q", "--hard", "HEAD~2")
    assert "Set aside" in " ".join(vault.sync(publish_erase=True).missing)
    assert set_aside(vault) == "Chapter one.\n"


def test_two_machines_erase_the_same_note_or_one_that_the_other_has_changed(laptop, desktop, remote, secret):
    for vault in (laptop, desktop):
        vault.erase(secret.id, confirm=True)
    for vault in (laptop, desktop):
        vault.sync(publish_erase=True)
    other = laptop.remember("The zebra crossing is where I dropped the ring.")
    settle(laptop, desktop)
    laptop.edit(other.id, append="Ask at the kiosk.")
    write(laptop, "note.md", "A zebra of its own, to be erased.")
    laptop.sync()
    desktop.erase(other.id, confirm=True)
    erase_and_publish(laptop, "note.md")
    desktop.sync(publish_erase=True)
    settle(laptop, desktop)
    require_gone(remote, laptop, desktop)
    assert set_aside(desktop) == "Ask at the kiosk.\n"


@pytest.mark.parametrize("both_erase", [False, True])
def test_an_old_note_that_began_as_the_same_blank_is_another_note(laptop, desktop, remote, secret, both_erase):
    for name, text in (("bread.md", "Cardamom and rye.\n"), ("row.md", "A zebra kicked me at the gate.\n")):
        write(laptop, "Untitled.md", "")
        laptop.snapshot()
        (laptop.path / "Untitled.md").rename(laptop.path / name)
        laptop.snapshot()
        write(laptop, name, text)
    settle(laptop, desktop)
    desktop.edit("bread.md", append="Serve warm.")
    if both_erase:
        desktop.erase(secret.id, confirm=True)
    erase_and_publish(laptop, "row.md")
    desktop.sync(publish_erase=True)
    settle(laptop, desktop)
    assert read(laptop, "bread.md") == "Cardamom and rye.\nServe warm.\n"
    assert "kicked" not in all_objects(desktop)


def test_neither_a_rollback_nor_a_joined_vault_brings_an_erased_version_back(laptop, desktop, remote, tmp_path):
    write(laptop, "visit.md", f"{WORDS}\n")
    laptop.snapshot("early")
    laptop.edit("visit.md", replace=("120", "125"))
    laptop.forget("visit.md")
    settle(laptop, desktop)
    desktop.rollback("early", reason="a test")
    erase_and_publish(laptop, "visit.md")
    write(tmp_path, "apart/visit.md", f"{WORDS}\n")
    write(tmp_path, "apart/own.md", "Written apart.\n")
    with Vault(Vault.init(tmp_path / "apart").path) as apart:
        with refused("refused", "--join"):
            apart.sync(remote)
        apart.sync(join=True)
        settle(desktop, laptop, apart)
        require_gone(remote, laptop, desktop, apart)
    assert read(laptop, "own.md") == "Written apart.\n"
    write(laptop, "visit.md", f"{WORDS}\n")
    laptop.snapshot()
    assert "brought it back" in laptop.check().problems[0].message


def test_an_amended_commit_is_no_old_history(laptop, desktop, secret):
    git(laptop, "commit", "-q", "--amend", "--no-edit", "--date=2026-01-01T00:00:00")
    laptop.sync(join=True)
    erase_and_publish(laptop, secret.id)
    write(laptop, "trip.md", "Amended in.\n")
    git(laptop, "commit", "-qa", "--amend", "--no-edit")
    settle(laptop, desktop)
    assert read(desktop, "trip.md") == "Amended in.\n"


def test_a_look_alike_that_the_first_release_took_is_set_aside(laptop, desktop, first_release):
    write(laptop, "memtool.yaml", "format: 1\n")
    write(laptop, "1.md", day("Cardamom and rye."))
    settle(laptop, desktop)
    (laptop.path / "1.md").unlink()
    write(laptop, "2.md", day(WORDS))
    first_release(laptop, "forget", "2.md", "--erase", "--yes")
    first_release(laptop, "sync", "--publish-erase")
    assert "unsynced" in " ".join(desktop.sync().missing)
    assert "Cardamom and rye." in set_aside(desktop)


def test_the_other_machine_names_what_stays_there_and_keeps_what_it_cannot_read(laptop, desktop, secret):
    git(desktop, "update-ref", "refs/remotes/usb/main", "HEAD")
    write(desktop, ".trash/old.md", WORDS)
    write(desktop, "site.yaml", f"read: {secret.path}\n")
    write(desktop, secret.path, read(desktop, secret.path) + "Typed before a crash." + "\0" * 99)
    erase_and_publish(laptop, secret.id)
    said = " ".join(desktop.sync().missing)
    assert ".trash/old.md" in said
    assert "refs/remotes/usb/main" in said
    assert "origin" not in said
    assert "Typed before a crash." in set_aside(desktop)
    assert secret.path in read(desktop, "site.yaml")


def test_a_remote_that_is_a_folder_keeps_no_old_commit(laptop, remote, secret):
    git(remote, "config", "core.logAllRefUpdates", "true")
    laptop.remember("One more, so that the remote has a reflog.")
    laptop.sync()
    erase_and_publish(laptop, secret.id)
    assert "zebra" not in all_objects(remote)


def test_a_remote_that_forbids_the_forced_push_says_so(laptop, remote, secret):
    git(remote, "config", "receive.denyNonFastForwards", "true")
    with refused("git", "was refused", "non-fast-forward"):
        erase_and_publish(laptop, secret.id)


def test_a_record_that_the_erase_takes_is_not_said_to_stay(laptop, desktop):
    saved = laptop.remember("Oven repair by the zebra shop, 84 EUR.", title="Oven", source="read", from_="bills/03.pdf")
    laptop.accept(next(card.id for card in laptop.findings().proposals if saved.path in card.refs))
    settle(laptop, desktop)
    desktop.remember("An unsent thought about tulips.")
    laptop.erase(saved.id, confirm=True)
    laptop.sync(publish_erase=True)
    assert "Left alone" not in " ".join(desktop.sync().missing)
    require_gone(desktop)
