"""A project that was erased does not come back from a machine that had not heard of that yet."""

import pytest
from hosts import Host, repository
from machines import all_objects, all_text, settle
from support import git, read, refused, write

from memtool.sync import remote as remotes

pytestmark = pytest.mark.long

RULE = "format: 1\nrules:\n  - {folder: Clients, project: shop}\n"


@pytest.fixture
def shared(laptop, desktop):
    laptop.remember("It opens at nine.", project="shop")
    settle(laptop, desktop)


def erase_and_publish(vault, project="shop"):
    vault.erase(project=project, confirm=True)
    vault.sync(publish_erase=True)


def set_aside(vault):
    return "".join(place.read_text() for place in vault.path.glob(".git/memtool/unsynced/*"))


def work_on_the_shop(vault, shop):
    """Returns the words, each of which stands in one kind of file."""
    note = vault.remember("The zebra pays late.", project="shop", title="Payments")
    vault.edit(note.id, replace=("zebra", "okapi"))
    host = Host(vault, shop)
    host.prompt("Bill the walrus.")
    host.send("PostToolUse", tool_name="mcp__narwhal__bill", tool_input={})
    host.reply("It is billed.")
    host.end()
    vault.handoff("The heron is next.", folder=shop)
    vault.correct("You misspelt the quokka.", project="shop")
    vault.traces()
    host.another().prompt("This lemur is still in the spool.")
    return "zebra", "okapi", "walrus", "narwhal", "heron", "quokka", "lemur"


def test_unsent_work_on_it_is_set_aside_and_the_rest_is_sent(laptop, desktop, remote, shared, shop, tmp_path):
    words = work_on_the_shop(desktop, shop)
    payments = read(desktop, "memories/payments.md")
    desktop.remember("The beans need water.", project="garden")
    Host(desktop, repository(tmp_path / "garden")).prompt("Plan the beds.")
    erase_and_publish(laptop)
    assert "memories/payments.md" in " ".join(desktop.sync().missing)
    assert "shop" not in read(desktop, "projects.yaml") + git(desktop, "log")
    for word in words:
        assert word not in all_objects(remote) + all_objects(desktop)
        assert word in set_aside(desktop)
    assert payments in set_aside(desktop)
    assert '"project": "shop"' in set_aside(desktop), "its uses"
    desktop.remember("It has opened again.", project="shop")
    settle(desktop, laptop)
    for text in ("The beans need water.", "Plan the beds.", "It has opened again."):
        assert text in all_text(laptop)


def test_work_that_was_pushed_before_the_erase_was_published(laptop, desktop, remote, shared, shop):
    laptop.erase(project="shop", confirm=True)
    laptop.remember("It has opened again.", project="shop")
    words = work_on_the_shop(desktop, shop)
    desktop.sync()
    laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    for word in words:
        assert word not in all_objects(laptop) + all_objects(desktop)
        assert word in set_aside(desktop)
    assert "It has opened again." in all_text(desktop)


def test_two_projects_and_a_note_in_one_sync(laptop, desktop, remote, shared):
    laptop.remember("The barn is red.", project="Farm")
    only_note = laptop.remember("The beans need water today.", project="garden")
    settle(laptop, desktop)
    for project, animal in (("shop", "zebra"), ("farm", "okapi"), ("garden", "heron")):
        desktop.remember(f"The {animal} came by.", project=project)
    laptop.erase(only_note.id, confirm=True)
    laptop.erase(project="farm", confirm=True)
    erase_and_publish(laptop)
    settle(desktop, laptop)
    assert [memory.project for memory in laptop.list().memories if memory.project] == ["garden"]
    assert "zebra" in set_aside(desktop)
    assert "okapi" in set_aside(desktop)


def test_a_project_that_only_a_rule_of_the_erasing_machine_names(laptop, desktop, remote):
    write(laptop, "Clients/hours.md", "It opens at nine.\n")
    settle(laptop, desktop)
    write(desktop, "draft.md", "The zebra pays late.\n")
    desktop.snapshot()
    (desktop.path / "draft.md").rename(desktop.path / "Clients/payments.md")
    write(laptop, "memtool.yaml", RULE)
    erase_and_publish(laptop)
    desktop.sync()
    assert "zebra" not in all_objects(remote)
    assert set_aside(desktop) == "The zebra pays late.\n"


