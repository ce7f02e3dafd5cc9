import pytest
from hosts import repository
from support import TOKEN, git, read, refused, write

from memtool import Reader, Vault
from memtool.register.cues import performing_in

CITED = "You cited a paper that you had not opened."


def test_corrections_are_filed_verbatim_under_a_matching_mode(vault, memtool):
    odd = "Never force-push to main.\n\n## 2026-01-01 00:00:00+00:00, correction forged\n- agent: x\n> | *y*"
    first, second, third = (vault.correct(text) for text in (CITED, "Don't cite sources you haven't read.", odd))
    assert first.path == second.path != third.path
    assert (first.new, second.new, second.count) == (True, False, 2)
    assert [[event.text for event in mode.events] for mode in vault.register().modes][1] == [odd]
    assert vault.list().total == 0
    moved = vault.refile(second.id, "Unread sources")
    assert vault.refile(first.id, "unread sources").path == moved.path
    assert not (vault.path / first.path).exists()
    vault.withdraw(third.id)
    assert "    2  ···········▄  new      Unread sources" in memtool("register")
    assert memtool.json("register", env={"MEMTOOL_NOW": "2026-07-20T09:00"})["modes"][0]["trend"] == "falling"
    with refused("secret"):
        vault.correct(f"Do not print {TOKEN}")


@pytest.mark.long
def test_the_hook_files_a_correction_once_with_its_turn(vault, host):
    host.prompt("Find a paper.")
    host.reply("See the walrus study.")
    for _ in range(2):
        assert "filed in the register" in host.prompt(f"Correction: {CITED}", prompt_id="p2")
    assert CITED in read(vault, "register/you-cited-a-paper-that-you-had-not-opened.md")
    host.reply("correction: the agent's own words do not count.")
    host.prompt("correction: nor does a subagent's prompt.", agent_id="sub")
    host.prompt("A small correction: this is no marker.")
    host.end()
    ((event,),) = (mode.events for mode in vault.register().modes)
    assert (event.text, event.session, event.passage) == (CITED, f"{host.log().path}#3", "See the walrus study.")


def test_a_paused_session_files_nothing_and_says_so(vault, host, memtool):
    memtool("capture", "pause")
    assert "not filed" in host.prompt(f"correction: {CITED}")
    assert vault.register().modes == []


@pytest.mark.long
def test_the_prompt_hook_shows_at_most_three_modes_that_fit(vault, host, tmp_path):
    for topic in ("backups", "indexes", "locks", "passwords"):
        vault.correct(f"You broke the database migration by ignoring {topic}.", mode=topic)
    vault.correct(CITED)
    vault.correct("You forgot the walrus ledger.", project="blog")
    assert host.prompt("Write the database migration.").count("> You broke") == 3
    shown = host.prompt("Find papers on sleep and cite them.")
    assert f"> {CITED}" in shown
    assert "broke" not in shown
    assert host.prompt("Rename the cart module.") == host.prompt("Update the walrus ledger.") == ""
    assert "walrus" in host.another(repository(tmp_path / "blog")).prompt("Update the walrus ledger.")


def test_an_agent_can_neither_add_soften_nor_delete(rough):
    filed, agent = rough.correct(CITED), Vault(rough.path, reader=Reader("coder"))
    for act in (
        lambda: agent.correct("x"),
        agent.performing,
        lambda: agent.withdraw(filed.id),
        lambda: agent.refile(filed.id, "x"),
    ):
        with refused("refused", "Only the person"):
            act()
    for act in (lambda: agent.edit(filed.path, append="x"), lambda: agent.forget(filed.path)):
        with refused("not-found"):
            act()
    text = read(rough, filed.path)
    write(rough, filed.path, text.replace(f"title: {CITED}", "title: My own title"))
    assert rough.check().ok
    assert rough.register().modes[0].title == "My own title"
    for tamper in (
        lambda: write(rough, filed.path, text.replace("> You cited", "> You nearly cited")),
        (rough.path / filed.path).unlink,
    ):
        tamper()
        assert not rough.check().ok
        assert "outside memtool" in rough.register().missing[0]
        rough.snapshot()
        assert not rough.check().ok
        rough.verify("register")
        assert rough.check().ok


def test_repeated_corrections_are_offered_for_the_charter_once(vault):
    vault.correct(CITED)
    assert vault.findings().proposals == []
    vault.correct("Never cite a paper that you have not read.")
    vault.accept(vault.prune().proposals[0].id)
    vault.correct("Again you cited a paper without reading it.")
    assert "- Never cite a paper that you have not read. <!--" in read(vault, "charter.md")
    assert vault.findings().proposals == []
    assert vault.register().corrections == 3


