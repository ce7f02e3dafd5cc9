"""What the hooks log, and what an import makes of the host's own transcript."""

import threading

from model_api import SUMMARY, Call
from programs import OpenCode2, only


def work(program):
    steps = [["First I look.", program.shell("exit 3")], program.create(program.folder / "basket.txt", "Its content.")]
    steps += [program.tool("recall", question=question) for question in ("Which port?", "Which shed?")]
    program.run("Hello.", *steps, "All is done.")


def assert_whole(turns, program, prompter="person"):
    said = "\n".join(text for who, text in turns if who == program.name)
    calls = [text for who, text in turns if who == "tool"]
    assert [text for who, text in turns if who == prompter] == ["Hello."]
    assert said.split("\n") == ["First I look.", "All is done."]
    assert calls[0].endswith("exit 3 (failed)")
    assert calls[1].endswith("basket.txt")
    assert len(calls) == 4
    assert "Its content." not in str(turns)


def test_a_session_is_logged_whole_and_an_import_adds_nothing(program):
    work(program)
    assert_whole(program.log("All is done."), program)
    imported = program.vault.import_from(program.transcripts())
    assert imported.sessions == 0
    assert "the hooks have logged that session" in str(imported.skipped)


def test_an_import_adds_nothing_to_a_logged_session_that_was_compacted(program):
    def step_that_uses(tokens, reply=None):
        def step(_):
            program.api.tokens = tokens
            return reply or program.shell(f"echo {tokens}")

        return step

    program.run("Hello. " + "And more. " * 2000, "First done.")
    steps = [step_that_uses(990_000), step_that_uses(10)]
    if program.name == "codex":
        program.options = ["-c", "model_auto_compact_token_limit=100000"]
    if program.name == "claude-code":
        program.run("/compact Keep the ports.", SUMMARY, resume=True)
        # It offers its tools when it asks for a summary, and asks twice in the middle of a turn.
        steps = [step_that_uses(990_000), step_that_uses(10, SUMMARY), SUMMARY]
    if isinstance(program, OpenCode2):
        # It offers tools with that request too, and takes only a summary under its own headings.
        steps.insert(1, step_that_uses(10, f"## Objective\n- {SUMMARY}"))
    requests = program.run("Go on.", *steps, "All is done.", resume=True)
    assert SUMMARY in requests[-1].text
    assert SUMMARY not in str(program.log("All is done."))
    assert program.vault.import_from(program.transcripts()).sessions == 0


def test_the_transcript_of_an_unlogged_session_is_imported_whole(program):
    program.memtool("--vault", program.vault.path, "capture", "--unlisted", "skip")
    work(program)
    program.memtool("--vault", program.vault.path, "capture", "--unlisted", "record")
    imported = program.vault.import_from(program.transcripts())
    assert imported.sessions == 1
    assert [skipped for skipped in imported.skipped if "unknown type" in skipped.why] == []
    # The other two do not write down that they ran without a terminal.
    prompter = "program" if program.name in ("claude-code", "codex") else "person"
    assert_whole(program.log("All is done."), program, prompter)
    assert program.vault.sessions().sessions[0].project == "shop"


@only("codex")
def test_a_script_of_the_default_model_is_imported_as_its_calls(unconnected):
    settings = unconnected.home / ".codex/config.toml"
    settings.write_text(settings.read_text().replace('model = "gpt-5.5"\n', ""))
    patch = r"*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch\n"
    script = f'await tools.exec_command({{cmd: "exit 4"}}); await tools.apply_patch("{patch}")'
    unconnected.run("Hello.", Call("exec", script))
    imported = unconnected.vault.import_from(unconnected.transcripts())
    assert [skipped for skipped in imported.skipped if "unknown type" in skipped.why] == []
    calls = [text for who, text in unconnected.log("Hello.") if who == "tool"]
    assert calls == ["exec_command: exit 4 (failed)", f"apply_patch: {unconnected.folder}/a.txt"]


@only("claude-code", "codex")
def test_a_turn_that_is_ended_with_escape_is_logged(program):
    with program.on_terminal() as screen:
        program.api.script = [["This may take long.", program.shell("touch begun; sleep 100")]]
        screen.enter("Hello.")
        screen.wait_until((program.folder / "begun").exists)
        screen.press("\x1b")
        screen.settle()
        program.api.script = []
    assert (program.name, "This may take long.") in program.log("This may take long.")


@only("claude-code")
def test_a_message_typed_while_it_works_is_logged_and_imported(program):
    typed = threading.Event()

    def wait_for_typing(_):
        typed.wait(60)
        return program.shell("true")

    with program.on_terminal() as screen:
        program.api.script = [wait_for_typing, "Understood."]
        screen.enter("Hello.")
        screen.wait_until(lambda: program.api.requests)
        screen.enter("Use the blue basket.")
        screen.settle()
        typed.set()
        screen.wait_for("Understood.")
        screen.settle()
    expected = ["Hello.", "Use the blue basket."]
    assert [text for who, text in program.log("Understood.") if who == "person"] == expected
    other = program.home / "other"
    program.memtool("init", other)
    program.memtool("--vault", other, "import", program.transcripts())
    assert "Use the blue basket." in next(other.glob("sessions/*/*/*.md")).read_text()


@only("claude-code")
def test_the_words_of_a_refusal_and_an_answer_are_the_persons(program):
    options = [{"label": colour, "description": "A colour."} for colour in ("Blue", "Green")]
    question = {"question": "Which basket?", "header": "Basket", "options": options, "multiSelect": False}
    with program.on_terminal() as screen:
        asking = Call("AskUserQuestion", {"questions": [question]})
        program.api.script = [asking, program.create(program.folder / "basket.txt", "x"), "Understood."]
        screen.enter("Hello.")
        screen.wait_for("Green")
        screen.settle()
        screen.press("\r")
        screen.wait_for("basket.txt")
        screen.settle()
        for key in ("\x1b[B", "\x1b[B", "\t"):
            screen.press(key)
            screen.settle()
        screen.enter("Baskets live in the shed.")
        screen.wait_for("Understood.")
        screen.settle()
    turns = program.log("Understood.")
    assert [text for who, text in turns if who == "person"] == ["Hello.", "Blue", "Baskets live in the shed."]
    assert ("tool", f"Write: {program.folder}/basket.txt (failed)\nrefused by the person") in turns
    assert program.vault.import_from(program.transcripts()).sessions == 0
