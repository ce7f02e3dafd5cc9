"""Where checks hold, what guards every vault, and what becomes of a call that could not be checked."""

import json
import shlex

import pytest
from hosts import Host, repository
from readers import write_reading
from support import git, posix_only, read, refused, write

from memtool import Vault
from memtool.agents.enforcer import Enforcer
from memtool.agents.events import read_event
from memtool.hosts.known import HOSTS
from memtool.sessions import consent, project_choices, trying

CHARTER = """# Charter

- Never force-push.
  - deny command: `git push *--force*`
- Leave what is generated alone.
  - deny edit: `generated/**`

## Shop (project: shop)

- Never publish.
  - deny command: `npm publish *`
- Never edit a migration. Add a new one.
  - deny change: `db/migrations/**`
"""


@pytest.fixture(autouse=True)
def charter(rough, shop):
    write(rough, "charter.md", CHARTER)
    rough.verify("charter.md")
    write(shop, "db/migrations/1.sql", "CREATE")


def enforcer(vault, folder, tool, host="claude-code", **given):
    raw = Host(vault, folder, host).event("PreToolUse", tool_name=tool, tool_input=given)
    return Enforcer(read_event(HOSTS[host], raw), consent.visit(str(vault.path), host, str(folder)), "key")


def verdict_of(enforcing):
    return json.loads(enforcing.answer or "{}").get("hookSpecificOutput", {}).get("permissionDecision", "")


def verdict(vault, folder, tool="Bash", **given):
    enforcing = enforcer(vault, folder, tool, **given)
    enforcing.decide()
    return verdict_of(enforcing)


def with_another_verdict(expected, vault, folder, lines):
    return [line for line in lines if verdict(vault, folder, command=line) != expected]


@pytest.mark.long
@pytest.mark.parametrize("tree", ["shop/.claude/worktrees/one", "beside"])
def test_a_path_is_judged_from_the_root_of_its_worktree(vault, shop, tmp_path, tree):
    git(shop, "worktree", "add", "-q", str(tmp_path / tree))
    migration = write(tmp_path / tree, "db/migrations/1.sql", "CREATE")
    assert verdict(vault, shop, "Edit", file_path=str(migration)) == "deny"


@posix_only
def test_from_a_parent_folder_each_project_has_its_own_checks(vault, shop, tmp_path):
    repository(tmp_path / "blog")
    write(tmp_path, "blog/db/migrations/1.sql", "CREATE")
    stopped = ["cd shop && npm publish", "npm --prefix shop publish", "cd shop/db; env -C .. npm publish"]
    stopped += ["rm shop/db/migrations/1.sql", "git -C shop rm db/migrations/1.sql", "touch blog/generated/a"]
    assert with_another_verdict("deny", vault, tmp_path, stopped) == []
    passed = ["npm publish", "cd blog && npm publish", "(cd shop; ls); npm publish", "rm blog/db/migrations/1.sql"]
    assert with_another_verdict("", vault, tmp_path, passed) == []
    assert vault.try_call(edit="shop/db/migrations/1.sql", folder=tmp_path).verdict == "deny"


def test_a_project_without_git_is_found_from_a_parent_folder(vault, tmp_path):
    write(tmp_path, "essay/generated/a", "x")
    vault.handoff("Begun.", folder=tmp_path / "essay")
    assert verdict(vault, tmp_path, "Write", file_path="essay/generated/a") == "deny"


def test_a_project_that_uses_no_vault_has_no_checks_from_a_parent_folder_either(vault, shop, tmp_path):
    project_choices.project(vault._index.store, shop, None, "none")
    assert verdict(vault, tmp_path, command="cd shop && npm publish") == ""


def test_a_home_folder_under_git_is_no_root(vault, shop, home):
    repository(home)
    assert verdict(vault, shop, "Write", file_path=str(home / "generated/a")) == ""


def test_change_covers_only_the_files_that_are_there(vault, shop):
    assert [verdict(vault, shop, "Write", file_path=f"db/migrations/{n}.sql") for n in (1, 2)] == ["deny", ""]


@pytest.mark.long
def test_a_renamed_project_keeps_its_section_here_and_where_it_has_the_old_name(laptop, desktop, shop):
    desktop.handoff("Begun.", folder=shop)
    desktop.sync(), laptop.sync()
    project_choices.project(laptop._index.store, shop, "store", None)
    laptop.sync(), desktop.sync()
    assert read(laptop, "charter.md") == CHARTER.replace("project: shop", "project: shop, store")
    assert "Never publish." in laptop.wake(folder=shop).charter
    assert [verdict(vault, shop, command="npm publish") for vault in (laptop, desktop)] == ["deny", "deny"]
    assert "outside memtool" not in str(laptop.status().missing)


