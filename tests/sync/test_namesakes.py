"""Two projects that got one name on two machines stay two."""

import pytest
from hosts import Host, repository
from machines import settle
from support import Terminal, git, read, write

from memtool import Reader, Vault

pytestmark = pytest.mark.long


def notes_for(vault, project):
    with Vault(vault.path, reader=Reader("helper", project)) as for_agent:
        return [memory.path for memory in for_agent.list(project=project).memories]


def projects_of_logs(vault):
    return sorted(log.project for log in vault.sessions().sessions)


def test_the_merging_machines_project_takes_another_name(laptop, desktop, tmp_path):
    Host(laptop, repository(tmp_path / "a/api")).prompt("Bill the walrus.")
    theirs = laptop.remember("The walrus pays late.", project="api")
    laptop.sync()
    host = Host(desktop, repository(tmp_path / "b/api"))
    host.prompt("Feed the heron.")
    host.tool()
    host.reply("It is fed.")
    ours = desktop.remember("The heron eats at noon.", project="api")
    desktop.correct("You misspelt the heron.", project="api")
    rule = "\n## Birds (project: api)\n\n- Never starve it.\n  - deny command: `starve *`\n"
    write(desktop, "charter.md", read(desktop, "charter.md") + rule)
    assert "this machine's is now api-2" in " ".join(desktop.sync().missing)
    host.prompt("The session goes on.")
    settle(desktop, laptop)
    assert notes_for(laptop, "api") == [theirs.path]
    assert notes_for(laptop, "api-2") == [ours.path]
    assert laptop.show(ours.path).project == "api-2"
    assert projects_of_logs(laptop) == ["api", "api-2"]
    assert "- project: api-2\n" in read(laptop, laptop.register().modes[0].path)
    assert '"project": "api-2"' in git(laptop, "grep", "project", "mnestome/uses")
    assert desktop.try_call(command="starve it", folder=host.folder).verdict == "deny"
    assert laptop.try_call(command="starve it", folder=tmp_path / "a/api").verdict is None


def test_folders_without_git_are_parted_too(laptop, desktop, tmp_path):
    for vault, place in ((laptop, "a"), (desktop, "b")):
        vault.handoff(f"Left in {place}.", folder=write(tmp_path, f"{place}/notes/todo.txt", "").parent)
    settle(laptop, desktop)
    assert "Left in a." not in desktop.wake(folder=tmp_path / "b/notes").text
    assert sorted(handoff.project for handoff in laptop.manifest(kind="handoff").items) == ["notes", "notes-2"]


def test_one_repository_and_a_name_that_the_person_chose_stay_one(laptop, desktop, shop, tmp_path):
    for vault, place in ((laptop, "a"), (desktop, "b")):
        fork = repository(tmp_path / place / "fork")
        Terminal(vault.path)("project", fork, "--name", "api")
        for folder in (shop, fork):
            Host(vault, folder).prompt(f"Said in {place}.")
    settle(laptop, desktop)
    assert projects_of_logs(laptop) == ["api", "api", "shop", "shop"]


def test_the_accepted_checks_of_a_team_go_with_the_new_name(laptop, desktop, tmp_path):
    Host(laptop, repository(tmp_path / "a/api")).prompt("Bill the walrus.")
    laptop.sync()
    ours = repository(tmp_path / "b/api")
    Host(desktop, ours).prompt("Feed the heron.")
    write(ours, "TEAM-MEMORY.md", "## Rules\n\n- Never starve it.\n  - deny command: `starve *`\n")
    desktop.share(folder=ours, enforce=desktop.share(folder=ours, read=True).checks.id)
    assert desktop.try_call(command="starve it", folder=ours).verdict == "deny"
    assert "this machine's is now api-2" in " ".join(desktop.sync().missing)
    assert desktop.try_call(command="starve it", folder=ours).verdict == "deny"


def test_the_lines_shared_with_a_team_go_with_the_new_name(laptop, desktop, tmp_path):
    Host(laptop, repository(tmp_path / "a/api")).prompt("Bill the walrus.")
    laptop.sync()
    ours = repository(tmp_path / "b/api")
    git(ours, "config", "user.name", "Pat")
    Host(desktop, ours).prompt("Feed the heron.")
    write(desktop, "charter.md", read(desktop, "charter.md") + "\n## Birds (project: api)\n\n- Never starve it.\n")
    desktop.share(ours, add=[point.id for point in desktop.share(ours).points])
    assert "this machine's is now api-2" in " ".join(desktop.sync().missing)
    assert [point.state for point in desktop.share(ours).points] == ["shared"]
