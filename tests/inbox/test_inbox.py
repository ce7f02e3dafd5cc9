import pytest
from support import TOKEN, git, git_hook, paths, posix_only, read, refused, tree, write

from memtool import Reader, Vault


@pytest.fixture
def agent(rough):
    with Vault(rough.path, reader=Reader("coder")) as opened:
        yield opened


def twins(vault, text="The spare key is in the blue tin.", name="key"):
    for n in (1, 2):
        write(vault, f"notes/{name}-{n}.md", f"{text}\n")


def only(vault):
    (proposal,) = vault.inbox().proposals
    return proposal


def memories(vault):
    return {path: data for path, data in tree(vault.path).items() if not path.startswith("proposals/")}


def test_a_proposal_is_a_readable_file_and_accepting_it_is_one_commit(vault):
    twins(vault)
    before = memories(vault)
    vault.prune()
    proposal = only(vault)
    assert memories(vault) == before
    assert (proposal.kind, proposal.refs) == ("merge", ["notes/key-1.md", "notes/key-2.md"])
    assert all(part in read(vault, proposal.path) for part in (proposal.why, proposal.diff, *proposal.evidence))
    head, done = git(vault, "rev-parse", "HEAD"), vault.accept(proposal.id)
    assert git(vault, "rev-parse", "HEAD^") == head
    assert done.paths == proposal.refs
    assert vault.inbox().proposals == []
    assert "blue tin" not in read(vault, f"proposals/decided/{proposal.id}.md")
    with refused("not-found", "was accepted"):
        vault.accept(proposal.id)
    vault.undo()
    assert memories(vault) == before
    assert only(vault).problem is None


def test_a_rejection_holds_until_the_evidence_changes(vault):
    twins(vault)
    write(vault, "notes/key-3.md", read(vault, "notes/key-1.md"))
    vault.reject(vault.prune().proposals[0].id)
    vault.edit("notes/key-1.md", add_tags=["home"])
    assert vault.prune().proposals == []
    vault.forget("notes/key-3.md")
    assert vault.prune().proposals == []
    write(vault, "notes/key-4.md", read(vault, "notes/key-2.md"))
    assert len(vault.prune().proposals) == 1


def test_a_finding_that_never_entered_the_inbox_can_be_decided(vault):
    twins(vault)
    before = tree(vault.path), git(vault, "rev-parse", "HEAD")
    (finding,) = vault.findings().proposals
    assert finding.path is None
    assert (tree(vault.path), git(vault, "rev-parse", "HEAD")) == before
    vault.accept(finding.id)
    assert vault.list().total == 1


@pytest.mark.long
def test_the_inbox_stays_short_and_holds_the_most_valuable(vault, agent):
    for n in range(24):
        write(vault, f"notes/{n}.md", f"---\ndue: 2020-01-{n + 1:02}\n---\nx{n}\n")
    twins(vault)
    found = vault.prune()
    assert len(found.proposals) == 20
    assert found.proposals[0].kind == "merge"
    assert "More was found" in found.missing[0]
    head = git(vault, "rev-parse", "HEAD")
    assert vault.prune().commit is None
    assert git(vault, "rev-parse", "HEAD") == head
    for n in range(20):
        agent.edit("notes/key-1.md", append=f"Remark {n}.")
    assert {proposal.by for proposal in vault.inbox().proposals} == {"coder"}
    with refused("refused", "inbox is full"):
        agent.edit("notes/key-1.md", append="One more.")
    assert len(vault.prune().proposals) == 20
    assert len(vault.reject(everything=True).proposals) == 20
    assert vault.inbox().proposals == []


def test_never_this_kind_here(vault):
    twins(vault)
    twins(vault, "The boiler has a blue valve on its left.", "boiler")
    for n in (1, 2):
        write(vault, f"work/{n}.md", "Releases need two reviews from the team.\n")
    first = next(proposal for proposal in vault.prune().proposals if proposal.refs[0].startswith("notes/"))
    assert len(vault.reject([first.id], never=True).proposals) == 2
    assert "never_propose: [merge in notes]" in read(vault, "memtool.yaml")
    twins(vault, "The cellar floods after heavy rain.", "cellar")
    assert [proposal.refs[0] for proposal in vault.prune().proposals] == ["work/1.md"]
    vault.reject(kind="merge", never=True)
    write(vault, "work/3.md", read(vault, "work/1.md"))
    assert vault.findings().proposals == []
    with refused("usage", "Did you mean `merge`"):
        vault.reject(kind="merges")


