import random

import networkx as nx
import numpy as np
import pytest
from hosts import repository
from support import git, read, refused, write
from toolbox import CODE, FAMILIES, INVOICE, PHOTOS, some_uses, use

from memtool import Reader, Vault
from memtool.mnestome import clusters
from memtool.mnestome.families import name_for
from memtool.mnestome.log_uses import executors_in


def members(found):
    return {frozenset(trace.executors) - {"notify"} for trace in found.traces}


def test_families_are_found_with_specialists_and_a_frontier(vault):
    vault.record(some_uses(150))
    found = vault.traces()
    assert found.significant
    assert found.modularity > found.chance + 0.3
    assert members(found) == set(map(frozenset, FAMILIES.values()))
    assert [(executor.name, len(executor.traces)) for executor in found.frontier] == [("notify", 2)]
    assert all(trace.maturity == "mature" and "notify" not in trace.specialists for trace in found.traces)
    assert set(found.of("Grep").specialists) == set(CODE)


@pytest.mark.long
def test_the_result_does_not_depend_on_the_process(vault, memtool):
    vault.record(some_uses(60))
    one, other = (memtool.json("traces", "--all-time", env={"PYTHONHASHSEED": seed}) for seed in "12")
    assert one == other
    assert len(one["traces"]) == 3


def test_a_hub_does_not_melt_them(vault):
    vault.record(some_uses(150, hub="Read"))
    found = vault.traces()
    assert members(found) == set(map(frozenset, FAMILIES.values()))
    assert [executor.name for executor in found.frontier] == ["Read", "notify"]


@pytest.mark.parametrize("uses", [[], [use("a")], [use("a", "b")], [use("a", "b"), use("c", "d")]])
def test_empty_tiny_and_disconnected_graphs_have_no_structure_yet(vault, uses):
    vault.record(uses)
    found = vault.traces()
    assert not found.significant
    assert found.traces == []
    assert "no structure yet" in found.missing[-1]


def test_noise_has_no_structure(vault):
    chance = random.Random(0)
    vault.record([use(*chance.sample([f"t{n}" for n in range(40)], 4)) for _ in range(60)])
    found = vault.traces()
    assert found.modularity > 0.15
    assert not found.significant
    assert found.traces == []


def test_a_trace_keeps_its_identity_and_the_name_it_was_given(vault):
    vault.record(some_uses(90))
    before = vault.traces().of("Grep")
    write(vault, "mnestome/traces.yaml", read(vault, "mnestome/traces.yaml").replace(before.name, "coding"))
    vault.record([use("Grep", "Edit", "ruff check")] * 5)
    after = vault.traces().of("ruff check")
    assert (before.change, after.change, after.id, after.name) == ("born", "grew", before.id, "coding")
    vault.record([use("pytest", "git diff")] * 300 + [use("Grep", "Edit")] * 300)
    parts = [vault.traces().of(name) for name in ("Grep", "pytest")]
    assert [trace.change for trace in parts] == ["split", "split"]
    assert {(trace.id == before.id, trace.split_from) for trace in parts} == {(True, None), (False, before.id)}


