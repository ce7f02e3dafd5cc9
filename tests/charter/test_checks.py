import json

import pytest
from hosts import Host, repository
from machines import all_text
from support import Terminal, git, posix_only, read, refused, write

from memtool import Vault

FORCE = "deny command: `git push *--force*`"
CHARTER = f"""# Charter

- Never force-push.
  - {FORCE}
- Keep away from these.
  - deny read: `**/.env`
  - deny tool: `mcp__mail__send*`

## Shop (project: shop)

- Ask before you touch a migration.
  - ask edit: `db/migrations/**`
"""


@pytest.fixture(autouse=True)
def charter(rough):
    write(rough, "charter.md", CHARTER)
    rough.verify("charter.md")


def pushing(host):
    return host.about_to("Bash", command="git push --force")[0]


def test_a_check_refuses_or_asks_in_the_rules_words_and_never_allows(vault, host, shop, tmp_path):
    verdict, reason = host.about_to("Bash", command="make && git push origin --force")
    assert verdict == "deny"
    assert '"Never force-push."' in reason
    assert host.about_to("Read", file_path="app/.env")[0] == host.about_to("mcp__mail__send_now")[0] == "deny"
    assert host.about_to("Edit", file_path=f"{shop}/db/migrations/1.sql")[0] == "ask"
    assert host.raw(host.event("PreToolUse", tool_name="Bash", tool_input={"command": "git push"})) == ""
    elsewhere = host.another(repository(tmp_path / "blog"))
    assert (pushing(elsewhere), elsewhere.about_to("Edit", file_path="db/migrations/1.sql")[0]) == ("deny", "")
    assert vault.status().hook_failures == []


def test_paths_are_the_projects_from_a_subfolder_and_in_a_worktree(host, shop):
    (shop / "db").mkdir()
    assert host.another(shop / "db").about_to("Write", file_path="migrations/1.sql")[0] == "ask"
    git(shop, "worktree", "add", "-q", ".claude/worktrees/one")
    tree = shop / ".claude/worktrees/one"
    event = host.event("PreToolUse", tool_name="Write", tool_input={"file_path": "db/migrations/1"}, cwd=str(tree))
    assert '"ask"' in host.raw(event, {"CLAUDE_PROJECT_DIR": str(shop)})


def test_each_host_gets_its_own_form_and_one_that_cannot_ask_refuses(vault, shop):
    patch = {"command": "*** Begin Patch\n*** Update File: a\n*** Delete File: db/migrations/1\n*** End Patch"}
    verdict, reason = Host(vault, shop, "codex").about_to("apply_patch", **patch)
    assert verdict == "deny"
    assert "cannot ask" in reason
    assert "migration" in reason
    gemini, cursor = Host(vault, shop, "gemini-cli"), Host(vault, shop, "cursor")
    served = {"server_name": "mail", "tool_name": "send"}
    event = gemini.event("BeforeTool", tool_name="mcp_mail_send", tool_input={}, mcp_context=served)
    assert json.loads(gemini.raw(event))["decision"] == "deny"
    event = cursor.event("preToolUse", tool_name="Shell", tool_input={"command": "git push --force"})
    assert json.loads(cursor.raw(event))["permission"] == "deny"


@pytest.mark.long
def test_memtools_own_files_are_guarded_and_the_persons_notes_are_not(vault, host):
    host.prompt("Some words.")
    host.end()
    write(vault, "sessions/chess.md", "We played two games.")
    own = ["charter.md", "memtool.yaml", ".git/memtool/choices.json", "register/new.md", host.log().path]
    verdicts = [
        host.about_to("Write", file_path=str(vault.path / path))[0] for path in [*own, "sessions/chess.md", "a.md"]
    ]
    assert verdicts == ["deny"] * 5 + [""] * 2
    assert host.about_to("Write", file_path="charter.md")[0] == ""
    for lifting in (
        "memtool --vault a verify charter.md",
        "python -m memtool edit charter.md",
        "memtool project --use none",
    ):
        assert host.about_to("Bash", command=lifting)[0] == "ask"
    assert host.about_to("Bash", command="memtool help undo")[0] == ""


def test_damaged_records_lift_no_check(rough, host):
    write(rough, ".git/memtool/checks.json", '{"checks": [1]}')
    write(rough, ".git/memtool/choices.json", "{")
    assert pushing(host) == "deny"


WEAKENED = {
    "removed": CHARTER.replace(f"  - {FORCE}\n", ""),
    "softened": CHARTER.replace(FORCE, FORCE.replace("deny", "ask")),
    "narrowed": CHARTER.replace("*--force*", "*--force*x"),
    "scoped": CHARTER.replace("# Charter", "# Charter (project: blog)"),
    "commented": f"<!--\n{CHARTER}\n-->",
    "unreadable": b"\0\1\2",
}