@pytest.mark.parametrize(
    "old, new",
    [("notes/key-2.md", "charter.md"), ("-The spare key", "-Another key"), ("action: merge", "action: stale")],
)
def test_a_hand_edited_proposal_is_refused(vault, old, new):
    twins(vault)
    proposal = vault.prune().proposals[0]
    write(vault, proposal.path, read(vault, proposal.path).replace(old, new))
    before = tree(vault.path)
    assert "by hand" in only(vault).problem
    assert "cannot be accepted" in vault.check().problems[0].message
    with refused("refused", "by hand"):
        vault.accept(proposal.id)
    assert tree(vault.path) == before
    vault.reject(proposal.id)
    assert [proposal.problem for proposal in vault.prune().proposals] == [None]


@pytest.mark.parametrize(
    "old, new",
    [
        ("+A remark.", "+Something harmless."),
        ('{"append": "A remark."}', '{"header": {"private": false}}'),
        ('{"append": "A remark."}', '{"append": 7, "shell": "x"}'),
        ("refs: [a.md]", "refs: [charter.md]"),
        ("refs: [a.md]", "refs: [../outside.md]"),
        ("action: edit", "action: remember"),
        ("action: edit", "action: launch"),
    ],
)
def test_even_a_forged_commit_can_touch_only_what_the_diff_shows(vault, agent, old, new):
    write(vault, "a.md", "The person's note.\n")
    proposal = vault.inbox(agent.edit("a.md", append="A remark.").proposal).proposals[0]
    assert old in read(vault, proposal.path)
    write(vault, proposal.path, read(vault, proposal.path).replace(old, new))
    git(vault, "commit", "-qam", "Propose\n\nMemtool-Operation: propose")
    before = tree(vault.path)
    with pytest.raises(Exception, match="cannot be accepted"):
        vault.accept(proposal.id)
    assert tree(vault.path) == before
    assert only(vault).problem


@pytest.mark.parametrize(
    "change", ["The key is gone.\n", "---\ntags: [x]\n---\nThe spare key is in the blue tin.\n", None]
)
def test_an_outdated_proposal_is_refused_and_then_cleared(vault, change):
    twins(vault)
    proposal = vault.prune().proposals[0]
    write(vault, "notes/key-2.md", change) if change else (vault.path / "notes/key-2.md").unlink()
    before = tree(vault.path)
    with refused("changed", "outdated"):
        vault.accept(proposal.id)
    assert tree(vault.path) == before
    assert all(proposal.problem is None for proposal in vault.prune().proposals)


def test_an_agents_change_to_anothers_memory_waits_for_the_person(vault, agent):
    write(vault, "a.md", "The tin is blue.\r\n".encode("utf-16"))
    asked = agent.edit("a.md", replace=("blue", "green"), reason="They said so today.")
    assert not asked.changed
    assert vault.show("a.md").text == "The tin is blue."
    assert agent.edit("a.md", replace=("blue", "green")).proposal == asked.proposal
    assert (only(vault).by, only(vault).why) == ("coder", "They said so today.")
    for act in (agent.inbox, agent.prune, lambda: agent.accept(asked.proposal), lambda: agent.reject(everything=True)):
        with refused("refused", "Only the person"):
            act()
    with refused("not-found"):
        agent.show(only(vault).path)
    vault.accept(asked.proposal)
    assert (vault.path / "a.md").read_bytes() == "The tin is green.\r\n".encode("utf-16")
    vault.reject(agent.forget("a.md").proposal)
    with refused("refused", "already said no"):
        agent.forget("a.md")


def test_what_the_person_verified_is_no_longer_the_agents_alone(vault, agent):
    saved = agent.remember("The cache is warm at noon.", source="inferred")
    vault.verify(saved.id)
    vault.accept(agent.edit(saved.id, append="And cold at night.").proposal)
    assert vault.show(saved.id).provisional
    assert vault.show(saved.id).verified is None


def test_unasked_saves_can_be_made_to_wait(vault, agent):
    write(vault, "memtool.yaml", "format: 1\nreview_unasked: yes\n")
    assert agent.remember("The walrus was asked for.", source="invented", asked=True).proposal is None
    waiting = agent.remember("The narwhal was not.", source="invented")
    assert agent.remember("The narwhal was not.", source="invented").proposal == waiting.proposal
    assert "narwhal" not in str(agent.recall("narwhal").hits)
    vault.accept(waiting.proposal)
    assert vault.recall("narwhal").hits[0].by == "coder"