def test_clustering_reaches_the_best_known_split_of_the_karate_club():
    weights = nx.to_numpy_array(nx.karate_club_graph(), weight=None)
    assert clusters.cluster(weights)[1] == pytest.approx(0.4198, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_a_shuffle_keeps_sizes_and_frequencies(seed):
    chance = np.random.default_rng(seed)
    drawn = [chance.choice(12, chance.integers(2, 6), replace=False) for _ in range(50)]
    requests, tools = np.repeat(np.arange(50), list(map(len, drawn))), np.concatenate(drawn)
    mixed = clusters.shuffled(requests, tools, 12, chance)
    assert sorted(mixed) == sorted(tools)
    assert (mixed != tools).mean() > 0.5
    assert len(set(zip(requests, mixed, strict=True))) == len(tools)


def test_suggest_finds_the_trace_then_ranks_with_reasons(vault):
    vault.record(some_uses(150))
    found = vault.suggest("a bill came by email")
    assert found.trace == vault.traces().of("pdf_text").name
    assert {executor.name for executor in found.executors} == {*INVOICE, "notify"}
    assert [executor.name for executor in found.executors if executor.frontier] == ["notify"]
    (following,) = vault.suggest(after=PHOTOS[0], limit=1).executors
    assert following.name == PHOTOS[1]
    assert "followed list_files" in following.why


def test_suggest_with_no_past(vault):
    assert vault.suggest("get the text out of a PDF").executors[0].name == "pdf_text"
    assert "Nothing like this" in vault.suggest("who won the cup final").missing[0]
    with refused("usage", "empty"):
        vault.suggest(" ")


@pytest.mark.long
def test_an_agent_gets_suggestions_from_its_own_project_only(vault, host, tmp_path):
    other = host.another(repository(tmp_path / "clinic"))
    for session, tool in ((host, "Shipper"), (other, "Scanner")):
        session.prompt("look up the patient's parcel")
        session.send("PostToolUse", tool_name=tool)
        session.reply("Done.")
        session.end()
    vault.traces()
    with host.serving() as agent:
        said = agent.call("suggest", request="look up the patient's parcel")
        agent.call("want", tool="print a label", after="Shipper")
    assert "Shipper" in said
    assert "Scanner" not in said
    assert vault.synt().noise[0].after == ["Shipper"]
    agent = Vault(vault.path, reader=Reader("claude-code", "shop"))
    with refused("not-found"):
        agent.want("Scanner", reason="failed")
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: sessions, private: true}]\n")
    assert "Shipper" not in str(agent.suggest("look up the patient's parcel"))


def test_a_trace_is_not_named_to_an_agent_after_another_projects_tools(vault):
    vault.record([*some_uses(60), *[use("layoffs", "lawyers", "pandoc", project="other")] * 9])
    vault.record([use("pandoc", context="convert the readme", project="shop")])
    found = Vault(vault.path, reader=Reader("helper", "shop")).suggest("convert the readme")
    assert [executor.name for executor in found.executors][:1] == ["pandoc"]
    assert "layoffs" not in str(found)


def test_names_outlast_a_typing_slip_and_the_erasing_of_another_project(vault):
    vault.record([*some_uses(60), *[use("layoffs", "lawyers", project="other")] * 9])
    write(vault, "a.md", "---\nproject: other\n---\nA note.\n")
    path, old = "mnestome/traces.yaml", vault.traces().of("Grep")
    write(vault, path, read(vault, path).replace(old.name, "coding"))
    vault.traces()
    write(vault, path, read(vault, path).replace("maturity:", "maturity: a: ["))
    assert vault.traces().of("Grep").name == "coding"
    vault.erase(project="other", confirm=True)
    assert (vault.traces().of("Grep").name, vault.traces().of("Grep").id) == ("coding", old.id)
    assert "layoffs" not in git(vault, "log", "--all", "-p")


@pytest.mark.parametrize(
    ("call", "executors"),
    [
        ("Bash: for f in config.go main.go; do gofmt -l $f; done", ["gofmt"]),
        ("Bash: git add a && git commit -m \"$(cat <<'EOF' …", ["git add", "git commit"]),
        ('Bash: python3 -c "import os; config.go; print(1) …', ["python3"]),
        ("Bash: FILES=(a.go config.go); npm run lint 2>&1 | tail -3", ["npm run lint", "tail"]),
        (f"Bash: {'git add ' + 'x' * 181} && git com …", ["git add", "git"]),
    ],
)
def test_only_programs_are_taken_from_a_command(call, executors):
    assert executors_in(call) == executors


@pytest.mark.parametrize(
    ("uses", "name"),
    [
        ({"TaskUpdate": 30, "Glob": 30, "Edit": 40, "Write": 5}, "editing"),
        ({"go tool": 9, "go doc": 8, "head": 12}, "go tools"),
        ({"gh pr": 9, "git push": 7}, "GitHub + git"),
        ({"scan": 9, "file_invoice": 3, "ocr": 2}, "scan + file_invoice"),
    ],
)
def test_a_trace_is_named_by_what_it_is_mostly_used_for(uses, name):
    assert name_for(list(uses), uses) == name
