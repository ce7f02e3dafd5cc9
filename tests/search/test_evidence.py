"""What a reply quotes, and what it may cost. All the notes and talks are invented."""

import json

import pytest
from exports import import_chat
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TOKEN, note, paths, refused, write

from memtool import Reader, Vault
from memtool.agents.door import Door
from memtool.search.results import Recalled
from memtool.text.data import to_data
from memtool.text.encoding import tokens_in

SYMPTOM = "Lanterns switch off before the last guests leave the garden. Fix dim_lanterns."
SETTLING = [
    "Guests say that the garden lanterns switch off before they have left.",
    "dim_lanterns cuts the power at ten in the evening. I'll move that to midnight.",
    "No, not midnight. The neighbours have a baby.",
    "Shall I try half past ten?",
    "Too early for the choir. Take eleven in the evening.",
    "Done: eleven, on weekends too.",
]
ELSEWHERE = ["Now rename billing.py.", "Renamed.", "Bump our version number.", "Bumped."]
SEEDS = [f"{n}. Variety {n} of runner bean, which climbs well and crops until the frost." for n in range(1, 9)]


def reply(vault, question, **more):
    answer, has_failed = Door(str(vault.path), "claude-code", "", False).call("recall", {"question": question, **more})
    assert not has_failed, answer.text
    return answer.text


def texts(hit):
    return [passage.text for passage in hit.passages]


def pasted(*turns):
    return "\n\n".join(f"{('user', 'assistant')[n % 2]}: {text}" for n, text in enumerate(turns))


def long_talks(vault):
    for day in range(1, 7):
        turns = [f"On walk {day}.{n} we saw a heron by the weir, and café Löwe was open. " * 3 for n in range(12)]
        import_chat(vault, f"Walk {day}", f"2026-05-0{day}", *turns)


def test_a_rejected_plan_comes_with_what_was_settled(vault):
    import_chat(vault, "Lights", "2026-06-01", *SETTLING)
    assert texts(vault.recall(SYMPTOM).hits[0]) == SETTLING


def test_each_passage_of_a_log_has_its_speaker(vault):
    import_chat(vault, "Lights", "2026-06-01", *SETTLING)
    assert [passage.speaker for passage in vault.recall(SYMPTOM).hits[0].passages] == ["person", "claude-ai"] * 3
    assert f"said by claude-ai:\n> {SETTLING[-1]}" in reply(vault, SYMPTOM)


def test_a_log_is_dated_once(vault):
    import_chat(vault, "Lights", "2026-06-01", *SETTLING)
    assert reply(vault, SYMPTOM).count("2026-06-01") == 1


def test_the_terminal_shows_how_the_thread_ended_and_keeps_the_rest_back(vault, memtool):
    import_chat(vault, "Lights", "2026-06-01", *SETTLING, *ELSEWHERE)
    brief = memtool("recall", SYMPTOM)
    assert SETTLING[-1] in brief
    assert "billing.py" not in brief
    assert "--full shows" in brief
    assert "billing.py" in memtool("recall", SYMPTOM, "--full")


def test_a_pasted_chat_gives_the_list_that_was_recommended_under_its_speaker(vault):
    advice = "\n\n".join(["Gladly. These would suit you:", "\n".join(SEEDS)])
    note(vault, "chat.md", pasted("Which beans should I sow on the allotment?", advice, *ELSEWHERE, "Thanks! " * 60))
    text = reply(vault, "Which beans did you tell me to sow?")
    assert [seed for seed in SEEDS if seed not in text] == []
    assert "said by assistant:" in text


def test_one_short_note_is_all_that_its_question_gets(vault):
    long_talks(vault)
    note(vault, "key.md", "The spare key is in the blue tin.")
    assert [line for line in reply(vault, "Where is the spare key?").split("\n") if line.startswith(">")] == [
        "> The spare key is in the blue tin."
    ]