@pytest.mark.long
def test_the_propose_tool(vault, host):
    old, new = (vault.remember(f"The office is on floor {n}.").path for n in (2, 5))
    hidden = vault.remember("A private thing.", private=True).path
    with host.serving() as agent:
        assert not {"accept", "reject", "promote", "correct", "verify"} & {tool.name for tool in agent.tools()}
        assert "No memory has" in agent.call("propose", fails=True, kind="forget", refs=[hidden], why="x")
        assert "2 to" in agent.call("propose", fails=True, kind="merge", refs=[old, old], why="x")
        assert "Propose `supersede`" in agent.call(
            "propose", fails=True, kind="merge", refs=[old, new], why="x", text="The office is on floor 2."
        )
        agent.call("propose", fails=True, kind="forget", refs=[old], why=TOKEN)
        assert "waits in the inbox" in agent.call("propose", kind="supersede", refs=[old, new], why="They moved.")
        assert "waits in the inbox" in agent.call("forget", ref=new)
        vault.accept(next(proposal.id for proposal in vault.inbox().proposals if proposal.kind == "supersede"))
    assert old not in paths(vault.recall("Which floor is the office on?"))


def test_text_that_git_must_not_hold_never_enters_a_proposal(rough, agent):
    write(rough, ".gitignore", "diary/\n")
    for n in (1, 2):
        write(rough, f"diary/{n}.md", "The walrus told me a secret thing.\n")
        write(rough, f"keys-{n}.md", f"The deploy token for the shop is {TOKEN}\n")
    found = rough.prune()
    assert found.proposals == []
    assert len(found.missing) == 2
    with refused("refused", "out of history"):
        agent.forget("diary/1.md")
    assert not any(word in git(rough, "log", "-p") for word in ("walrus", TOKEN))


@posix_only
def test_a_proposal_that_git_could_not_commit_is_still_genuine(vault):
    twins(vault)
    vault.snapshot()
    hook = git_hook(vault, "pre-commit", "exit 1")
    assert vault.prune().proposals[0].problem is None
    hook.unlink()
    assert vault.accept(only(vault).id).commit


@posix_only
class TestDrafter:
    @pytest.fixture
    def merge(self, vault):
        write(vault, "a.md", "The boiler was serviced on 3 March by Heatco.\n")
        write(vault, "b.md", "On 3 March Heatco serviced the boiler.\n")
        return vault.prune().proposals[0].id

    def test_a_sound_draft_is_offered_in_the_editor(self, vault, memtool, merge, tmp_path):
        memtool(
            "drafter",
            f"cat > {tmp_path}/prompt; echo $MEMTOOL_DRAFTING > {tmp_path}/env; "
            "echo 'Boiler serviced by Heatco, 3 March.'",
        )
        memtool("accept", merge, "--draft", env={"EDITOR": "true"})
        assert vault.show("a.md").text == "Boiler serviced by Heatco, 3 March."
        assert "On 3 March Heatco" in (tmp_path / "prompt").read_text()
        assert (tmp_path / "env").read_text() == "1\n"
        assert "drafter" not in git(vault, "ls-files")

    @pytest.mark.parametrize(
        "command, said",
        [
            ("sleep 30", "within 1 second"),
            ("yes", "more than 1,024 KB"),
            ("echo oh dear >&2; exit 3", "status 3 (oh dear)"),
            ("true", "wrote nothing"),
            ("echo The boiler was serviced on 4 March by Heatco.", "it loses 3; it adds 4"),
            ("echo The boiler was not serviced on 3 March by Heatco.", "negation"),
        ],
    )
    def test_a_bad_one_changes_nothing(self, vault, memtool, merge, command, said):
        memtool("drafter", command, "--seconds", "1")
        before = tree(vault.path)
        with refused("refused", said):
            vault.accept(merge, draft=True, editor=lambda _: None)
        assert tree(vault.path) == before

    def test_it_is_never_given_private_text(self, vault, memtool, merge, tmp_path):
        write(vault, "memtool.yaml", "format: 1\nrules: [{folder: a.md, private: true}, {folder: b.md, private: true}]")
        memtool("drafter", f"cat > {tmp_path}/prompt")
        with refused("refused", "private"):
            vault.accept(merge, draft=True, editor=lambda _: None)
        assert not (tmp_path / "prompt").exists()

    def test_its_hooks_log_nothing(self, vault, host):
        host.prompt("Merge these notes.", env={"MEMTOOL_DRAFTING": "1"})
        assert vault.sessions().total == 0
