import pytest
from support import git, read, refused, write
from toolbox import FAMILIES, INVOICE, PHOTOS, mnest, short_lived, some_uses, use

from memtool import Vault
from memtool.features import FEATURES
from memtool.mnestome import mnestome
from memtool.prune.session import PruneSession

TWO_FAMILIES = dict(list(FAMILIES.items())[:2])


@pytest.fixture
def aged(vault):
    """The photos have not been touched for long."""
    short_lived(vault, 200)
    vault.record([use("fax", "telex"), *some_uses(90)])
    vault.traces()
    vault.record(some_uses(600, 1, TWO_FAMILIES))
    return vault


def report_of(done):
    return next(proposal for proposal in done.proposals if proposal.kind == "age")


def state(vault, name):
    return vault.executors(name).executors[0].state


def test_the_report_justifies_each_action_and_changes_nothing_until_accepted(aged):
    done = aged.age()
    assert done.snapshot in [snapshot.snapshot for snapshot in aged.snapshots().entries]
    assert all(action.why in report_of(done).diff for action in done.actions)
    assert (state(aged, "fax"), mnest(aged, "fax", "telex").state) == ("active", "active")
    aged.accept(report_of(done).id)
    assert (state(aged, "fax"), mnest(aged, "fax", "telex").state) == ("archived", "resting")
    assert (state(aged, "Grep"), mnest(aged, "Grep", "Edit").state) == ("active", "active")
    aged.undo()
    assert state(aged, "fax") == "active"


def test_a_waiting_report_is_checked_without_finding_traces(aged, monkeypatch):
    aged.age()
    aged.record([use("fax", "telex")])
    monkeypatch.delattr(mnestome, "structure")
    with Vault(aged.path) as fresh:
        session = PruneSession(fresh._index, FEATURES)
        session.at = [card.finding.kind for card in session.queue].index("age")
        assert "read_exif" in session.card().proposal.diff
        assert '"fax"' not in session.card().proposal.diff


def test_a_use_wakes_what_rests(aged):
    aged.accept(report_of(aged.age()).id)
    aged.record([use("fax", "telex")])
    assert (state(aged, "fax"), mnest(aged, "fax", "telex").state, mnest(aged, "fax", "telex").uses) == (
        "active",
        "active",
        2,
    )


def test_a_refused_report_does_not_return(aged):
    aged.reject(report_of(aged.age()).id)
    assert aged.age().actions == []


@pytest.mark.long
def test_a_dissolved_trace_is_flagged_and_later_archived(aged):
    first = aged.age()
    (dissolved,) = [trace for trace in aged.traces().dissolved if "read_exif" in trace.executors]
    assert [action.action for action in first.actions if dissolved.id in action.names] == ["flag trace"]
    aged.accept(report_of(first).id)
    aged.record(some_uses(100, 2, TWO_FAMILIES))
    second = aged.age()
    assert [action.action for action in second.actions if dissolved.id in action.names] == ["archive trace"]
    aged.accept(report_of(second).id)
    assert aged.traces().dissolved == []


def test_a_frontier_executor_is_never_archived(vault):
    short_lived(vault, 200)
    vault.record(some_uses(90))
    assert [executor.name for executor in vault.traces().frontier] == ["notify"]
    vault.record(some_uses(900, 1, TWO_FAMILIES, bridge=None))
    for _ in range(2):
        archived = [action.names[0] for action in vault.age().actions if action.action == "archive"]
        assert "read_exif" in archived
        assert "notify" not in archived


def test_only_steady_runs_inside_one_trace_are_proposed_for_fusion(vault):
    vault.record(some_uses(15))
    assert vault.synt().proposals == []
    vault.record(some_uses(135, 1))
    offered = {tuple(proposal.refs): proposal for proposal in vault.synt().proposals}
    assert set(offered) == {tuple(INVOICE[:2]), tuple(PHOTOS[:2])}
    vault.accept(offered[tuple(PHOTOS[:2])].id)
    best = vault.suggest("sort my holiday photos").executors[0]
    assert (best.name, best.steps) == ("list_files_then_read_exif", PHOTOS[:2])
    vault.fuse("pytest", "git diff", name="check")
    with refused("refused", "recipe"):
        vault.run(["check"])
    with refused("refused", "one trace"):
        vault.fuse("Grep", "pdf_text")


@pytest.mark.long
def test_fused_scripts_run_and_a_defuse_after_long_use_loses_nothing(vault, home):
    short_lived(vault, 300)
    pair, given = ["read_file", "count_words"], {"path": str(write(home, "a.txt", "one two"))}
    vault.record([use(*pair)] * 12)
    weight = mnest(vault, *pair).weight
    fused = vault.fuse(*pair, name="words_in_file")
    touched = git(vault, "show", "--name-only", "--format=", fused.commit).split()
    assert len(touched) == 3
    assert all(path.startswith("mnestome/executors/") for path in touched)
    assert vault.run(["words_in_file"], given).output["words"] == 2
    for seed in range(3):
        vault.record([use("old", f"tool{seed}"), *some_uses(250, seed), use(*pair)])
        vault.accept(report_of(vault.age()).id)
    assert (mnest(vault, *pair).state, mnest(vault, *pair).weight, state(vault, "read_file")) == (
        "superseded",
        weight,
        "fused",
    )
    logs = {place: place.read_bytes() for place in (vault.path / "mnestome/uses").iterdir()}
    with refused("usage", "reason"):
        vault.defuse("words_in_file", reason=" ")
    vault.defuse("words_in_file", reason="I need the text too")
    assert all(place.read_bytes().startswith(data) for place, data in logs.items())
    resumed = mnest(vault, *pair)
    assert (resumed.state, resumed.uses, resumed.weight) == ("active", 16, pytest.approx(weight + 4, abs=0.01))
    assert not any((vault.path / path).exists() for path in touched)
    assert "words_in_file" not in read(vault, "mnestome/graph.yaml")
    assert vault.log().entries[0].reason == "I need the text too"


def test_it_runs_by_use(aged):
    assert "age" in [proposal.kind for proposal in aged.inbox().proposals]


def test_no_fusion_skips_a_step(vault):
    steps = ["git tag", "push", "publish"]
    vault.record([*some_uses(150), *[{"context": "release it", "tools": steps}] * 60])
    assert [proposal.refs for proposal in vault.synt().proposals if "push" in proposal.refs] == [steps]
