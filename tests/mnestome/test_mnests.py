import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import TOKEN, git, read, refused, tree, write
from toolbox import mnest, script, short_lived, some_uses, use

from memtool import Reader, Vault
from memtool.mnestome.graph import Fold
from memtool.mnestome.log_uses import programs

GRAPH = "mnestome/graph.yaml"


def log_of(vault):
    return sorted((vault.path / "mnestome/uses").iterdir())[-1]


def test_a_bond_records_frequency_order_context_and_outcome(vault):
    vault.record([use("b", "a"), use("b", "a"), use("a", "b", outcome="failure", context="the last")])
    graph = yaml.safe_load(read(vault, GRAPH))
    (bond,) = graph["mnests"]
    assert (bond["pair"], bond["uses"], bond["successes"], bond["in_order"]) == (["a", "b"], 3, 2, 1)
    assert bond["context"] == "the last"
    assert 1.99 < bond["weight"] <= 2
    assert graph["clock"] == 6


def test_time_is_use_and_never_days(vault, monkeypatch):
    short_lived(vault)
    vault.record([use("a", "b")])
    monkeypatch.setenv("MEMTOOL_NOW", "2029-01-01T00:00:00+00:00")
    assert mnest(vault, "a", "b").weight == 1
    vault.record([use("c", "d")] * 50)
    assert mnest(vault, "a", "b").weight == 0.5


def test_a_use_changes_only_its_own_lines(vault):
    vault.record(some_uses(40))
    before = set(read(vault, GRAPH).splitlines())
    vault.record([use("Grep", "Edit")])
    assert len(set(read(vault, GRAPH).splitlines()) - before) == 5


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=4), max_size=30), st.integers(0, 30))
def test_a_freeze_loses_no_use_and_stops_the_clock(requests, at):
    def folded(events):
        fold = Fold({}, 20)
        for event in events:
            fold.take({"time": "t", **event})
        return fold.finish()

    before, meanwhile = ([{"tools": tools} for tools in part] for part in (requests[:at], requests[at:]))
    frozen = folded([*before, {"freeze": True}, *meanwhile])
    assert (frozen.mnests, frozen.clock) == (folded(before).mnests, folded(before).clock)
    resumed = folded([*before, {"freeze": True}, *meanwhile, {"defrost": True}])
    assert resumed.clock == frozen.clock
    counts = [
        {pair: mnest.uses for pair, mnest in graph.mnests.items()} for graph in (resumed, folded(before + meanwhile))
    ]
    assert counts[0] == counts[1]


def test_a_bare_undo_takes_a_freeze_back_and_its_own_undo_restores_it(vault):
    vault.record([use("a", "b")])
    vault.freeze()
    done = vault.undo()
    assert done.target.operation == "freeze"
    assert "not frozen" in vault.defrost().missing[0]
    vault.undo(done.operation)
    assert "frozen already" in vault.freeze().missing[0]
    vault.defrost()
    vault.undo()
    assert "frozen already" in vault.freeze().missing[0]


def test_freeze_and_defrost(vault):
    short_lived(vault)
    vault.record([use("a", "b")])
    assert vault.freeze().snapshot in [snapshot.snapshot for snapshot in vault.snapshots().entries]
    graph = read(vault, GRAPH)
    vault.record([use("c", "d")] * 200)
    assert "200 later uses" in " ".join(vault.traces().missing)
    assert read(vault, GRAPH) == graph
    with refused("refused", "frozen"):
        vault.age()
    assert vault.defrost().uses == 200
    assert (mnest(vault, "a", "b").weight, mnest(vault, "c", "d").uses) == (1, 200)


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("git -C x commit -m 'a | b'", ["git commit"]),
        ("cd x && FOO=1 sudo /usr/bin/make test | tail -3", ["make test", "tail"]),
        ("uv run python -m pytest -q", ["pytest"]),
        ("bash -lc 'rg foo; npm install'", ["rg", "npm install"]),
        ("echo 'cut off", ["echo"]),
    ],
)
def test_a_shell_call_is_its_program_and_subcommand(command, names):
    assert programs(command) == names


def test_hooks_feed_uses_and_catch_a_missing_command(vault, host):
    host.start()
    host.prompt("shrink the scans")
    host.send("PostToolUse", tool_name="Read", tool_input={"file_path": "a.txt"})
    host.send("PostToolUse", tool_name="Bash", tool_input={"command": "git status --short"})
    failure = {"tool_name": "Bash", "tool_input": {"command": "magick a.png"}}
    host.send("PostToolUseFailure", error="bash: magick: command not found", **failure)
    host.reply("It cannot be done.")
    host.end()
    (wanted,) = vault.synt().noise
    assert (wanted.purpose, wanted.after, wanted.contexts) == ("magick", ["git status"], ["shrink the scans"])
    vault.traces()
    assert mnest(vault, "Read", "git status").uses == 1
    vault.record([use("magick")])
    assert (vault.synt().noise, mnest(vault, "magick", "git status").uses) == ([], 1)


def test_a_failure_is_a_quality_mark_and_no_proto_mnest(vault):
    vault.record([use("a", "b")])
    assert not vault.want("b", reason="failed").proto_mnest
    assert vault.executors("b").executors[0].failures == 1
    assert vault.synt().noise == []
    with refused("refused", "not missing"):
        vault.want("pdf_text")


def test_only_an_outcome_of_success_is_left_out_of_the_log(vault):
    vault.record([use("a", "b", project="success")])
    vault.want("success")
    assert [wanted.purpose for wanted in vault.synt().noise] == ["success"]
    with Vault(vault.path, reader=Reader("claude-code", "shop")) as elsewhere:
        assert elsewhere.suggest(after="a").executors == []