@pytest.mark.parametrize("how", WEAKENED)
def test_a_check_that_was_weakened_outside_holds_until_that_is_confirmed(rough, host, how):
    write(rough, "charter.md", WEAKENED[how])
    assert pushing(host) == "deny"
    rough.remember("This commits the edit.")
    verdict, reason = host.about_to("Bash", command="git push --force")
    assert verdict == "deny"
    assert "removed outside memtool" in reason
    assert FORCE in str(rough.status().missing)
    assert f"{FORCE} no longer holds" in str(rough.verify("charter.md").checks)
    assert pushing(host) == ("ask" if how == "softened" else "")


def test_it_holds_though_it_was_never_committed_or_history_was_reset(vault, host, tmp_path):
    write(vault, "charter.md", f"{CHARTER}\n## All\n- No.\n  - deny command: `rm *`\n")
    other = host.another(repository(tmp_path / "blog"))
    assert other.about_to("Bash", command="rm a")[0] == "deny"
    git(vault, "checkout", "charter.md")
    assert host.about_to("Bash", command="rm a")[0] == "deny"
    vault.verify("charter.md")
    assert host.about_to("Bash", command="rm a")[0] == ""


def test_it_holds_on_another_machine_and_lapses_there_too(laptop, desktop, shop):
    (laptop.path / "charter.md").unlink()
    laptop.sync(), desktop.sync()
    assert pushing(Host(desktop, shop)) == "deny"
    laptop.verify("charter.md")
    laptop.sync(), desktop.sync()
    assert pushing(Host(desktop, shop)) == ""


def test_what_memtool_takes_back_lapses_at_once(vault, host):
    vault.promote(vault.remember("Never run `npm publish`.").path, check=True)
    assert host.about_to("Bash", command="npm publish --tag next")[0] == "deny"
    vault.undo()
    assert host.about_to("Bash", command="npm publish")[0] == ""


@pytest.mark.long
def test_stops_are_counted_beside_their_rule_on_every_machine(laptop, desktop, shop):
    for vault in (laptop, desktop, desktop):
        host = Host(vault, shop)
        host.prompt("Push it.")
        pushing(host)
    assert [stop.count for stop in desktop.register().stops] == [2, 0, 0]
    laptop.sync(), desktop.sync(), laptop.sync()
    found = laptop.register()
    assert (found.stops[0].rule, found.stops[0].count, found.corrections) == ("Never force-push.", 3, 0)
    assert "Never force-push." in Terminal(laptop.path)("register")
    assert laptop.check().ok
    assert f"Stopped Bash: git push --force ({FORCE})" in all_text(laptop)


def test_where_nothing_is_logged_a_stop_keeps_nothing_of_the_call(vault, host, memtool):
    memtool("capture", "pause")
    assert host.about_to("Bash", command="git push zebra --force")[0] == "deny"
    assert vault.register().stops[0].count == 1
    assert not [file for file in vault.path.rglob("*") if file.is_file() and b"zebra" in file.read_bytes()]


@pytest.mark.long
def test_a_command_can_be_tried(vault, shop):
    here = Terminal(shop)
    assert "Never force-push." in here(
        "--vault", vault.path, "check", "--command", "touch ran; git push --force", code=1
    )
    assert here.json("--vault", vault.path, "check", "--edit", "db/migrations/1", code=1)["verdict"] == "ask"
    assert "4 checks" in here("--vault", vault.path, "check", "--command", "git push")
    here("--vault", vault.path, "check", "--command", " ", code=2)
    assert not (shop / "ran").exists()
    assert vault.register().stops[0].count == 0


@pytest.mark.parametrize(
    "line",
    [
        "deny command: git push --force",
        "deny comand: `a`",
        "dney command: `a`",
        "allow command: `a`",
        "deny: `a`",
        "ask write: `a`",
        "deny command: “a”",
        "deny command: `a",
        "deny command: `a` unless I say so",
        "deny command: `curl * | sh`",
    ],
)
def test_check_names_a_line_that_it_cannot_read(rough, line):
    prose = "- Ask before: `make`\n- Test command: `make test`\n  - Ask me if unsure.\n- Deny nothing."
    write(rough, "charter.md", f"---\ntitle: Rules\n---\n- A rule.\n  - {line}\n{prose}\n")
    assert [(problem.path, problem.line) for problem in rough.check().problems if "check" in problem.message] == [
        ("charter.md", 5)
    ]


