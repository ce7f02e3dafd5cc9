"""Sessions in a submodule, and in the folder above several repositories."""

import pytest
from hosts import Host, repository
from support import git, note, read, write


@pytest.fixture
def code(rough, tmp_path):
    """A folder with two repositories, one of which holds a submodule, and a checkout that is none."""
    folder = tmp_path / "code"
    harbour = repository(folder / "harbour")
    repository(folder / "clinic")
    library = repository(tmp_path / "lib")
    git(harbour, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "vendor/lib")
    repository(harbour / "vendor/stranger")
    note(rough, "invoices.md", "Invoices are rounded half to even.", project="harbour")
    note(rough, "salary.md", "Salaries are secret.", project="harbour", private="true")
    note(rough, "wards.md", "Wards are numbered from the east.", project="clinic")
    write(rough, "charter.md", read(rough, "charter.md") + "\n## Money (project: harbour)\n\n- Bill in euros.\n")
    return folder


def around(vault, folder):
    return vault.wake(folder=folder).text.partition("=== Projects around this one ===")[2].partition("\n===")[0]


def test_a_submodule_knows_the_project_that_holds_it_and_no_other(rough, code):
    told = around(rough, code / "harbour/vendor/lib")
    assert '- harbour (in ../..): 0 sessions, 1 memory; "Invoices are rounded half to even."' in told
    assert not any(word in told for word in ("clinic", "Salaries"))
    assert around(rough, code / "harbour/vendor/stranger") == ""
    assert around(rough, code / "clinic") == ""


def test_the_folder_above_knows_its_projects_but_none_that_keeps_apart(rough, code, memtool, home):
    assert all(f"- {name} (in {name})" in around(rough, code) for name in ("harbour", "clinic"))
    memtool("project", code / "clinic", "--use", "none")
    assert "clinic" not in around(rough, code)
    repository(home / "harbour")
    assert around(rough, home) == ""


@pytest.mark.long
def test_an_agent_reads_a_project_around_it_by_its_name_and_writes_to_its_own(rough, code):
    with Host(rough, code / "harbour/vendor/lib").serving() as agent:
        assert "half to even" not in agent.call("recall", question="How are invoices rounded?")
        assert "half to even" in agent.call("recall", question="How are invoices rounded?", project="harbour")
        assert "half to even" in agent.call("read", ref="invoices.md", project="harbour")
        assert "Bill in euros" in agent.call("wake", project="harbour")
        agent.call("read", ref="salary.md", project="harbour", fails=True)
        assert "Those around it are: harbour." in agent.call("recall", question="wards", project="clinic", fails=True)
        agent.call("remember", text="Pinned.", source="inferred", project="harbour", fails=True)
