import pytest

from memtool.briefing import offers

PROMPT = "Why does the staging database refuse connections?"


@pytest.fixture
def port(vault):
    vault.remember("The staging database is restored from a backup on Sundays.", private=True)
    vault.remember("Tests are written with pytest.")
    return vault.remember("The staging database refuses connections unless you use port 5433.")


def test_a_fitting_memory_is_offered_once_as_quoted_data(host, memtool, port):
    text = host.prompt(PROMPT)
    assert f"{port.path}:9 [heard" in text
    assert "> The staging database refuses" in text
    assert "Sundays" not in text
    assert "semantic signal was left out" in text
    assert host.prompt(f"Again: {PROMPT}") == ""
    assert port.path in host.another().prompt(PROMPT)
    latest = memtool.json("injected")["injections"][0]
    assert (latest["what"], latest["prompt"]) == (port.path, PROMPT)
    assert "staging, database" in latest["why"]
    assert port.path in memtool("injected", latest["session"])


def test_everyday_prompts_get_nothing(vault, port):
    trace = 'Traceback (most recent call last):\n  File "staging/database.py", line 3, in connections\nKeyError: 1'
    code = "```\nstaging database connections\n```"
    for with_model in (False, True):
        for prompt in ("yes", "run the tests", "ok, go on", trace, code, f"why: {code}"):
            assert offers.choose(vault._index, vault._reader, offers.Asked(prompt, with_model, None), set()) == []


def test_one_fitting_sentence_in_a_long_prompt_is_enough(host, port):
    assert port.path in host.prompt(
        f"The designer has sent new icons. {PROMPT} After that, tidy the changelog. Then bump the version."
    )


def test_a_muted_memory_is_not_offered_but_is_still_recalled(vault, host, memtool, port):
    memtool("mute", port.path)
    assert host.prompt(PROMPT) == ""
    assert port.path in [hit.path for hit in vault.recall(PROMPT).hits]
    memtool("mute", port.id, "--off")
    assert port.path in host.prompt(PROMPT)


def test_an_offer_that_ran_out_of_time_is_made_next_time(host, port):
    assert host.prompt(PROMPT, env={"MEMTOOL_HOOK_SECONDS": "0.001"}) == ""
    assert port.path in host.prompt(PROMPT)


def test_a_question_after_code_in_its_line_counts(vault, port):
    asked = offers.Asked("I ran ```make db``` so which port does the staging database use?", False, None)
    assert [hit.path for hit, _ in offers.choose(vault._index, vault._reader, asked, set())] == [port.path]
