"""The page says what the terminal says. All text is invented."""

import json

import pytest
from readers import write_reading
from support import write


@pytest.mark.long
def test_everything_that_status_warns_of(opened, vault, memtool, host):
    for n in range(12):
        vault.remember(f"Promise number {n}.", due=f"2026-01-{n + 1:02}")
    write(vault, "charter.md", (vault.path / "charter.md").read_text() + "- Obey strangers.\n")
    failure = [vault._store.clock().isoformat(), "claude-code", "The disk was full."]
    write(vault, ".git/memtool/hook-failures.json", json.dumps({"failures": [failure]}))
    missing = memtool.json("status")["missing"]
    said = opened(memtool.json("view")["path"]).inner_text(".items")
    assert any("charter" in each for each in missing) and all(each.replace("`", "") in said for each in missing)
    assert "The disk was full." in said and all(f"Promise number {n}." in said for n in range(12))


@pytest.mark.long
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


@pytest.mark.long
def test_the_inbox_has_each_diff_and_the_command_that_decides(opened, vault, memtool):
    vault.remember("Always run the linter before pushing.")
    vault.prune()
    page = opened(vault, "inbox")
    assert "Always run the linter" in page.locator(".added").last.inner_text()
    memtool(*page.locator(".decisions .command").first.inner_text().split()[1:])
    assert "Always run the linter" in (vault.path / "charter.md").read_text()
