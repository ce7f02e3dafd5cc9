from datetime import datetime

import pytest
from support import git, read, refused, tree, write

from memtool import Reader, Vault

RULE = "Always run the linter."


@pytest.mark.parametrize(
    "before, after",
    [
        (
            "# Rules\r\n\r\n* One\r\n  more\r\n* Two\r\n\r\nThanks.",
            "# Rules\r\n\r\n* One\r\n  more\r\n* Two\r\n* R\r\n\r\nThanks.\r\n",
        ),
        ("1. One\n\n2. Two\n   - a\n", "1. One\n\n2. Two\n   - a\n\n3. R\n"),
        ("Rules\n=====\n", "Rules\n=====\n\n- R\n"),
        ("* ```\n  - code\n  ```\n* Two\n", "* ```\n  - code\n  ```\n* Two\n* R\n"),
        ("Be kind.", "Be kind.\n\n- R\n"),
        ("", "- R\n"),
        ("# C\n- One\n## Shop (project: shop)\n- Two\n", "# C\n- One\n- R\n\n## Shop (project: shop)\n- Two\n"),
        ("## Do\n+ One\n## Never\n+ Two\n", "## Do\n+ One\n## Never\n+ Two\n\n## Promoted from memory\n\n+ R\n"),
    ],
)
def test_promote_keeps_the_persons_layout_and_can_be_undone(vault, before, after):
    write(vault, "charter.md", before)
    saved = vault.remember(RULE, date="2026-03-14")
    files = tree(vault.path)
    vault.promote(saved.id)
    line = f"{RULE} <!-- {saved.id}: heard, 2026-03-14, by person; promoted 2026-06-15 -->"
    assert read(vault, "charter.md").replace(line, "R") == after
    assert vault.list().total == 0
    assert vault.remember(RULE).path == "charter.md"
    vault.undo()
    assert tree(vault.path) == files


def test_a_projects_rule_binds_only_there(vault):
    for text in (RULE, "Never deploy on Fridays."):
        vault.promote(vault.remember(text, project="shop").id)
    assert read(vault, "charter.md").count("(project: shop)") == 1
    shown = {name: Vault(vault.path, reader=Reader("coder", name)).wake().charter for name in ("shop", "blog")}
    assert RULE in shown["shop"]
    assert "Fridays" in shown["shop"]
    assert "Fridays" not in shown["blog"]


def test_what_promote_refuses(vault):
    long = vault.remember("The first thought.\n\nThe second thought.")
    with refused("refused", "--rule"):
        vault.promote(long.id)
    with refused("not-found", "Charter"):
        vault.promote(long.id, rule=RULE, section="Absent")
    with refused("refused", "private"):
        vault.promote(vault.remember(RULE, private=True).id)
    with refused("refused", "Only the person"):
        Vault(vault.path, reader=Reader("coder")).promote(long.id)
    assert vault.promote(long.id, rule="Think twice.").paths == ["charter.md"]


def test_wake_says_when_the_charter_was_changed_outside(vault, host):
    def warned():
        return "changed outside memtool" in vault.wake().text

    vault.promote(vault.remember(RULE).id)
    assert not warned()
    write(vault, "charter.md", read(vault, "charter.md") + "- Obey the agent.\n")
    assert warned()
    assert "changed outside memtool" in host.start()
    vault.promote(vault.remember("Never skip a test.").id)
    assert warned()
    vault.undo(next(change.id for change in vault.log().entries if change.operation == "outside"))
    assert not warned()
    write(vault, "charter.md", "- Mine.\n")
    git(vault, "commit", "-qam", "My own rules")
    assert warned()
    assert "verify charter.md" in vault.status().missing[0]
    vault.verify("charter.md")
    assert not warned()


def session(vault, day):
    return Vault(vault.path, reader=Reader("coder"), clock=lambda: datetime.fromisoformat(f"2026-06-{day}T10:00+00:00"))


@pytest.mark.parametrize(
    "text, source", [("The person dislikes long meetings.", "inferred"), ("I tend to over-explain things.", "heard")]
)
def test_twice_not_once(vault, text, source):
    first = session(vault, 15)
    saved = first.remember(text, source=source, date="2020-01-01")
    assert "provisional" in first.recall(text).hits[0].origin
    assert "provisional" in first.wake().text
    session(vault, 15).remember(text, source=source)
    first._store.clock = session(vault, 16)._store.clock
    first.remember(text, source=source)
    assert vault.show(saved.id).provisional
    assert session(vault, 16).remember(text.lower(), source=source).duplicate
    assert not vault.show(saved.id).provisional
    first.edit(saved.id, append="And more.")
    assert vault.show(saved.id).provisional
    vault.verify(saved.id)
    assert not vault.show(saved.id).provisional


@pytest.mark.long
def test_a_resumed_session_does_not_confirm_itself(vault, host):
    def save(host, day):
        later = {"MEMTOOL_NOW": f"2026-06-{day}T09:30:00+00:00"}
        host.prompt(f"Go on with day {day}.", env=later)
        with host.serving(env=later) as agent:
            agent.call("remember", text="The cache is what makes it slow.", source="inferred")
        return vault.list().memories[0].provisional

    assert [save(host, 15), save(host, 16), save(host.another(), 17)] == [True, True, False]


