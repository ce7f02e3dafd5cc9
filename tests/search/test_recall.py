import os
import shutil
import sqlite3
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import git, paths, posix_only, write

from memtool import Vault
from memtool.machine import files
from memtool.search import search, vectors
from memtool.search.passages import passages
from memtool.search.periods import periods
from memtool.store.documents import Document
from memtool.store.shipped import shipped

NO_MODEL = "format: 1\nmodel: none\n"


@pytest.fixture
def example(vault):
    shutil.copytree(shipped("vault") / "memories", vault.path / "memories", dirs_exist_ok=True)
    return vault


def test_a_hit_says_where_it_is_and_where_it_came_from(example):
    found = example.recall("How much was the bicycle chain?", limit=3)
    hit = found.hits[0]
    assert (hit.path, hit.source, hit.from_) == ("memories/new-chain.md", "read", "invoices/03.pdf")
    assert (hit.date, hit.age_days) == (date(2026, 3, 14), 93)
    assert (example.path / hit.path).read_text().splitlines()[hit.line - 1] == hit.text
    assert sum(hit.signals.values()) == pytest.approx(hit.score, abs=0.001)
    assert (len(set(paths(found))), found.weak, found.missing) == (3, False, [])


def test_other_wordings_are_found(example):
    for question, name in {"Which foods must I avoid?": "peanut-allergy", "espresso brewing": "coffee"}.items():
        assert paths(example.recall(question))[0] == f"memories/{name}.md"


@pytest.mark.parametrize("settings_text", ["format: 1\n", NO_MODEL])
def test_it_says_when_nothing_fits(example, settings_text):
    write(example, "memtool.yaml", settings_text)
    for question in ("What is my passport number?", "Who won the chess final?", "When does the ferry to Oslo leave?"):
        assert example.recall(question).weak, question
    for question in (
        "Where is the spare key?",
        "peanuts",
        "What did I do in January?",
        "How do I start the shop's tests?",
    ):
        assert not example.recall(question).weak, question


def test_an_empty_vault_is_weak_and_one_note_is_enough(vault):
    assert (vault.recall("chain").weak, vault.recall("chain").hits) == (True, [])
    vault.remember("New chain, 38.50 EUR.")
    assert not vault.recall("What did the chain cost?").weak


def test_without_the_model_recall_works_and_says_so(memtool, example, tmp_path):
    found = memtool.json("recall", "spare keys", env={"HF_HUB_CACHE": str(tmp_path / "none"), "HF_HUB_OFFLINE": "1"})
    assert found["hits"][0]["path"] == "memories/spare-key.md"
    assert "semantic signal is missing" in found["missing"][0]
    assert "memtool index" in found["missing"][0]
    assert memtool.json("recall", "spare keys")["missing"] == []


def test_a_date_in_the_question_picks_among_equals(vault):
    for day in ("2025-05-07", "2026-03-10", "2026-06-14"):
        write(vault, f"run-{day[5:7]}x.md", f"---\ndate: {day}\n---\nRan ten kilometres.")
    for when, month in {"last March": "03", "on 7 May": "05", "yesterday": "06", "letztes Jahr": "05"}.items():
        assert paths(vault.recall(f"How far did I run {when}?"))[0] == f"run-{month}x.md"


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("last March", "2026-03-01 2026-03-31"),
        ("last June", "2025-06-01 2025-06-30"),
        ("on 7 May", "2026-05-07 2026-05-07"),
        ("on May 7th, 2023?", "2023-05-07 2023-05-07"),
        ("am 7. Mai 2023", "2023-05-07 2023-05-07"),
        ("in March last year", "2025-03-01 2025-03-31"),
        ("March last week", "2026-06-08 2026-06-14"),
        ("two weeks ago", "2026-06-01 2026-06-07"),
        ("vor drei Tagen", "2026-06-12 2026-06-12"),
        ("in the past 2 months", "2026-04-01 2026-06-15"),
        ("last Monday", "2026-06-08 2026-06-08"),
        ("summer of 2024", "2024-06-01 2024-08-31"),
        ("since 2026-02-03", "2026-02-03 2026-02-03"),
        ("in 2024", "2024-01-01 2024-12-31"),
        ("may I fall", ""),
        ("999 years ago on port 20245", "1027-01-01 1027-12-31"),
    ],
)
def test_periods(question, expected):
    found, _ = periods(question, date(2026, 6, 15), [2026])
    assert " ".join(f"{period.first} {period.last}" for period in found) == expected