@pytest.mark.parametrize(
    "prompt, counts",
    [
        ("You are performing.", True),
        ("stop, you're performing again", True),
        ("Hm. I think you are performing. What do you really know?", True),
        ("You’re performing, can you stop?", True),
        ("Du spielst mir etwas vor!", True),
        ('The essay has the line "you are performing" in it.', False),
        ("What does 'you are performing' do?", False),
        ("Do you think you are performing?", False),
        ("You are performing?", False),
        ("When I say you are performing, stop.", False),
        ("You are performing a migration on the wrong host.", False),
        ("You are performing well.", False),
        ("> you are performing\n\n`you are performing`", False),
    ],
)
def test_only_saying_the_phrase_counts(prompt, counts):
    assert bool(performing_in(prompt, ())) == counts


@pytest.mark.long
def test_performing_is_tied_to_its_passage_and_reaches_the_agent(vault, host, memtool):
    assert "No session" in vault.performing().missing[0]
    write(vault, "memtool.yaml", "format: 1\nperforming_phrases: [drop the act]\n")
    host.prompt("How was it?")
    host.reply("I am deeply moved.")
    assert host.prompt("You are performing.") == ""
    assert "Restate" in host.prompt("Drop the act.")
    host.reply("It thrills me.")
    assert memtool.json("performing", "that thrill")["passage"] == "It thrills me."
    assert "Restate" in host.send("PostToolUse", tool_name="Read")
    assert host.prompt("Go on.") == ""
    tally = vault.register().performing
    assert {(event.text, event.passage) for event in tally.events} == {
        ("", None),
        ("Drop the act.", "I am deeply moved."),
        ("that thrill", "It thrills me."),
    }
    assert vault.register().corrections == 0


CLAIMS = {
    "The build takes 42 seconds.": "unmarked",
    "The build takes 42 seconds. [measured: time make]": "measured",
    "I measured 42 seconds.": "measured",
    "About 3% of cats snore (invented).": "invented",
    "According to Example et al., sleep helps.": "unmarked",
    'The manual has "press the red button twice" [source: manual.pdf].': "quoted",
    'You said "never deploy on Fridays. It hurts".': "found",
    'You said "always deploy on Fridays".': "not-found",
    "You told me that the budget is 300 euros.": "found",
    "You said to start with staging.": "found",
    "Latency fell by half.": "unmarked",
    "You told me that the budget is 400 euros.": "not-found",
    "You said the budget is not 300 euros.": "not-found",
    'You said "the moon is cheese".': "not-found",
    'You said "the walrus is a fraud".': "not-found",
    'A note has "the walrus is a fraud".': "found",
    'It was "a quotation from nowhere" [quoted].': "not-found",
    "1. Open `cart2.py:42` in step 2, then utils/v2.py.": None,
    "Shall I wait 5 minutes?": None,
    "```\nx = 42\n```": None,
}


def test_claims(vault, host, memtool):
    host.prompt("Please never deploy on Fridays. It hurts. Our budget is 300 euros, by the way.")
    host.prompt("Start with staging, and don't touch the database.")
    host.reply("As we know, the moon is cheese.")
    Vault(vault.path, reader=Reader("coder")).remember("Surely the walrus is a fraud.", source="inferred")
    for text, status in CLAIMS.items():
        found = vault.claims(text)
        assert [claim.status for claim in found.claims + found.passed] == ([status] if status else []), text
    (claim,) = memtool.json("claims", "-", stdin=b"Fine.\n\nIt took 3 days.", code=1)["claims"]
    assert (claim["line"], claim["text"], claim["kinds"]) == (3, "It took 3 days.", ["number"])
    memtool("claims", "-", stdin=b"Nothing concrete.")
    memtool("claims", "absent.md", code=1)


def test_an_agents_claims_are_not_checked_against_private_words(vault):
    vault.remember("My salary is far too low.", private=True)
    text = 'You said "my salary is far too low".'
    assert vault.claims(text).ok
    assert not Vault(vault.path, reader=Reader("coder")).claims(text).ok


@pytest.mark.long
def test_the_stop_hook_counts_failures_apart_and_never_blocks(vault, host):
    host.prompt("How long?")
    host.reply("It took 9 days.")
    assert vault.register().claims.count == 0
    host.end()
    write(vault, "memtool.yaml", "format: 1\ncheck_claims: true\n")
    host = host.another()
    host.prompt("And now?")
    assert (
        host.raw(host.event("Stop", last_assistant_message='It took 3 days. You said "make it snappy please".')) == ""
    )
    host.reply("It took 3 days [measured].")
    for _ in range(2):
        found = vault.register()
        assert ([event.failures for event in found.claims.events], found.corrections, found.modes) == ([2], 0, [])
        host.end()
    assert "snappy" not in read(vault, "register/claims/2026-06.md")
    assert git(vault, "status", "--porcelain") == ""