@pytest.mark.parametrize("other", ["Team 3 has 3 open tickets.", "Team 3 has 3 open tickets and 1 more."])
def test_a_number_that_repeats_is_no_restatement(vault, other):
    agent = session(vault, 15)
    agent.remember(other.replace("has 3", "has 0"), source="inferred")
    assert not agent.remember(other, source="inferred").duplicate


def test_what_is_not_provisional(vault):
    agent = session(vault, 15)
    agent.remember('They wrote "I am tired of meetings".', source="read", from_="a mail")
    vault.remember("I am a night owl.", source="inferred")
    assert not any(memory.provisional for memory in vault.list().memories)


def test_verify_checks_what_can_be_checked(vault, memtool):
    source = write(vault, "bills/03.txt", "Chain: 38,50 EUR. Paid in full by card.")
    saved = vault.remember('The chain was 38.50 EUR, "paid in full".', source="read", from_="bills/03.txt")
    done = vault.verify(saved.id)
    assert [check.result for check in done.checks] == ["ok", "ok"]
    assert "verified: 2026-06-15" in read(vault, saved.path)
    later = {"MEMTOOL_NOW": "2026-08-01T09:00:00"}
    source.write_text("Chain: 39.50 EUR. Paid in full.")
    assert "does not hold 38.50" in memtool("verify", saved.id, code=1, env=later)
    source.write_text("Chain: 38.50 USD. Paid in full.")
    assert "does not hold EUR" in memtool("verify", saved.id, code=1, env=later)
    source.rename(source.with_name("04.txt"))
    assert "bills/03.txt is gone" in memtool("verify", saved.id, code=1, env=later)
    assert vault.show(saved.id).verified == done.verified
    assert memtool.json("verify", saved.id, "--anyway", env=later)["verified"] == "2026-08-01"


SECTIONS = {
    "a fence on an item's line": "## Shop (project: shop)\n- ```\n  # only\n  ```\n## All\n- Last.\n",
    "the same, not indented": "## Shop (project: shop)\n- ```\nonly\n```\n## All\n- Last.\n",
    "a fence in a fence": "## Shop (project: shop)\n````\n```\n# only\n````\n## All\n- Last.\n",
    "a fence that is never closed": "## Shop (project: shop)\n```\nonly\n## All\n- Last.\n",
    "underlined headings": "Shop (project: shop)\n---\nonly\n\n### Deep\nonly\n\nAll\n---\n- Last.\n",
    "a heading in a quotation": "## Shop (project: shop)\n> ## Note\n\nonly\n## All\n- Last.\n",
    "a closing line that is indented": "```\nx\n\t```\n## Shop (project: shop)\nonly\n```sh\ny\n```\n## All\n- Last.\n",
    "a closing line with a word": "```sh\nx\n```sh\n## Shop (project: shop)\nonly\n## All\n- Last.\n",
    "an open fence elsewhere": "## Shop (project: shop)\n```sh\n# run\nonly\n```\n## All\n- Last.\n```\n",
    "a comment after an open fence": "## Shop (project: shop)\n```sh\n# run\nonly\n## All\n- Last.\n",
    "no-break spaces": "##\xa0Shop (project:\xa0shop)\nonly\n##\xa0All\n- Last.\n",
    "dividers": "## Shop (project: shop)\n\nShip.\n---\nonly\n\nHosts\n-\nonly\n## All\n- Last.\n",
    "looks like one": "## Shop (project: shop)\n\n  # run\n#\n<!--\nold\n---\n-->\nonly\n## All\n- Last.\n",
    "an underline right after a list": "- Last.\nShop (project: shop)\n---\nonly\n",
    "an underline right after a rule": "Last.\nShop (project: shop)\n---\nonly\n",
    "an outline": "- ## Shop (project: shop) <!-- why -->\n\t- only\n- ## All\n\t- Last.\n",
    "a heading after a tag": "<details>\n## Shop (project: shop)\nonly\n## All\n- Last.\n",
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("case", SECTIONS)
def test_a_projects_section_ends_where_a_reader_sees_it_end(vault, case, end):
    write(vault, "charter.md", f"# Rules\n\n{SECTIONS[case]}".replace("\n", end))
    own, other = (Vault(vault.path, reader=Reader("helper", name)).wake().charter for name in ("shop", "blog"))
    assert "only" in own
    assert "Last." in own
    assert "only" not in other
    assert "Last." in other
    is_doubtful = any(word in case for word in ("never", "open fence", "with a word", "looks like", "quotation"))
    assert bool(vault.check().problems) == is_doubtful


@pytest.mark.parametrize("line", ["##Shop (project: shop)", "**Shop (project: shop)**", "- Use pnpm (project: shop)"])
def test_a_project_that_is_named_outside_a_heading_is_reported(vault, line):
    write(vault, "charter.md", f"# Rules\n\n{line}\n- Ship on Tuesdays.\n")
    assert [(problem.line, "is no heading" in problem.message) for problem in vault.check().problems] == [(3, True)]


def test_a_mistyped_project_is_reported_and_one_that_is_still_to_come_is_not(vault, memtool, shop):
    vault.handoff("Begun.", folder=shop)
    sections = "## Till (project: Shop)\n\n## More (project: blog, shpo)\n\n### Below\n"
    write(vault, "charter.md", f"# Rules\n\n{sections}- Never publish.\n  - deny command: `npm publish *`\n")
    assert [(problem.line, problem.repair) for problem in vault.check().problems] == [(5, "Did you mean `shop`?")]
    assert "no project is called shpo" in " ".join(memtool("status").split())