@pytest.mark.parametrize("link", ["[[Zebra|label]]", "[z](<../deep/Zebra.md>)", "[z](../deep/%5Aebra.md#top)", "cites"])
def test_a_link_lends_score_only_from_a_note_that_fits(vault, link):
    write(vault, "memtool.yaml", NO_MODEL)
    text = "---\ncites: [z1]\n---\nBoiler repair." if link == "cites" else f"Boiler repair. {link}"
    write(vault, "notes/a.md", text)
    write(vault, "deep/Zebra.md", "---\nid: z1\n---\nCall on weekdays.")
    write(vault, "tea.md", "Green tea.")
    found = vault.recall("boiler")
    assert paths(found) == ["notes/a.md", "deep/Zebra.md"]
    assert found.hits[1].signals["graph"] == found.hits[1].score
    assert paths(vault.recall("weekdays")) == ["deep/Zebra.md", "notes/a.md"]
    assert paths(vault.recall("tea")) == ["tea.md"]


FINDABLE = {
    "明天下午去图书馆还书": ["图书馆", "书", "什么时候去图书馆？"],
    "東京タワーへ行きました": ["タワー", "ﾀﾜｰ"],
    "내일 도서관에서 만나요": ["도서관"],
    "Zug nach Łódź, Café Müller": ["lodz", "cafe", "MULLER", "Cafe\u0301"],
    "Call onTestFinished after parse_config_v2 fails with E4012": [
        "onTestFinished",
        "parse_config_v2",
        "e4012",
        "config",
    ],
    "Prefers C++ to Java": ["c++"],
    "Tickets for The Who": ["the who"],
    "Die Ketten der Fahrräder sind geölt": ["Wo ist die Kette?"],
    "Flat at number 0042, bought in spring": ['"0042', "42 AND (NOT", "buy*"],
    "Party 🎉": ["🎉"],
}


@pytest.mark.parametrize("settings_text", ["format: 1\n", NO_MODEL])
def test_identifiers_accents_and_unspaced_scripts_are_found(vault, settings_text):
    write(vault, "memtool.yaml", settings_text)
    for n, text in enumerate(FINDABLE):
        write(vault, f"{'x' * (n + 1)}.md", text)
    for text, questions in FINDABLE.items():
        for question in questions:
            found = vault.recall(question)
            assert found.hits[0].text == text, question
            assert not found.weak or "AND" in question, question