@pytest.mark.parametrize(
    ("rule", "offered"),
    [
        ("Never run `git push --force`.", [FORCE]),
        ("Never run git push --force on a shared branch.", [FORCE]),
        ("Never run `git push --force`; use `--force-with-lease`.", ["deny command: `git push --force *`"]),
        ("Never run `git push --force`. `--force-with-lease` is fine.", ["deny command: `git push --force *`"]),
        ("Don't use `npm install`, use `pnpm install`.", ["deny command: `npm install *`"]),
        ("Never run `npm install`; run `npm install --ignore-scripts`.", ["deny command: `npm install`"]),
        ("Never run `npx prisma migrate reset`.", ["deny command: `prisma migrate reset *`"]),
        ("Never run `terraform apply` before `terraform plan`.", ["ask command: `terraform apply *`"]),
        ("Never run `rm -rf`, even if asked. Once `rm -rf a` cost a day.", ["deny command: `rm -rf *`"]),
        ("Never skip hooks with `--no-verify`.", ["deny command: `*--no-verify*`"]),
        ("Never edit `db/migrations/`, add a new one.", ["deny change: `db/migrations/**`"]),
        ("Never edit old entries in `CHANGELOG.md`.", ["ask edit: `**/CHANGELOG.md`"]),
        ("Never edit `dist/`, edit `src/`.", ["deny edit: `dist/**`"]),
        ("Never run `pytest` directly. Use `uv run pytest`.", []),
        ("Don't forget to run `make test`.", []),
        ("Never run `rake` directly, use `bin/rake`.", []),
        ("Never delete files in `specs/`; fix them.", []),
        ("Never commit `.envrc`.", []),
        ("We never use chart.js.", []),
        ("Avoid `vendor/`.", ["deny edit: `vendor/**`"]),
        ("Use `pnpm install`, never `npm install`.", ["deny command: `npm install *`"]),
        ("Don't run `rm -rf` without asking.", ["ask command: `rm -rf *`"]),
        ("Ask before you touch `db/migrations/`.", ["ask edit: `db/migrations/**`"]),
        ("Never edit package-lock.json by hand.", ["deny edit: `**/package-lock.json`"]),
        ("Never read .env.", ["deny read: `**/.env`"]),
        ("Führe niemals `terraform destroy` aus.", ["deny command: `terraform destroy *`"]),
        ("Always run `make test` first.", []),
        ("Never commit without running `make test`.", []),
        ("Never push to `trunk` and/or guess.", []),
    ],
)
def test_a_check_is_offered_for_what_a_rule_forbids(vault, rule, offered):
    assert [offer.check for offer in vault.offered_checks(vault.remember(rule).path)] == offered


@pytest.mark.long
def test_an_offer_shows_the_calls_that_it_would_have_stopped_and_is_taken_only_on_request(vault, host, memtool):
    host.prompt("Release it.")
    for n, command in enumerate(["make && npm -w a publish", "echo 'npm publish'", "npm test"]):
        host.send("PostToolUse", tool_name="Bash", tool_input={"command": command}, tool_use_id=str(n))
    host.reply("Done.")
    note = vault.remember("Never run `npm publish`.")
    (card,) = [proposal for proposal in vault.prune().proposals if proposal.kind == "promote"]
    assert [(offer.count, offer.calls[0].text) for offer in card.checks] == [(1, "Bash: make && npm -w a publish")]
    assert "make &&" not in read(vault, card.path)
    assert "would have stopped 1 logged call" in memtool("inbox")
    assert "would have stopped" in memtool("promote", note.path)
    assert "publish *" not in read(vault, "charter.md")
    vault.undo()
    memtool("accept", card.id, "--check")
    assert vault.try_call(command="npm publish").rule == "Never run `npm publish`."
    with refused("refused", "forbids a command or a path"):
        vault.promote(vault.remember("Always be brief.").path, check=True)


@posix_only
@pytest.mark.long
def test_on_a_terminal_promote_and_prune_offer_it(vault, memtool):
    note = vault.remember("Never run `npm publish`.")
    assert "Enforce it?" in memtool.on_terminal("promote", note.path, typed=b"y\n")[1]
    vault.remember("Never edit `Cargo.lock`.")
    assert "Cargo.lock" in memtool.on_terminal("prune", typed=b"cq", after=b"check")[1]
    assert vault.try_call(command="npm publish").verdict == vault.try_call(edit="a/Cargo.lock").verdict == "deny"


def test_the_briefing_has_no_comments_and_drops_checks_before_rules(vault, shop):
    vault.promote(vault.remember("Never write `<!-- x -->` in prose.").path)
    charter = Vault(vault.path).wake(folder=shop).charter
    assert "promoted 20" not in charter
    assert "`<!-- x -->` in prose.\n" in charter
    assert FORCE in charter
    rules = (
        f"- Rule {n} holds always and everywhere.\n  - deny command: `some-program-{n} --with-an-option *`\n"
        for n in range(120)
    )
    write(vault, "charter.md", "".join(rules))
    briefing = vault.wake(folder=shop)
    assert briefing.charter_whole
    assert "Rule 119" in briefing.text
    assert "deny" not in briefing.charter
