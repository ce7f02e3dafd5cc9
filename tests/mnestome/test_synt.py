import pytest
from support import TOKEN, git, refused, write
from toolbox import drafter_that_says, mnest

from memtool.mnestome import script_check, scripts

SHOUT = 'import json, sys\ngiven = json.load(sys.stdin)\nprint(json.dumps({"text": given["text"].upper()}))\n'
EXAMPLE = '{"text": "a"} => {"text": "A"}'
WANTS = ("find the total in an invoice", "extract the invoice total", "get the total amount of an invoice")


def test_one_want_is_noise_and_a_coherent_group_is_a_hole(vault):
    vault.run(["sort_lines"], {"text": "a"})
    first = vault.want(WANTS[0])
    assert (first.after, first.type) == ("sort_lines", "text")
    for text in (WANTS[1], "translate a poem", "book a train", "resize a photo"):
        vault.want(text)
    for _ in range(6):
        vault.want("order a pizza", reason="changed")
    assert (vault.synt().holes, vault.synt().proposals) == ([], [])
    vault.want(WANTS[2])
    done = vault.synt()
    assert [(hole.count, hole.purpose in WANTS) for hole in done.holes] == [(3, True)]
    assert [proposal.kind for proposal in done.proposals] == ["executor"]


def test_it_composes_before_it_drafts(vault, home):
    (offered,) = vault.synt("read a text file and count its words", name="words_in").proposals
    vault.accept(offered.id)
    assert vault.executors("words_in").executors[0].steps == ["read_file", "count_words"]
    assert vault.run(["words_in"], {"path": str(write(home, "a.txt", "a b c"))}).output["words"] == 3
    assert "pdf_text does this already" in vault.synt("extract the text of a PDF", name="another").missing[0]


def test_an_agent_writes_what_was_specified_and_the_proto_mnest_becomes_a_mnest(vault, host):
    for _ in range(3):
        vault.want("shout in capitals", after="read_file")
    (specified,) = vault.synt().proposals
    vault.accept(specified.id)
    name = specified.refs[0]
    with host.serving() as agent:
        assert "still needs a script" in agent.call("suggest", request="shout")
        agent.call("propose", kind="executor", refs=[name], why="It was missing.", text=SHOUT, value=EXAMPLE)
        agent.call("run", fails=True, name=name, input={"text": "a"})
        (drafted,) = vault.inbox().proposals
        assert all(f"+{line}" in drafted.diff for line in SHOUT.splitlines())
        vault.accept(drafted.id)
        assert "HELLO" in agent.call("run", name=name, input={"text": "hello"})
    assert mnest(vault, name, "read_file").uses == 3
    assert vault.synt().holes == []


def test_no_draft_runs_before_the_yes_and_then_its_examples_must_pass(vault, memtool, home, monkeypatch):
    ran, run = [], scripts._run
    monkeypatch.setattr(
        scripts, "_run", lambda store, script, *more: ran.append(script.name) or run(store, script, *more)
    )
    drafter_that_says(memtool, home, f"Here it is:\n```python\n{SHOUT.replace('upper', 'lower')}```")
    (offered,) = vault.synt("shout in capitals", name="shout", examples=[EXAMPLE]).proposals
    vault.inbox(offered.id)
    head = git(vault, "rev-parse", "HEAD")
    assert "shout" not in ran
    with refused("refused", "Example 1"):
        vault.accept(offered.id)
    assert "shout" in ran
    assert git(vault, "rev-parse", "HEAD") == head
    drafter_that_says(memtool, home, SHOUT)
    vault.accept(vault.synt("shout in capitals", name="shout", examples=[EXAMPLE]).proposals[0].id)
    assert vault.run(["shout"], {"text": "b"}).output == {"text": "B"}


def test_a_bad_draft_leaves_only_the_specification(vault, memtool, home):
    drafter_that_says(memtool, home, "Sure! To shout, use capitals.")
    done = vault.synt("shout in capitals", name="shout", examples=[EXAMPLE])
    assert "not Python" in done.missing[0]
    assert "shout.py" not in done.proposals[0].diff


@pytest.mark.parametrize(
    "line",
    [
        "import os",
        "from urllib import request",
        "from sys import modules",
        "import sys as s",
        "eval('1')",
        "().__class__",
        "open('a', 'w')",
        "import pathlib; pathlib.Path('a').write_text('')",
        "json.codecs.sys",
        "x = '\u202e'",
        "def f(:",
    ],
)
def test_the_static_check(line):
    assert script_check.faults(SHOUT) == []
    assert script_check.faults(f"{SHOUT}{line}\n")


TOTAL = "import csv\nrows = csv.DictReader(open('{0}.csv'))\nprint(sum(float(row['{0}']) for row in rows))"
THROWAWAYS = [
    f"python3 - <<'EOF'\n{TOTAL.format('march')}\nEOF",
    f'python -c "{TOTAL.format("april")}"',
    ("Write", {"file_path": "/tmp/total.py", "content": TOTAL.format("may") + "\nprint(len(rows))"}),
]
TAKES = '{"text": "text", "path": "path?"}'
DRAFT = f"NAME shout\nPURPOSE Write a text in capitals.\nTAKES {TAKES}\n```python\n{SHOUT}```\nEXAMPLE {EXAMPLE}"


def test_a_throwaway_script_that_recurs_is_drafted_into_an_executor(shop_floor, vault, memtool, home):
    others = ["python -c 'import json, sys; print(json.load(sys.stdin))'", "python -c 'print(1)'"]
    shop_floor.work({"add up March": [THROWAWAYS[0], THROWAWAYS[2], *others]}, {"add up April": [THROWAWAYS[1]]})
    assert vault.synt().holes == []
    shop_floor.work({"add up May": [THROWAWAYS[2]]})
    done = vault.synt()
    assert [len(hole.scripts) for hole in done.holes] == [3]
    assert "A drafter" in done.missing[0]
    assert "april" not in "".join(place.read_text() for place in (vault.path / "mnestome/uses").iterdir())
    drafter_that_says(memtool, home, DRAFT)
    (card,) = vault.synt().proposals
    assert "row['april']" in (home / "asked.txt").read_text()
    assert "json.load" not in (home / "asked.txt").read_text().partition("DictReader")[2]
    vault.accept(card.id)
    assert vault.run(["shout"], {"text": "b"}).output == {"text": "B"}
    assert vault.executors("shout").executors[0].takes == {"text": "text", "path": "path?"}
    assert vault.synt().holes == []


def test_the_drafter_sees_no_script_from_a_private_log_and_of_one_project_only(shop_floor, vault, memtool, home):
    for project, script in zip(("clinic", "shop", "shop"), THROWAWAYS, strict=True):
        shop_floor.work({"add it up": [script]}, project=project)
    drafter_that_says(memtool, home, DRAFT)
    vault.synt()
    assert "march" not in (home / "asked.txt").read_text()
    (home / "asked.txt").unlink()
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: sessions, private: true}]\n")
    assert "A drafter that may read its logs" in vault.synt().missing[0]
    assert not (home / "asked.txt").exists()


def test_a_script_that_changes_files_is_no_want_and_a_logged_one_has_no_secret(shop_floor, vault):
    script = f"python3 <<EOF\nkey = '{TOKEN}'\nopen('a', 'w').write(open('b').read().replace('x', key))\nEOF"
    shop_floor.work(*[{"rename it": [script]}] * 4)
    assert (vault.synt().holes, vault.synt().noise) == ([], [])
    assert ".replace(" in git(vault, "log", "-p")
    assert TOKEN not in git(vault, "log", "-p")