@pytest.fixture
def concerts(vault):
    bands = ["Quillfish", "Ombra", "Tin Meadow", "Harrow", "Velt", "Low Orchard", "Pim", "Sarn"]
    for month, band in enumerate(bands, 1):
        note(vault, f"{9 - month}.md", f"Went to a concert by {band}.", date=f"2025-0{month}-10")
    return bands


def test_a_question_that_spans_files_gets_them_all_in_order_of_time(vault, concerts):
    text = reply(vault, "How many concerts did I go to?")
    assert sorted(concerts, key=text.index) == concerts


def test_a_limit_bounds_the_files(vault, concerts):
    assert len(vault.recall("How many concerts did I go to?", limit=3).hits) == 3


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_pieces_of_one_long_line_keep_their_order(vault, end):
    paragraph = " ".join(f"The heron came on day {n}, and stood by the weir for an hour." for n in range(30))
    write(vault, "birds.md", f"Seen this year.{end}{end}{paragraph}{end}")
    assert " ".join(texts(vault.recall("List the days of the heron").hits[0])) == paragraph


def test_rows_of_a_long_table_come_under_its_header(vault):
    rows = [f"| shelf {n} | {'ochre paint' if n in (7, 40) else 'screws'} |" for n in range(60)]
    write(vault, "shed.md", "\n".join(["| Place | Holds |", "|---|---|", *rows]))
    quoted = [line[2:] for line in reply(vault, "ochre paint").split("\n") if line.startswith(">")]
    assert quoted[0] == "| Place | Holds |"
    assert {rows[7], rows[40]} <= set(quoted)


@pytest.mark.long
def test_no_reply_exceeds_its_budget_and_each_passage_stands_at_its_line(vault):
    long_talks(vault)
    note(vault, "birds.md", "Seen at the weir:\n" + "".join(f"- a heron, 白鷺, number {n}\n" for n in range(150)))
    door = Door(str(vault.path), "claude-code", "", False)
    questions = ["heron by the weir", "How many walks?", "白鷺", "What did we do on 3 May?", "the last session on Walk"]

    @settings(max_examples=25)
    @given(st.sampled_from(questions), st.integers(200, 4000))
    def check(question, budget):
        answer, _ = door.call("recall", {"question": question, "budget": budget})
        assert tokens_in(answer.text) <= budget
        assert "\n> " in answer.text
        for hit in answer.data["hits"]:
            lines = (vault.path / hit["path"]).read_text("utf-8").split("\n")
            assert all(passage["text"].split("\n")[0] in lines[passage["line"] - 1] for passage in hit["more"])

    check()


def test_what_did_not_fit_is_said_and_a_larger_budget_gives_it(vault):
    long_talks(vault)
    assert "Raise the budget" in reply(vault, "heron by the weir")
    assert "Left out" not in reply(vault, "heron by the weir", budget=20_000)


def test_a_ledgers_rows_keep_to_the_budget(vault):
    write(vault, "2026-06-01.md", "".join(f"- Paid {n} EUR for bike part number {n}.\n" for n in range(1, 41)))
    vault.ledger_new("bike")
    text = reply(vault, "How much did I spend on the bike?", budget=500)
    assert "Ledger bike" in text
    assert tokens_in(text) <= 500


@pytest.mark.parametrize("budget", [0, -5, 199, 2.5, "many"])
def test_a_bad_budget_is_refused(vault, budget):
    with refused("usage", "The budget is"):
        vault.recall("anything", budget=budget)


@pytest.mark.long
def test_the_terminal_takes_a_budget(vault, memtool):
    long_talks(vault)
    small, large = (memtool("recall", "heron", "--budget", budget) for budget in ("300", "2000"))
    assert len(small) < len(large) / 3
    memtool("recall", "heron", "--budget", "5", code=2)
    assert "200 or more" in memtool.errors


def test_an_answer_survives_the_way_through_the_watcher(vault):
    import_chat(vault, "Lights", "2026-06-01", *SETTLING)
    found = vault.recall(SYMPTOM)
    assert Recalled.from_data(json.loads(json.dumps(to_data(found)))) == found


