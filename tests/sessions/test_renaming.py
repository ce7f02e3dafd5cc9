"""A renamed project keeps what it had, and a copy that is separated takes nothing along. All data is invented."""

import pytest
from exports import Transcript
from hosts import Host, repository
from machines import all_objects, settle
from readers import TableDrafter
from support import Terminal, git, read, write

from memtool import Reader, Vault
from memtool.watch import answers

TILL = "The till rounds down."


def begin(vault, folder):
    vault.handoff("Begun.", folder=folder)
    vault.remember(TILL, project="shop")


def knows_the_till(vault, folder):
    return "the-till-rounds-down" in vault.wake(folder=folder).text


def commands_for(agent):
    return [found.name for found in agent.suggest("Zinnia contract").executors]


@pytest.fixture
def copy(shop, tmp_path):
    git(tmp_path, "clone", "-q", str(shop), "copy")
    return tmp_path / "copy"


def test_a_renamed_project_keeps_all_that_it_had(vault, memtool, host, shop):
    host.prompt("correction: the Zinnia contract names May as its month")
    host.send("PostToolUse", tool_name="Bash", tool_input={"command": "make contracts"})
    host.end()
    begin(vault, shop)
    with Vault(vault.path, reader=Reader("coder", "shop")) as agent:
        assert (commands := commands_for(agent))
    memtool("project", shop, "--name", "store")
    briefing = vault.wake(folder=shop)
    assert knows_the_till(vault, shop)
    assert "Begun." in briefing.text
    assert "Zinnia" in briefing.text
    assert "Zinnia" in host.another().prompt("Which month does the Zinnia contract name?")
    with Vault(vault.path, reader=Reader("coder", "store")) as agent:
        assert [log.project for log in agent.sessions().sessions] == ["store", "store"]
        assert commands_for(agent) == commands
    assert vault.list(project="store").memories


def test_its_lessons_still_hold(vault, memtool, shop, tmp_path):
    rule = {"kind": "rule", "matter": "how money is stored", "says": "As integer cents."}
    TableDrafter(tmp_path / "model").knows({"Store cents": rule}).serves(vault)
    Transcript("one", str(shop)).person("Store cents, never floats.").agent("Done.").into(vault)
    vault.consolidate(everything=True)
    memtool("project", shop, "--name", "store")
    assert "Store cents" in vault.wake(folder=shop).text.partition("Settled in earlier sessions")[2]


def test_its_facts_are_not_read_again(vault, memtool, shop, tmp_path):
    begin(vault, shop)
    write(vault, "2026-01-05.md", "Tills round up as a rule.\n")
    model = TableDrafter(tmp_path / "model").knows({"rounds down": "the rounding", "round up": "the rounding"})
    model.serves(vault)
    vault.consolidate()
    asked = len(model.prompts)
    memtool("project", shop, "--name", "store")
    vault.consolidate()
    for project, text in (("store", TILL), ("blog", "Tills round up as a rule.")):
        with Vault(vault.path, reader=Reader("coder", project)) as agent:
            assert [fact.text for fact in agent.recall("What is the rounding?").facts] == [text]
    assert len(model.prompts) == asked


def test_it_can_be_renamed_again_and_back_and_a_rollback_loses_nothing(vault, memtool, shop):
    begin(vault, shop)
    vault.snapshot("before")
    for name in ("store", "market", "shop", "store"):
        assert memtool.json("project", shop, "--name", name)["name"] == name
        assert knows_the_till(vault, shop)
    vault.rollback("before", reason="a test")
    assert knows_the_till(vault, shop)


def test_a_worktree_is_no_other_folder(vault, memtool, shop, tmp_path):
    git(shop, "worktree", "add", "-q", "-b", "feature", str(tmp_path / "tree"))
    vault.handoff("Branched.", folder=tmp_path / "tree")
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    assert knows_the_till(vault, tmp_path / "tree")


@pytest.mark.parametrize("was_used", [False, True])
def test_a_copy_of_a_template_leaves_the_memories_to_the_original(vault, memtool, shop, copy, was_used):
    begin(vault, shop)
    if was_used:
        vault.handoff("Copied.", folder=copy)
    memtool("project", copy, "--name", "blog")
    assert knows_the_till(vault, shop)
    assert not knows_the_till(vault, copy)


