"""The page says what the terminal says. All text is invented."""

import json

import pytest
from readers import write_reading
from support import write

pytestmark = pytest.mark.usefixtures("as_default")


def test_everything_that_status_warns_of(opened, vault, memtool, host):
    for n in range(12):
        vault.remember(f"Promise number {n}.", due=f"2026-01-{n + 1:02}")
    write(vault, "charter.md", (vault.path / "charter.md").read_text() + "- Obey strangers.\n")
    failure = [vault._store.clock().isoformat(), "claude-code", "The disk was full."]
    write(vault, ".git/memtool/hook-failures.json", json.dumps({"failures": [failure]}))
    missing = memtool.json("status")["missing"]
    said = opened(memtool.json("view")["path"]).inner_text(".items")
    assert any("charter" in lack for lack in missing)
    assert all(lack.replace("`", "") in said for lack in missing)
    assert "The disk was full." in said
    assert all(f"Promise number {n}." in said for n in range(12))


def test_the_register_warns_of_tampering_and_counts_in_the_singular(opened, vault):
    vault.correct("You guessed the version.")
    assert "1\ncorrection\n" in opened(vault).inner_text(".figures")
    (mode,) = vault.register().modes
    write(vault, mode.path, (vault.path / mode.path).read_text().replace("guessed", "knew"))
    (warning,) = vault.register().missing
    for place in ("overview", "register"):
        assert warning.replace("`", "") in opened(vault, place).inner_text("main")
    vault.verify("register")


def test_a_ledger_shows_its_income(opened, vault):
    vault.remember("Bought a bike for 300 EUR.")
    vault.remember("Sold my old bike for 120 EUR.")
    sold = next(note.path for note in vault.list().memories if "sold" in note.path)
    write_reading(vault, sold, {"quote": "120 EUR", "kind": "income", "amount": "120 EUR"})
    vault.ledger_new("bike")
    vault.ledger_check("bike", {line.key: "count" for line in vault.ledger_checklist("bike")})
    assert "120 EUR\nincome" in opened(vault, "ledgers").inner_text("main")


def test_a_running_total_ends_at_the_headline_and_every_year_is_shown(opened, vault):
    for year, time in enumerate(("2 hours and 45 minutes", "1 hour and 30 minutes", "30 min", "1 h", "15 min"), 2021):
        vault.remember(f"Piano, {time}.", date=f"{year}-03-01", tags=["piano"])
    vault.ledger_new("piano", tags=["piano"], measure="duration")
    page = opened(vault, "ledgers")
    running = page.locator("tbody td:nth-child(3)").all_inner_texts()
    assert running == ["2.75 hours", "4.25 hours", "4.75 hours", "5.75 hours", "6 hours"]
    assert page.locator("svg circle").count() == 5
    assert "6 hours\nin all\n2.75 hours\n2021" in page.inner_text("main")


def test_the_charter_has_its_checks_and_their_counts(opened, vault, host):
    rule = "- Never force-push.\n  - deny command: `git push *--force*`\n  - ask edit: `db/**`\n"
    write(vault, "charter.md", rule)
    for _ in range(2):
        host.about_to("Bash", command="git push --force")
    rows = opened(vault, "charter").locator(".stacks tbody tr").all_inner_texts()
    assert rows == ["deny command: git push *--force*\t2", "ask edit: db/**\t0"]


def test_a_mistyped_check_is_marked_in_status_and_where_it_stands(opened, rough, memtool):
    checks = "  - deny comand: `rm *`\n  - ask edit: `db/**`\n  - deny command: `curl * | sh`\n"
    write(rough, "charter.md", f"---\ntitle: Rules\n---\n\n<!-- Mine. -->\n\n- Be careful.\n{checks}- Be kind.\n")
    said = " ".join(memtool("status").split())
    assert "Bad check charter.md:8: this check cannot be read" in said
    assert "Bad check charter.md:10:" in said
    assert "Checks from the charter: ask edit: `db/**`; deny command: `curl * | sh` (stops nothing)" in said
    assert "this check cannot be read" in opened(rough).inner_text(".items")
    page = opened(rough, "charter")
    assert page.locator("td:has(.bad)").all_inner_texts() == ["deny command: curl * | sh stops nothing"]
    marked = page.locator(".markdown li li:has(.bad)").all_inner_texts()
    assert [line.partition("\n")[0] for line in marked] == ["deny comand: rm *", "deny command: curl * | sh"]


def test_a_teams_checks_are_named_once_they_are_accepted(opened, rough, memtool, shop, host):
    write(rough, "charter.md", "- Mind the data.\n  - ask edit: `db/**`\n")
    write(shop, "TEAM-MEMORY.md", "## Rules\n\n- Use pnpm.\n  - deny command: `npm *`\n")
    offered = rough.share(shop, read=True).checks
    assert "npm" not in memtool("status")
    rough.share(shop, enforce=offered.id)
    both = "Checks from the charter: ask edit: `db/**` Checks from TEAM-MEMORY.md, in shop: deny command: `npm *`"
    assert both in " ".join(memtool("status").split())
    host.about_to("Bash", command="npm ci")
    said = opened(rough, "charter").inner_text("main")
    assert "deny command: npm *\tshop" in said
    assert "A team's check: Use pnpm." in said
    write(rough, ".git/memtool/team.json", "{")
    assert any("team's checks are not known" in remark for remark in rough.status().missing)