def test_a_request_keeps_the_plain_script_that_ran_beside_a_fusion(vault, home):
    pair, inputs = ["read_file", "count_words"], {"path": str(write(home, "a.txt", "one two"))}
    script(vault, "greet", "print('{}')")
    vault.record([use(*pair)])
    vault.fuse(*pair, name="words_in_file")
    vault.run(["greet"], context="greet and count")
    vault.run(["words_in_file"], inputs, context="greet and count")
    vault.defuse("words_in_file", reason="I need the text too")
    assert mnest(vault, "greet", "read_file").uses == 1


def test_a_torn_last_line_costs_only_itself(vault):
    vault.record([use("a", "b")] * 2)
    log_of(vault).write_bytes(log_of(vault).read_bytes()[:-15])
    vault.record([use("a", "b")])
    assert mnest(vault, "a", "b").uses == 2
    assert "torn" in " ".join(vault.traces().missing)
    assert [problem.line for problem in vault.check().problems if "torn" in problem.message] == [2]


def test_a_last_line_with_an_impossible_time_does_not_stop_the_log(vault):
    vault.record([use("a", "b")])
    (place,) = (vault.path / "mnestome/uses").iterdir()
    place.write_bytes(place.read_bytes() + b'{"time": "2026-13-01T00:00:00+00:00", "tools": ["a", "b"]}\n')
    vault.record([use("a", "b")])
    assert mnest(vault, "a", "b").uses == 2


def test_a_hand_edit_of_the_graph_is_kept(vault):
    vault.record([use("a", "b"), use("c", "d")])
    lines = [line for line in read(vault, GRAPH).splitlines(True) if '["c", "d"]' not in line]
    write(vault, GRAPH, "".join(lines).replace("weight: 1,", "weight: 7,"))
    vault.record([use("e")])
    (vault.path / GRAPH).unlink()
    vault.traces()
    assert [(mnest["pair"], mnest["weight"]) for mnest in yaml.safe_load(read(vault, GRAPH))["mnests"]] == [
        (["a", "b"], 7)
    ]


@pytest.mark.parametrize("damage", [lambda text: text[:200], lambda text: text + "]]: {\n", lambda _: "\0"])
def test_a_broken_graph_is_named_and_written_anew(vault, damage):
    vault.record([use("a", "b")])
    whole = read(vault, GRAPH)
    write(vault, GRAPH, damage(whole))
    assert [problem.path for problem in vault.check().problems] == [GRAPH]
    assert "broken" in " ".join(vault.traces().missing)
    assert read(vault, GRAPH) == whole


def test_hostile_names_stay_names(vault, memtool):
    names = ["../../etc/passwd", "no", "a: [b", '"#*&!', "[bold red]x", "$(touch x)", "名前"]
    vault.record([use(*names)] * 3)
    assert {executor["name"] for executor in yaml.safe_load(read(vault, GRAPH))["executors"]} == set(names)
    vault.fuse(*names[:2])
    assert all(path.count("/") <= 2 for path in tree(vault.path))
    assert "[bold red]x" in memtool("executor", "list")


@pytest.mark.parametrize("line", ["{", "[]", '{"tools": "a"}', *(json.dumps(use(x)) for x in ("a\x1b", "", 3, TOKEN))])
def test_a_bad_line_is_named_and_nothing_is_recorded(vault, line):
    head = git(vault, "rev-parse", "HEAD")
    with refused("refused", "Line 2") as caught:
        vault.record([json.dumps(use("a")), line])
    assert git(vault, "rev-parse", "HEAD") == head
    assert TOKEN not in str(caught.value)


def test_a_rollback_keeps_every_use(vault):
    vault.snapshot("before")
    vault.record([use("a", "b")])
    vault.rollback("before", reason="a test")
    assert mnest(vault, "a", "b").uses == 1


def test_an_erase_reaches_the_requests_in_the_log(vault):
    words = "the zebra code of the cellar door is quite memorable"
    saved = vault.remember(words)
    vault.record([use("a", "b", context=words)])
    vault.erase(saved.path, confirm=True)
    assert "zebra" not in git(vault, "log", "--all", "-p")
    assert mnest(vault, "a", "b").uses == 1


def test_a_graph_cut_at_a_line_end_cuts_no_mnest(vault):
    vault.record(some_uses(20))
    whole = read(vault, GRAPH)
    write(vault, GRAPH, "".join(whole.splitlines(True)[:-6]))
    assert "cut short" in " ".join(vault.traces().missing)
    assert read(vault, GRAPH) == whole


def test_commands_of_several_lines_and_zsh(vault, host):
    host.prompt("test it")
    for command in ("cd src\n# first\npytest -q\nsudo -u db psql <<END\nsecret rows\nEND", "foo"):
        host.send("PostToolUse", tool_name="Bash", tool_input={"command": command}, error="zsh: command not found: foo")
    host.end()
    assert [want.after for want in vault.synt().noise] == [["psql"]]
    assert mnest(vault, "pytest", "psql")
    assert "secret rows" not in host.log().text


def test_the_calls_for_one_prompt_are_one_request_though_they_were_logged_in_parts(vault):
    part = {"time": "2026-01-01T00:00:00+00:00", "context": "mend it", "from": "sessions/a.md#1"}
    parts = [part | {"tools": ["a"], "failed": ["a"], "outcome": "failure"}, part | {"tools": ["b", "a"]}]
    write(vault, "mnestome/uses/m-0001.jsonl", "".join(f"{json.dumps(use)}\n" for use in parts))
    (used,) = vault.executors("a").executors
    assert (used.uses, used.failures, mnest(vault, "a", "b").weight) == (1, 0, 1)