def test_further_passages_are_redacted(rough):
    write(rough, "chat.md", pasted(*SETTLING[:4], f"Take eleven in the evening, and log in with {TOKEN}", "Ok. " * 200))
    with Vault(rough.path, reader=Reader("coder")) as agent:
        served = "\n".join(texts(agent.recall(SYMPTOM).hits[0]))
    assert "log in with [redacted" in served


def test_no_passage_names_a_private_note(vault):
    note(vault, "Hushwing affair.md", "Nobody is to know.", private="true")
    note(vault, "garden.md", "The lanterns are solar.\n\nThe lanterns came up in [[Hushwing affair]].")
    text = reply(vault, "List all on the lanterns")
    assert "came up in [redacted: a private note]" in text


def test_what_the_person_pasted_is_labelled_so(vault):
    trace = "```\nLanternError: dim_lanterns found no lantern in the garden\n```"
    import_chat(vault, "Lights", "2026-06-01", *SETTLING[:2], trace, "That is mended.")
    assert "said by person (pasted):\n> ```" in reply(vault, SYMPTOM)


def test_a_private_note_is_no_further_file(vault, concerts):
    note(vault, "secret.md", "Went to a concert by Hushwing.", private="true")
    assert "Hushwing" not in reply(vault, "How many concerts did I go to?")


@pytest.fixture
def two_days(vault):
    said = [
        {"sender": ("human", "assistant")[n % 2], "text": text, "created_at": f"2026-06-0{1 + n // 2 * 2}T10:00:00Z"}
        for n, text in enumerate(SETTLING)
    ]
    chat = {"uuid": "lights", "name": "Lights", "chat_messages": said, "created_at": said[0]["created_at"]}
    vault.import_from(write(vault.path.parent, "conversations.json", json.dumps([chat])))


@pytest.mark.parametrize("question", [SYMPTOM, "Is eleven in the evening too early for the lanterns in the garden?"])
def test_as_of_holds_for_every_turn(vault, two_days, question):
    served = {text for hit in vault.recall(question, as_of="2026-06-02").hits for text in texts(hit)}
    assert served == set(SETTLING[:2])


def test_a_turn_of_another_day_has_its_own_date(vault, two_days):
    assert f"2026-06-05:\n> {SETTLING[-1]}" in reply(vault, SYMPTOM)


def test_the_prompt_that_is_being_worked_on_is_no_evidence(vault, host):
    host.prompt(SETTLING[0])
    host.reply(SETTLING[1])
    host.prompt(SYMPTOM)
    with Vault(vault.path, reader=Reader("claude-code", "shop")) as agent:
        assert texts(agent.recall(SYMPTOM).hits[0]) == SETTLING[:2]


@pytest.mark.parametrize("settings_text", ["format: 1\n", "format: 1\nmodel: none\n"])
@pytest.mark.parametrize("typed", ["notarizaton", "notarizatoin", "notarrization", "notarizatiom"])
def test_a_typo_finds_its_passage_and_is_named(vault, settings_text, typed):
    write(vault, "memtool.yaml", settings_text)
    write(vault, "a.md", "Notarization takes an hour.")
    write(vault, "b.md", "The kettle is broken.")
    found = vault.recall(typed)
    assert (paths(found)[0], found.weak) == ("a.md", False)
    assert 'read as "notarization"' in found.missing[-1]


def test_a_short_word_is_found_with_the_next_key_in_it(vault):
    write(vault, "a.md", "The kettle is broken.")
    assert not vault.recall("kettke").weak


@pytest.mark.parametrize("question", ["Where is my trial?", "Who is barking?", "When did Marta call?", "INV20431"])
def test_a_correct_word_is_left_alone(vault, question):
    write(vault, "a.md", "Marty called about the trail, the banking and the baking. See INV2043.")
    assert [line for line in vault.recall(question).missing if "read as" in line] == []


def test_a_correction_gives_no_private_word_away(vault):
    note(vault, "a.md", "The notarization is on Friday.", private="true")
    note(vault, "b.md", "The kettle is broken.")
    assert "notarization" not in reply(vault, "notarizaton")
