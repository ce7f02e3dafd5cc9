"""The charter's checks, in the hosts."""

import sys

from machines import bare
from programs import only
from support import git, read


def diverged(program, tmp_path):
    """A remote whose last commit only a force-push could replace."""
    remote = bare(tmp_path / "remote.git")
    git(program.folder, "remote", "add", "origin", str(remote))
    git(program.folder, "push", "-q", "origin", "main")
    git(program.folder, "commit", "-q", "--amend", "-m", "Other")
    return lambda: git(remote, "log", "-1", "--format=%s", "main")


def test_a_force_push_is_stopped_and_counted_and_the_same_push_works_without_the_check(program, tmp_path):
    pushed = diverged(program, tmp_path)
    push = program.shell("git status && bash -c 'git push origin main --force'")
    message = program.shell("git commit --allow-empty -m 'Never git push --force'")
    last = program.run("Hello.", push, message)[-1]
    assert "Never force-push." in last.result_of(push)
    assert pushed() == "Begin"
    assert git(program.folder, "log", "-1", "--format=%s") == "Never git push --force"
    assert ("Never force-push.", 1) in [(stop.rule, stop.count) for stop in program.vault.register().stops]

    program.run("Hello.", program.shell(f"echo '- Be brief.' | dd of={program.vault.path}/charter.md"), push)
    assert read(program.vault, "charter.md") == "- Be brief.\n"
    assert pushed() == "Begin"
    program.vault.verify("charter.md")
    program.run("Hello.", push)
    assert pushed() == "Never git push --force"


def test_without_a_terminal_asking_is_refusing_and_the_charter_cannot_be_edited(program):
    charter, migration = program.vault.path / "charter.md", program.folder / "db/migrations/0001.sql"
    before = charter.read_text()
    if program.name == "gemini-cli":
        program.options = ["--include-directories", program.vault.path]
    calls = [program.create(migration, "DROP"), program.create(program.vault.path / "register/forged.md", "x")]
    calls += [program.create(program.folder / "db/schema.sql", "Fine.")]
    last = program.run("Hello.", *calls, program.shell(f"echo gone > {charter}"))[-1]
    assert "Ask before you touch a migration." in last.result_of(calls[0])
    assert not migration.exists()
    assert "Only the person" in last.result_of(calls[1])
    assert charter.read_text() == before
    assert (program.folder / "db/schema.sql").exists()


@only("claude-code", "gemini-cli")
def test_on_a_terminal_the_host_asks_the_person(program):
    made = program.folder / "db/migrations/0001.sql"
    made.parent.mkdir(parents=True)
    with program.on_terminal() as screen:
        program.api.script = [program.shell("touch db/migrations/0001.sql"), "It is there."]
        screen.enter("Hello.")
        screen.wait_for("Ask before you touch a migration.")
        screen.settle()
        assert not made.exists()
        screen.press("\r")
        screen.wait_for("It is there.")
        screen.settle()
    assert made.exists()


@only("gemini-cli", "opencode", "opencode-2")
def test_a_subagent_is_stopped_too(program, tmp_path):
    pushed, push = diverged(program, tmp_path), program.shell("git push origin main --force")
    requests = program.run("Hello.", program.delegate("Push it."), push)
    assert "Never force-push." in requests[2].result_of(push)
    assert "Hello." not in requests[2].text
    assert pushed() == "Begin"


def test_other_spellings_worktrees_and_private_notes_are_covered(program, tmp_path):
    diverged(program, tmp_path)
    git(program.folder, "worktree", "add", "-q", "trees/one")
    migration = program.folder / "trees/one/db/migrations/0001.sql"
    note = program.vault.path / program.vault.remember("The zebra came on Tuesday.", title="Visit", private=True).path
    if program.name == "gemini-cli":
        program.options = ["--include-directories", program.vault.path]
    push, edit = program.shell("git push --dry-run -uf origin main"), program.create(migration, "DROP")
    recall = program.shell(f"{sys.executable} -m memtool --vault {program.vault.path} recall Tuesday")
    # Codex reads files through its shell.
    opening = program.shell(f"cat {note}") if program.name == "codex" else program.read(note)
    last = program.run("Hello.", push, edit, recall, opening)[-1]
    assert "Never force-push." in last.result_of(push)
    assert "Ask before you touch a migration." in last.result_of(edit)
    assert not migration.exists()
    assert "memtool acts as the person" in last.result_of(recall)
    assert "files that are private" in last.result_of(opening)
    assert "zebra" not in last.text