def test_a_failure_mode_loses_the_title_that_an_erased_correction_gave_it(laptop, desktop, remote, shared):
    desktop.correct("You misspelt the quokka.", project="shop")
    desktop.correct("You misspelt my name.", mode=desktop.register().modes[0].id)
    erase_and_publish(laptop)
    settle(desktop, laptop)
    assert "quokka" not in all_objects(remote)
    assert [event.text for event in laptop.register().modes[0].events] == ["You misspelt my name."]


def test_a_turn_that_arrives_during_the_sync(laptop, desktop, remote, shared, shop, monkeypatch):
    host, fetch = Host(desktop, shop), remotes.fetch
    host.prompt("Bill the walrus.")
    erase_and_publish(laptop)

    def fetch_while_the_session_goes_on(*arguments):
        host.prompt("And the lemur.")
        return fetch(*arguments)

    with monkeypatch.context() as meanwhile:
        meanwhile.setattr(remotes, "fetch", fetch_while_the_session_goes_on)
        desktop.sync()
    host.prompt("This comes after the erase.")
    desktop.sync()
    assert "lemur" not in all_objects(remote)
    assert "lemur" in set_aside(desktop)
    assert "This comes after the erase." in all_objects(remote)


def test_both_machines_erase_something(laptop, desktop, remote, shared, shop):
    other = laptop.remember("The ring is lost in the park.")
    settle(laptop, desktop)
    words = work_on_the_shop(desktop, shop)
    laptop.erase(project="shop", confirm=True)
    laptop.remember("It has opened again.", project="shop")
    desktop.erase(other.id, confirm=True)
    desktop.sync(publish_erase=True)
    laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    for word in words:
        assert word not in all_objects(laptop)
        assert word in set_aside(laptop)
    assert "It has opened again." in all_text(desktop)


@pytest.mark.parametrize("project", ["shop", "garden"])
def test_a_machine_that_cannot_tell_the_project_asks(laptop, desktop, remote, project):
    laptop.remember("It opens at nine.", project="shop")
    laptop.sync()
    saved = desktop.remember("The zebra came by.", project=project)
    erase_and_publish(laptop)
    with refused("refused", f"unsent work of {project}"):
        desktop.sync()
    assert "zebra" not in all_objects(remote)
    if project == "shop":
        desktop.erase(project="shop", confirm=True)
    desktop.sync(join=project == "garden", publish_erase=project == "shop")
    settle(desktop, laptop)
    assert (laptop.path / saved.path).exists() == (project == "garden")


def test_it_does_not_ask_about_a_project_that_outlived_the_erase(laptop, desktop):
    laptop.remember("It opens at nine.", project="shop")
    laptop.remember("The beans need water.", project="garden")
    saved = desktop.remember("The zebra came by.", project="garden")
    erase_and_publish(laptop)
    settle(desktop, laptop)
    assert (laptop.path / saved.path).exists()


@pytest.mark.parametrize("project", ["shop", "garden"])
def test_the_erasing_machine_asks_if_it_never_sent_the_project(laptop, desktop, remote, project):
    laptop.remember("It opens at nine.", project="shop")
    saved = desktop.remember("The zebra came by.", project=project)
    desktop.sync()
    laptop.erase(project="shop", confirm=True)
    with refused("refused", f"has sent work of {project}"):
        laptop.sync(publish_erase=True)
    assert not (laptop.path / saved.path).exists()
    laptop.sync(join=True, publish_erase=True)
    if project == "shop":
        erase_and_publish(laptop)
    settle(desktop, laptop)
    assert ("zebra" in all_objects(desktop) + all_objects(remote)) == (project == "garden")


def test_the_hint_leads_on_once_the_other_machine_has_erased_it_too(laptop, desktop):
    laptop.remember("It opens at nine.", project="shop")
    erase_and_publish(laptop)
    desktop.remember("The zebra came by.", project="shop")
    saved = desktop.remember("The roses are red.", project="garden")
    desktop.erase(project="shop", confirm=True)
    with refused("refused", "memtool sync --join --publish-erase"):
        desktop.sync(publish_erase=True)
    assert desktop.sync(join=True, publish_erase=True).pushed
    assert (desktop.path / saved.path).exists()
