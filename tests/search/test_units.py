import pytest
from exports import import_chat
from support import note, paths, write

from memtool import Reader, Vault

HEADER = "| Environment | Who may deploy | Approval |\n|---|---|---|"
STEPS = [
    "Stop the workers, so that nothing writes while you work, and wait until the queue has drained.",
    "Restore the database from the newest dump, into a fresh one and never over the live one.",
    "Start the workers again, and watch their log for a quarter of an hour.",
]
LIST = "\n".join(f"{n}. {step}" for n, step in enumerate(STEPS, 1))


@pytest.mark.parametrize("others", [2, 60])
def test_a_row_comes_with_its_header(vault, others):
    rows = "".join(f"| preview{n} | everyone | none |\n" for n in range(others))
    write(vault, "access.md", f"{HEADER}\n{rows}| prod | Dana and Lee | a review |\n\nAsk if in doubt.\n")
    hit = vault.recall("Who may deploy to prod?").hits[0]
    assert HEADER in hit.text
    assert "| prod | Dana and Lee | a review |" in hit.text
    assert len(hit.text) < 600


@pytest.mark.parametrize("lead", ["After a crash, do this:\n", "## Recovery\n", "## Restore\n\nTell the team first.\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_list_comes_from_its_lead_in(vault, lead, end):
    write(vault, "ops.md", f"Some notes.\n\n{lead}\n{LIST}\n\n## Other\n\nLunch is at noon.\n".replace("\n", end))
    hit = vault.recall("How do I restore the database?").hits[0]
    assert LIST in hit.text
    assert lead.strip().split("\n")[-1] in hit.text
    assert "Lunch" not in hit.text
    assert (vault.path / "ops.md").read_text().split("\n")[hit.line - 1] == hit.text.split("\n")[0]


def test_a_list_that_is_too_long_says_where_it_is_cut(vault):
    items = "".join(f"- a spare part with the number {n}\n" for n in range(200))
    write(vault, "van.md", f"Never lend out:\n{items}- the theodolite\n")
    assert vault.recall("theodolite").hits[0].text == "Never lend out:\n[…]\n- the theodolite"


def test_a_diarys_bullet_stands_alone(vault):
    write(vault, "2026-06-01.md", "- Fixed the till\n- The boiler man came\n- Rain\n")
    assert vault.recall("boiler").hits[0].text == "- The boiler man came"


def test_a_reply_is_found_through_its_question_and_its_title(vault):
    reply = "The webhook is retried, and the handler has no idempotency key."
    import_chat(vault, "Order 881", "2026-06-01", "A customer was refunded twice. That must not happen.", reply)
    more = vault.recall("Why were they refunded twice?").hits[0].more
    assert [(passage.speaker, passage.text) for passage in more] == [("claude-ai", reply)]
    assert reply in [passage.text for passage in vault.recall("What was the cause with order 881?").hits[0].passages]
    import_chat(vault, "Garden", "2026-06-02", "When should I plant garlic?", "In October, before the frost.")
    assert vault.recall("When do I plant garlic?").hits[0].text == "In October, before the frost."


def test_a_thread_in_a_note_brings_its_reply(vault):
    write(
        vault, "ticket.md", "**Customer:** We were refunded twice.\n\n**Support:** A retry did it.\n\n**Me:** Thanks.\n"
    )
    assert vault.recall("Why were they refunded twice?").hits[0].text.endswith("A retry did it.")


def test_a_day_gives_its_notes_and_sessions_and_no_others(vault):
    write(vault, "2026-06-09.md", "- Fixed the till\n- Rain\n")
    write(vault, "2026-06-10.md", "What we did: a lot.\n")
    log = import_chat(vault, "Tiles", "2026-06-09", "The tiles are cracked.", "Replace them.")
    found = vault.recall("What did we do last Tuesday?")
    assert not found.weak
    assert sorted(paths(found)) == ["2026-06-09.md", log]
    assert "- Fixed the till\n- Rain" in [hit.text for hit in found.hits]


@pytest.mark.parametrize(
    "question, remark",
    [
        ("What is Tom's cat called?", "Nothing in the vault mentions Tom."),
        ("What is the cat in flat 12b called?", "Nothing in the vault mentions 12b."),
    ],
)
def test_a_missing_name_or_number_is_named_and_hides_nothing(vault, memtool, question, remark):
    note(vault, "cat.md", "The cat is called Miso.")
    assert vault.recall(question).missing == [remark]
    assert "Miso" in memtool("recall", question)
    assert vault.recall("What is my cat called?").missing == []


@pytest.mark.parametrize(
    "text, question",
    [("I live at 14 Elm Street.", "What is my address?"), ("Dentist: 0113 496 0123", "The dentist's phone number?")],
)
def test_what_is_written_without_its_name_is_found_by_it(vault, text, question):
    note(vault, "me.md", text)
    note(vault, "other.md", "The bike needs a new chain.")
    found = vault.recall(question)
    assert not found.weak
    assert found.hits[0].text == text


def test_a_column_of_passwords_is_redacted_for_agents(rough):
    write(rough, "logins.md", "| Service | Password |\n|-|-|\n| mail | Zq8xw1Lm3pVv9 |\n| bank | in the safe |\n")
    with Vault(rough.path, reader=Reader("coder")) as agent:
        text = agent.recall("mail service").hits[0].text
    assert "| mail | [redacted: a password or key] |" in text
    assert "in the safe" in text


def test_a_day_whose_note_is_empty_or_has_no_spaces_is_served(vault):
    write(vault, "2026-06-09.md", "")
    write(vault, "diary/2026-06-09.md", "今天去图书馆还书。" * 400)
    found = vault.recall("What did we do last Tuesday?")
    assert sorted(paths(found)) == ["2026-06-09.md", "diary/2026-06-09.md"]
    assert max(len(hit.text) for hit in found.hits) < 2500
