"""The extra `[models]`, and what is said without it."""

from importlib.util import find_spec

import pytest
from support import paths, write

from memtool.search.extra import MULTILINGUAL

has_extra = find_spec("sentence_transformers") is not None
needs_extra = pytest.mark.skipif(not has_extra, reason="needs the extra [models]; `make test-models` installs it")
lacks_extra = pytest.mark.skipif(has_extra, reason="the extra [models] is installed")

NOTES = {
    "key": "The spare key is hidden under the flower pot beside the door.",
    "tyre": "My bicycle had a flat tyre again on the way to work.",
    "food": "I am allergic to peanuts and must never eat them.",
    "tax": "The tax return is due at the end of July.",
}
FOREIGN = {
    "de": "Der Ersatzschlüssel liegt unter dem Blumentopf neben der Haustür, falls jemand früher kommt.",
    "fr": "La clé de secours se trouve sous le pot de fleurs, à côté de la porte d'entrée du jardin.",
    "es": "La llave de repuesto está debajo de la maceta, junto a la puerta de entrada del jardín.",
    "ru": "Запасной ключ лежит под цветочным горшком возле входной двери.",
    "ja": "予備の鍵は玄関の横にある植木鉢の下に隠してあります。",
}


@pytest.fixture
def notes(vault):
    for name, text in NOTES.items():
        write(vault, f"{name}.md", text)
    return vault


@needs_extra
def test_a_deep_recall_prefers_the_answer_to_the_echo(notes, memtool):
    write(notes, "echo.md", "My sister asked where I would like to live.")
    write(notes, "answer.md", "My sister lives in Lisbon, by the river.")
    question = "Where does my sister live?"
    assert paths(notes.recall(question))[0] == "echo.md"
    found = notes.recall(question, deep=True)
    assert (paths(found)[0], found.missing) == ("answer.md", [])
    assert all(sum(hit.signals.values()) == pytest.approx(hit.score, abs=0.001) for hit in found.hits)
    assert "deep" in memtool("recall", question, "--deep", "--explain")
    assert memtool.errors == ""


@needs_extra
def test_another_model_rebuilds_the_vectors_and_crosses_languages(notes):
    asked = {"Welche Lebensmittel vertrage ich nicht?": "food.md", "Wann ist die Steuererklärung fällig?": "tax.md"}
    assert all(notes.recall(question).weak for question in asked)
    write(notes, "memtool.yaml", f"format: 1\nmodel: {MULTILINGUAL}\n")
    assert notes.status().embedded == 0
    assert (notes.index().embedded, notes.status().missing) == (4, [])
    assert {question: paths(notes.recall(question))[0] for question in asked} == asked
    assert not notes.recall("Wann ist die Steuererklärung fällig?").weak
    assert notes.recall("Wie heißt mein Zahnarzt?").weak
    write(notes, "memtool.yaml", "format: 1\n")
    assert notes.status().embedded == 4


@needs_extra
def test_a_model_that_a_synced_file_names_is_not_fetched_unasked(notes):
    write(notes, "memtool.yaml", "format: 1\nmodel: invented/model\n")
    found = notes.recall("spare key")
    assert paths(found)[0] == "key.md"
    assert "`memtool index` fetches it" in found.missing[0]


@lacks_extra
def test_without_the_extra_it_answers_and_says_what_is_missing(notes):
    found = notes.recall("spare key", deep=True)
    assert found.hits == notes.recall("spare key").hits
    assert "[models]" in found.missing[0]
    write(notes, "memtool.yaml", f"format: 1\nmodel: {MULTILINGUAL}\n")
    found = notes.recall("spare key")
    assert paths(found)[0] == "key.md"
    assert "[models]" in found.missing[0]


@pytest.mark.parametrize("language", FOREIGN)
def test_status_suggests_a_model_when_much_is_not_english(notes, language):
    for n in range(6):
        write(notes, f"code{n}.md", f"Run `kubectl rollout restart deploy/web-{n}` after you change the nginx config.")
    write(notes, "one.md", FOREIGN[language])
    assert notes.status().missing == []
    for n in range(5):
        write(notes, f"{n}.md", FOREIGN[language])
    assert MULTILINGUAL in notes.status().missing[0]