def test_a_copy_whose_original_is_not_on_this_machine_is_separated_on_request(vault, memtool, shop):
    begin(vault, shop)
    memtool("project", shop, "--separate", code=2)
    memtool("project", shop, "--name", "blog", "--separate")
    assert not knows_the_till(vault, shop)
    for name in ("shop", "blog"):
        memtool("project", shop, "--name", name)
    assert knows_the_till(vault, shop)


def test_a_bare_undo_does_not_reach_past_a_separation(vault, memtool, shop):
    begin(vault, shop)
    saved = vault.remember("The fence is green.")
    memtool("project", shop, "--name", "blog", "--separate")
    memtool("undo", code=1)
    assert "memtool project --name" in memtool.errors
    assert (vault.path / saved.path).exists()


def test_two_clones_keep_the_memories_once_both_have_the_new_name(vault, memtool, shop, copy):
    begin(vault, shop)
    vault.handoff("Cloned.", folder=copy)
    for folder in (shop, copy):
        memtool("project", folder, "--name", "store")
    assert knows_the_till(vault, shop)
    assert knows_the_till(vault, copy)


def test_an_unrelated_project_gets_the_memories_by_neither_name(vault, memtool, shop, tmp_path):
    begin(vault, shop)
    blog = repository(write(tmp_path, "blog/other", "x").parent)
    vault.handoff("Blogged.", folder=blog)
    memtool("project", shop, "--name", "store")
    memtool("project", blog, "--name", "shop", code=1)
    assert "earlier name of store" in memtool.errors
    memtool("project", shop, "--name", "blog")
    assert not knows_the_till(vault, blog)


def test_an_import_brings_nothing_twice_under_the_new_name(vault, memtool, shop, home):
    summary = f"thread_id: one\ncwd: {shop}\n\n# Counted the crates\n"
    write(home, ".codex/memories/rollout_summaries/a.md", summary)
    assert vault.import_from(home / ".codex").memories == 1
    memtool("project", shop, "--name", "store")
    assert vault.import_from(home / ".codex").memories == 0
    vault.forget(vault.list(project="store").memories[0].path)
    assert vault.import_from(home / ".codex").memories == 0


@pytest.mark.long
def test_another_machine_follows_with_the_checks_that_it_accepted(laptop, desktop, shop):
    for vault in (laptop, desktop):
        vault.handoff("Begun.", folder=shop)
        settle(laptop, desktop)
    desktop.remember(TILL, project="shop")
    write(shop, "TEAM-MEMORY.md", "## Rules\n\n- Never starve it.\n  - deny command: `starve *`\n")
    desktop.share(folder=shop, enforce=desktop.share(folder=shop, read=True).checks.id)
    Terminal(laptop.path)("project", shop, "--name", "store")
    settle(laptop, desktop)
    assert desktop.try_call(command="starve it", folder=shop).verdict == "deny"
    assert "Never starve it." in desktop.wake(folder=shop).text
    assert desktop.share(folder=shop).checks is None
    with Vault(desktop.path, reader=Reader("coder", "store")) as agent:
        assert agent.recall("starve").team
    assert desktop.handoff("Went on.", folder=shop).project == "store"
    settle(laptop, desktop)
    assert knows_the_till(laptop, shop)
    assert knows_the_till(desktop, shop)
    assert "Never starve it." in desktop.wake(folder=shop).text
    desktop.share(folder=shop, read=False)
    assert desktop.try_call(command="starve it", folder=shop).verdict is None


@pytest.mark.long
def test_an_erase_takes_what_was_saved_under_either_name_on_any_machine(laptop, desktop, shop):
    host = Host(laptop, shop)
    host.prompt("Fix the walrus cart.")
    host.tool()
    host.end()
    Terminal(laptop.path)("project", shop, "--name", "store")
    settle(laptop, desktop)
    desktop.remember("The walrus pays late.", project="store")
    laptop.erase(project="store", confirm=True)
    laptop.sync(publish_erase=True)
    settle(desktop, laptop)
    assert "walrus" not in all_objects(laptop)
    assert "now:store" not in all_objects(laptop)