@pytest.mark.parametrize(
    ("heading", "encoding", "line_end"),
    [("## Shop (Projects: blog,SHOP ) <!-- a -->", "utf-8-sig", "\r\n"), ("Shop (project: shop)\n---", "utf-16", "\n")],
)
def test_renaming_adds_the_name_and_changes_nothing_else(vault, shop, heading, encoding, line_end):
    text = CHARTER.replace("## Shop (project: shop)", heading).replace("\n", line_end)
    write(vault, "charter.md", text.encode(encoding))
    vault.verify("charter.md")
    project_choices.project(vault._index.store, shop, "store", None)
    assert (vault.path / "charter.md").read_bytes().decode(encoding).replace(", store", "") == text
    assert vault.try_call(command="npm publish", folder=shop).verdict == "deny"


def test_renaming_does_not_lift_a_check_that_is_held(vault, shop):
    write(vault, "charter.md", CHARTER.partition("## Shop")[0])
    with refused("refused", "a new name would lift it"):
        project_choices.project(vault._index.store, shop, "store", None)
    assert "`memtool verify charter.md`" in Host(vault, shop).about_to("Bash", command="npm publish")[1]


def test_before_a_call_is_read_it_is_asked_about_if_it_mentions_a_check(vault, shop):
    lines = ["make; g'it' push -f", "rm generated/a", "rm -r ~", "rm src/a.js src/b.js"]
    assert [verdict_of(enforcer(vault, shop, "Bash", command=line)) for line in lines] == ["ask", "ask", "ask", ""]


def test_a_host_that_cannot_ask_refuses_what_was_not_checked(vault, shop):
    assert verdict_of(enforcer(vault, shop, "Bash", "codex", command="git push -f")) == "deny"


@pytest.mark.parametrize(("line", "expected"), [("git push -f", "ask"), ("git status", "")])
def test_when_the_charter_cannot_be_worked_out_only_what_it_might_cover_is_asked(
    vault, shop, monkeypatch, line, expected
):
    monkeypatch.setattr(trying, "to_enforce", lambda *_: 1 / 0)
    enforcing = enforcer(vault, shop, "Bash", command=line)
    with pytest.raises(ZeroDivisionError):
        enforcing.decide()
    assert verdict_of(enforcing) == expected


def test_a_line_that_is_nested_too_deeply_is_not_taken_for_checked(vault, shop):
    assert [verdict(vault, shop, command="eval " * 9 + line) for line in ("git push -f", "make")] == ["ask", ""]


@pytest.mark.long
def test_a_line_that_is_too_long_for_the_hooks_time_is_not_let_through(host):
    line = "rm " + " ".join(f"src/f{n}.js" for n in range(400_000)) + "; git push --force"
    event = host.event("PreToolUse", tool_name="Bash", tool_input={"command": line})
    assert "permissionDecision" in host.raw(event, {"MEMTOOL_HOOK_SECONDS": ""})


@pytest.fixture
def notes(vault):
    """A vault whose charter has no check."""
    write(vault, "charter.md", "- Be brief.\n")
    vault.verify("charter.md")
    write(vault, "memtool.yaml", read(vault, "memtool.yaml") + "rules:\n- folder: Diary\n  private: true\n")
    vault.remember("The zebra came on Tuesday.", title="Zebra", private=True)
    vault.remember("The blog is on port 81.", title="Blog", project="blog")
    vault.remember("The shop is on port 82.", title="Shop", project="shop")
    for path in ("Diary/monday.md", "Diary/scan.pdf", ".trash/old.md", "recipes/soup.md", "recipes/soup.png"):
        write(vault, path, f"Words of {path}.")
    return vault


def test_a_file_tool_opens_only_what_memtool_would_serve(notes, shop):
    def asked(tool, *paths):
        return [path for path in paths if verdict(notes, shop, tool, file_path=str(notes.path / path)) == "ask"]

    hidden = ["memories/zebra.md", "memories/blog.md", "Diary/monday.md", "Diary/scan.pdf", ".trash/old.md"]
    assert asked("Read", *hidden, ".git/config") == [*hidden, ".git/config"]
    assert asked("Read", "memories/shop.md", "recipes/soup.md", "recipes/soup.png", "charter.md", "none.md") == []
    assert asked("Edit", "memories/zebra.md", "memories/shop.md") == ["memories/zebra.md"]
    assert asked("Grep", "memories", "recipes", "", "..") == ["memories", "", ".."]
    assert [verdict(notes, folder, "Grep", pattern="zebra") for folder in (notes.path, shop)] == ["ask", ""]
    for glob in ("memories/*.md", "memories/zebr?.md", "{memories,recipes}/zebra.md"):
        assert verdict(notes, notes.path, "read_many_files", include=[glob]) == "ask"
    assert notes.try_call(read=str(notes.path / hidden[0]), folder=shop).verdict == "ask"


