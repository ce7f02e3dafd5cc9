"""What the person settles in one session reaches the next, in the real hosts and with no command in between."""

import json
import os

from hosts import eventually
from programs import INSTALLED, only
from readers import numbered
from support import git

from memtool.readings import consent

CENTS, DECIMALS = "Money is integer cents here.", "Scrap that, money is Decimal from now on."
MATTER = "how money is stored"


def reading(request):
    """The stand-in as a reader. A reversal gets the known matter's name only if it was shown that."""
    matters = {CENTS: MATTER, DECIMALS: MATTER if f"{MATTER}: " in request.text else "another matter"}
    lines = [(number, line) for number, line in numbered(request.text) if line in matters]
    return json.dumps({"facts": [{"n": n, "q": line, "kind": "rule", "m": matters[line]} for n, line in lines]})


def reads_in_the_background(program, monkeypatch):
    program.env["PATH"] = f"{INSTALLED}{os.pathsep}{program.env['PATH']}"
    program.api.without_tools = reading
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", program.env)
        consent.allow_background(program.vault._store, consent.terms_for(program.vault._store, program.name))


def refuse_an_edit(program, words):
    if program.name == "codex":
        program.on_screen = ("--dangerously-bypass-hook-trust", "--sandbox", "read-only", "-a", "on-request")
    with program.on_terminal() as screen:
        program.api.script = [program.create(program.folder / "prices.py", "price = 1.5")]
        screen.enter("Add the prices.")
        screen.wait_for("Yes")
        screen.settle()
        for key in ("\x1b",) if program.name == "codex" else ("\x1b[B", "\x1b[B", "\t"):
            screen.press(key)
            screen.settle()
        program.api.script = ["Understood."]
        screen.enter(words)
        screen.wait_for("Understood.")
        screen.settle()
    assert not (program.folder / "prices.py").exists()
    if program.name == "codex":
        # It offers a newer model only once.
        program.ready, program.first_keys = "for shortcuts", ""


def is_read(program, words):
    return eventually(lambda: words in git(program.vault, "log", "-p", "--", "readings"))


@only("claude-code", "codex")
def test_a_rule_said_on_a_refusal_reaches_the_next_session_and_its_reversal_the_one_after(program, monkeypatch):
    reads_in_the_background(program, monkeypatch)
    refuse_an_edit(program, CENTS)
    is_read(program, CENTS)
    with program.on_terminal() as screen:
        first, *_ = screen.say(DECIMALS)
        shown = screen.text + screen.before
    settled = first.text.partition("=== Settled in earlier sessions ===")[2].partition("\n===")[0]
    assert CENTS in settled
    # Codex records a refusal as an interruption.
    assert "On refusing" in settled or program.name == "codex"
    assert "Torevieworveto" in shown
    assert "To review or veto" not in first.text
    is_read(program, DECIMALS)
    first, *_ = program.run("Add a discount.")
    settled = first.text.partition("=== Settled in earlier sessions ===")[2].partition("\n===")[0]
    assert DECIMALS in settled
    assert CENTS not in settled


@only("claude-code")
def test_the_person_makes_a_rule_bind_in_the_hosts_dialog(program):
    def promote(request):
        card = request.result_of(taking).partition("the proposal ")[2].split()[0]
        return program.tool("propose", kind="promote", refs=[card], why="They asked.")

    taking = program.tool("propose", kind="lesson", refs=[], text=CENTS, why="A rule.")
    program.on_screen = (*program.on_screen[:-1], "mcp__memtool")
    with program.on_terminal() as screen:
        program.api.script = [taking, promote, "It binds."]
        screen.enter(CENTS)
        screen.wait_for("Make this a rule in your charter")
        screen.settle()
        for key in (" ", "\x1b[B", "\r"):
            screen.press(key)
            screen.settle()
        screen.wait_for("It binds.")
    assert CENTS in (program.vault.path / "charter.md").read_text()
    assert not any("Make this a rule" in request.text for request in program.api.all_requests)