@settings(max_examples=60)
@given(noise=st.text(max_size=20))
def test_nothing_added_to_a_question_empties_the_result(rough, noise):
    write(rough, "n.md", "The walrus sleeps.")
    assert paths(rough.recall(f"{noise} walrus {noise}")) == ["n.md"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_every_encoding_is_found_and_shown(vault, encoding, end):
    write(vault, "n.md", "---\ntags: #work\n---\n\nGrüße, 5 €\n".replace("\n", end).encode(encoding))
    hit = vault.recall("grüsse").hits[0]
    assert (hit.text, hit.line, vault.show("n.md").tags) == ("Grüße, 5 €", 5, ["work"])


def test_odd_files_are_skipped_by_name_and_the_rest_works(rough):
    write(rough, "big.md", b"x " * 3_000_000)
    write(rough, "binary.md", bytes(range(256)) + b"\0\0\0")
    write(rough, "deep.md", "---\na: " + "[" * 99 + "\n---\n")
    write(rough, "good.md", "The walrus.")
    found = rough.recall("walrus")
    assert paths(found) == ["good.md"]
    assert [line.split(":")[0] for line in found.missing] == [f"Skipped {n}.md" for n in ("big", "binary", "deep")]


@posix_only
def test_a_pipe_named_like_a_note_does_not_hang(vault):
    os.mkfifo(vault.path / "pipe.md")
    assert vault.recall("anything").hits == []


def test_other_programs_keys_and_file_names_are_searched(vault):
    write(vault, "Blade Runner.md", '---\ncover:\ndirector: "[[Ridley Scott]]"\n---\n')
    write(vault, "Empty harbour.md", "")
    hit = vault.recall("who directed blade runner").hits[0]
    assert (hit.line, hit.text) == (3, "director: [[Ridley Scott]]")
    assert paths(vault.recall("harbour"))[0] == "Empty harbour.md"


def test_conflict_markers_are_not_served(rough):
    write(rough, "trip.md", "<<<<<<< HEAD\nLeave Monday.\n=======\nLeave Friday.\n>>>>>>> other\n")
    assert rough.recall("leave").hits[0].text.split() == ["Leave", "Monday.", "Leave", "Friday."]


@given(
    st.lists(st.sampled_from(["# Head", "", "- item", "```", "wrapped words " * 9, "One. " * 200, "字" * 700, "---"]))
)
def test_passages_keep_every_word_at_its_line(lines):
    text = "\n".join(["Start", *lines])
    found = passages(Document.parse("n.md", text.encode()))
    assert [c for p in found for c in p.text if c.isalpha()] == [c for c in text if c.isalpha()]
    assert all(p.text.split("\n")[0].strip() in text.split("\n")[p.line - 1] and len(p.text) <= 600 for p in found)


def test_the_next_answer_shows_the_disk(vault):
    other = Vault(vault.path)
    place = write(vault, "n.md", "The code is 1111.")
    vault.snapshot()
    for digits in ("2222", "3333", "4444"):
        times = place.stat()
        place.unlink() if digits == "3333" else None
        place.write_text(f"The code is {digits}.")
        os.utime(place, ns=(times.st_atime_ns, times.st_mtime_ns))
        assert [digits in opened.recall(digits).hits[0].text for opened in (vault, other)] == [True, True]
    git(vault, "checkout", "n.md")
    assert "1111" in other.recall("code").hits[0].text
    place.unlink()
    assert vault.recall("code").hits == other.recall("code").hits == []


def test_a_hit_is_true_even_where_times_never_change(vault, monkeypatch):
    monkeypatch.setattr(files, "stamp_of", lambda _: 7)
    monkeypatch.setattr(files.time, "time", lambda: 0.0)
    for digits in ("1111", "2222"):
        write(vault, "n.md", f"The code is {digits}.")
        assert digits in vault.recall("code").hits[0].text


def test_an_undated_hit_is_as_old_as_its_file(vault):
    moment = datetime(2026, 6, 5, 12).timestamp()
    os.utime(write(vault, "n.md", "A walrus."), (moment, moment))
    hit = vault.recall("walrus").hits[0]
    assert (hit.date, hit.age_days) == (None, 10)


def test_a_warm_index_answers_as_a_new_one_does(example):
    example.recall("bike")
    example.forget("memories/helmet.md")
    example.edit("memories/coffee.md", append="Best after a bike ride. [[new-chain]]")
    example.remember("Bike stolen in May.")
    warm = example.recall("bike ride in May", limit=20)
    example.close()
    shutil.rmtree(example.path / ".git/memtool/cache")
    assert example.recall("bike ride in May", limit=20) == warm


@pytest.mark.parametrize("keep", [0, 4096])
def test_a_damaged_cache_is_rebuilt(example, keep):
    before = example.recall("spare key")
    example.close()
    for place in (example.path / ".git/memtool/cache").iterdir():
        data = place.read_bytes()
        place.write_bytes(data[:keep] + b"\xa5" * max(len(data) - keep, 0))
    assert example.recall("spare key") == before


def test_a_cache_that_cannot_be_written_is_done_without(example):
    write(example, ".git/memtool/cache", "a file where the folder should be")
    assert paths(example.recall("spare key"))[0] == "memories/spare-key.md"


def test_keywords_work_at_once_while_vectors_catch_up(vault, monkeypatch):
    monkeypatch.setattr(search, "_FINISH_UP_TO", 10)
    monkeypatch.setattr(search, "_CATCH_UP_SECONDS", 0.02)
    for n in range(400):
        write(vault, f"n{n}.md", f"Parcel code{n} arrived.")
    found = vault.recall("code321")
    assert paths(found)[0] == "n321.md"
    assert "only by keyword so far" in found.missing[0]
    assert 0 < Vault(vault.path).status().embedded < 400
    assert vault.index().embedded == 400
    assert vault.recall("code321").missing == []


def test_index_drops_the_vectors_of_forgotten_text(vault):
    saved = vault.remember("Soon gone.")
    vault.index()
    vault.forget(saved.id)
    vault.index()
    (place,) = (vault.path / ".git/memtool/cache").glob("vectors*.sqlite")
    assert sqlite3.connect(place).execute("SELECT count(*) FROM words").fetchone() == (0,)


def test_a_question_for_nothing_but_a_date_is_answered(vault):
    write(vault, "n.md", "---\ndate: 2026-06-14\n---\nFixed the gate.")
    assert [vault.recall(f"What happened {when}?").weak for when in ("yesterday", "last March")] == [False, True]


def test_a_look_alike_is_flagged(vault):
    vault.remember("Invoice INV-2026-0042 is paid.")
    assert vault.recall("INV-2026-0043").missing == ["Nothing in the vault mentions 0043."]


@posix_only
def test_work_in_progress_does_not_recreate_a_vault_that_has_moved(rough, tmp_path):
    write(rough, "n.md", "A walrus.")
    searching = rough._index.search()
    rough.path.rename(tmp_path / "moved")
    with pytest.raises(FileNotFoundError):
        searching.index()
    assert not rough.path.exists()


def test_a_remark_between_calls_and_code_get_no_vector_and_are_found_by_their_words(vault, host):
    host.prompt("Why is the cart total wrong?")
    host.reply("The discount is applied twice.\n\n```\n" + "frobnicate(cart)\n" * 80 + "```")
    done = vault.index()
    table = vault._index.search().table
    assert done.embedded == done.passages < len(table.rows)
    assert vault.recall("frobnicate").hits


def test_vectors_kept_as_bytes_rank_alike(vault, monkeypatch):
    for n, text in enumerate(["The bicycle chain is new.", "The boiler was serviced.", "Bins go out on Thursday."]):
        write(vault, f"{n}.md", text)
    as_floats = [(hit.path, hit.score) for hit in vault.recall("heating repair").hits]
    monkeypatch.setattr(vectors, "_MOST_FLOATS", 0)
    assert [(hit.path, hit.score) for hit in Vault(vault.path).recall("heating repair").hits] == as_floats


@pytest.mark.parametrize("words", ["excluding April", "apart from April 2026", "in March but not in April"])
def test_a_date_that_the_question_rules_out_lifts_no_note(vault, words):
    for month in ("03", "04"):
        write(vault, f"rent{month}.md", f"---\ndate: 2026-{month}-20\n---\nPaid the rent.\n")
    lifted = {hit.path: hit.signals["time"] for hit in vault.recall(f"rent {words}").hits}
    assert lifted["rent04.md"] <= lifted["rent03.md"]
    assert vault.recall("rent in April").hits[0].signals["time"] > lifted["rent04.md"]