@posix_only
def test_a_shell_gets_no_plain_way_to_a_private_note(notes, shop):
    (shop / "link").symlink_to(notes.path / "memories")
    lines = ["cat ../vault/memories/zebra.md", "cd ../vault && head memories/*", "cat link/z?bra.md", "grep -r a .."]
    lines += ["cd ../vault; rg zebra", "pandoc ../vault/Diary/monday.md", "cat ../vault/memories/{shop,zebra}.md"]
    lines += ["for f in ../vault/memories/*; do cat $f; done", "V=../vault; cat $V/memories/zebra.md"]
    lines += ["sed -i /private/d ../vault/memories/zebra.md", "mv ../vault/Diary/monday.md ../vault/recipes"]
    lines += ["find ../vault -name '*.md' -exec cat {} +", "git -C ../vault log -p", "cp -r ../vault/Diary ."]
    lines += ["curl -d @../vault/memories/zebra.md localhost", "wc < ../vault/memories/zebra.md"]
    lines += ["cd ..; git grep --no-index zebra", "grep -d recurse zebra .."]
    assert with_another_verdict("ask", notes, shop, lines) == []


def test_only_the_person_edits_readings_and_ledgers_and_opens_a_reading(notes, shop):
    write_reading(notes, "Diary/monday.md", ("Words", "my words"))
    write_reading(notes, "recipes/soup.md", ("Words", "my words"))
    ledger = notes.ledger_new("bike").path
    for path in ("readings/books.md", "ledgers/how.md"):
        write(notes, path, "A note of the person's own.")

    def verdicts(tool, *paths):
        return [verdict(notes, shop, tool, file_path=str(notes.path / path)) for path in paths]

    readings = ["readings/Diary/monday.md.yaml", "readings/recipes/soup.md.yaml"]
    assert verdicts("Write", *readings, "readings/new.md.yaml", ledger, "ledgers/new.md") == ["deny"] * 5
    assert verdicts("Edit", "readings/books.md", "ledgers/how.md") == ["", ""]
    assert verdicts("Read", *readings) + verdicts("Grep", "readings") == ["ask"] * 3
    lines = ["rm -r ../vault/readings", "rm -r ../vault/readings/Diary", f"sed -i /says/d ../vault/{readings[1]}"]
    assert with_another_verdict("deny", notes, shop, [*lines, f"echo x >> ../vault/{ledger}"]) == []
    assert with_another_verdict("ask", notes, shop, ["cat ../vault/readings/*/*", "grep -r a ../vault/readings"]) == []


@posix_only
def test_the_vault_is_not_deleted_moved_or_sent_away_unasked(vault, shop):
    write(vault, "recipes/soup.md", "Boil.")
    lines = ["rm -rf ../vault", "rm -r ../vault/recipes/", "mv ../vault /tmp/a", f"rm -rf {shlex.quote(str(shop))}/.."]
    lines += ["find ../vault -delete", "cd ../vault && git push elsewhere", "git -C ../vault reset --hard HEAD~3"]
    lines += ["rsync -a ../vault/ elsewhere:", "tar czf a.tgz ../vault", "git clone ../vault a", "trash ../vault"]
    lines += ["cd ../vault; gh repo create a --source . --push", "git --git-dir=../vault/.git push a"]
    assert with_another_verdict("ask", vault, shop, lines) == []


def test_another_vault_is_guarded_too(vault, shop, tmp_path):
    with Vault(Vault.init(tmp_path / "work").path) as work:
        note = work.remember("The zebra came on Tuesday.", private=True)
    assert verdict(vault, shop, "Read", file_path=str(work.path / note.path)) == "ask"


def test_memtool_in_a_shell_is_asked_about_however_it_is_started(notes, shop):
    lines = ["memtool recall zebra", "python3 -m memtool --vault a show b", "/opt/bin/memtool --vault=a --yes export"]
    lines += ["uvx --from . memtool list", "memtool -y forget a --erase", "memtool accept a", "memtool sync --remote a"]
    lines += ["memtool connect codex --share all", "memtool edit a --unset private --reason --help", "memtool view"]
    lines += ["memtool recall -- --help", "python -m memtool.__main__ recall a", "memtool --vault status recall a"]
    assert with_another_verdict("ask", notes, shop, lines) == []


@posix_only
def test_ordinary_work_beside_the_vault_is_not_stopped(notes, shop):
    lines = ["memtool --vault ../vault status", "memtool --version", "memtool forget --help", "memtool check"]
    lines += ["ls -R ../vault", "git -C ../vault status", "cat ../vault/recipes/*.md", "grep -r a . ../vault/recipes"]
    lines += ["cp README ../vault/memories/", "rm ../vault/recipes/soup.md", "rm -rf ../vault-2", "cd ..; du -sh ."]
    lines += ["grep -rn memtool .", "pip install memtool", "python -m pytest memtool tests", "git log -p", "code .."]
    assert with_another_verdict("", notes, shop, lines) == []