def test_a_caller_may_go_on_using_the_earlier_name(vault, memtool, shop):
    begin(vault, shop)
    with Vault(vault.path, reader=Reader("coder", "shop")) as agent:
        memtool("project", shop, "--name", "store")
        assert agent.recall("How does the till round?").hits
    assert "Already in" in memtool("remember", TILL, "--project", "shop")
    assert TILL in memtool("recall", "till rounds", "--project", "shop")
    assert "the-till-rounds-down" in memtool("list", "--project", "shop")
    vault.erase(project="shop", confirm=True)
    assert TILL not in all_objects(vault)
    assert "store" not in read(vault, "projects.yaml")
    assert not any("store" in spare.read_text() for spare in vault.path.glob(".git/memtool-spare/*"))


def test_a_watcher_knows_the_earlier_name_too(vault, memtool, shop):
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    request = {"reader": {"project": "shop"}, "question": "till rounds", "limit": 3}
    assert answers._recall(vault._index, request)["hits"]


def test_rules_that_are_written_for_the_earlier_name_are_given(vault, memtool, shop):
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    write(vault, "charter.md", "# Charter\n\n## Tills (project: shop)\n\n- Never starve it.\n")
    assert "Never starve it." in vault.wake(folder=shop).text
    for project in ("store", "blog"):
        with Vault(vault.path, reader=Reader("coder", project)) as agent:
            assert ("Never starve it." in agent.show("charter.md").text) == (project == "store")


def test_undo_says_how_to_go_back_and_takes_nothing_else(vault, memtool, shop):
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    memtool("undo", code=1)
    assert "memtool project --name" in memtool.errors
    assert knows_the_till(vault, shop)


def test_a_new_clone_cannot_take_the_earlier_name_away(vault, memtool, shop, copy):
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    memtool("project", copy, "--name", "shop", "--separate", code=1)
    memtool("project", copy, "--name", "shop")
    assert knows_the_till(vault, shop)
    assert knows_the_till(vault, copy)


@pytest.mark.parametrize(
    "names",
    [
        "shop: [now:store]\nstore: [now:market]\n",
        "shop: [now:store]\nstore: [now:shop]\n",
        "Shop: ['now: Store']\n",
        "\ufeffshop: [now:store]\r\n",
    ],
)
def test_names_that_were_linked_by_hand_lose_nothing(vault, memtool, shop, tmp_path, names):
    begin(vault, shop)
    memtool("project", shop, "--name", "store")
    (vault.path / "projects.yaml").write_bytes(names.encode())
    assert knows_the_till(vault, shop)
    assert not knows_the_till(vault, repository(tmp_path / "blog"))
    vault.handoff("Went on.", folder=shop)
    assert knows_the_till(vault, shop)


@pytest.mark.long
@pytest.mark.parametrize("meanwhile", ["another name", "an origin", "a first visit"])
def test_a_rename_holds_whatever_another_machine_did_meanwhile(laptop, desktop, shop, meanwhile):
    begin(laptop, shop)
    if meanwhile != "a first visit":
        settle(laptop, desktop)
    Terminal(laptop.path)("project", shop, "--name", "store")
    if meanwhile == "an origin":
        git(shop, "remote", "add", "origin", "https://example.invalid/team/shop.git")
    desktop.handoff("Went on.", folder=shop)
    if meanwhile == "another name":
        Terminal(desktop.path)("project", shop, "--name", "market")
    desktop.remember("The walrus pays late.", project=desktop.wake(folder=shop).project)
    settle(desktop, laptop)
    for vault in (laptop, desktop):
        assert knows_the_till(vault, shop)
        assert "walrus" in vault.wake(folder=shop).text
    Terminal(laptop.path)("project", shop, "--name", "stall")
    settle(laptop, desktop)
    briefing = desktop.wake(folder=shop)
    assert briefing.project == "stall"
    assert knows_the_till(desktop, shop)
    assert "walrus" in briefing.text


@pytest.mark.long
@pytest.mark.parametrize("renamer_merges", [False, True])
def test_a_rename_does_not_join_another_machines_namesake(laptop, desktop, shop, tmp_path, renamer_merges):
    begin(laptop, shop)
    settle(laptop, desktop)
    unrelated = repository(tmp_path / "store")
    desktop.handoff("Fed the walrus.", folder=unrelated)
    Terminal(laptop.path)("project", shop, "--name", "store")
    settle(*((desktop, laptop) if renamer_merges else (laptop, desktop)))
    for vault in (laptop, desktop):
        assert knows_the_till(vault, shop)
        assert "walrus" not in vault.wake(folder=shop).text
        assert not knows_the_till(vault, unrelated)
        assert "walrus" in vault.wake(folder=unrelated).text
