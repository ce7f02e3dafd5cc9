import pytest
from support import read, refused, write


def ask(vault, pairs):
    write(vault, "questions.yaml", "".join(f"- question: {text}\n  answers: [{path}]\n" for text, path in pairs))


def test_scores_ablations_and_misses(vault):
    write(vault, "car.md", "The automobile needs new brakes.")
    write(vault, "tea.md", "Green tea, brewed at 80 degrees.")
    ask(vault, [("vehicle repair", "car.md"), ("green tea", "car.md"), ("tea", "gone.md")])
    result = vault.eval()
    assert (result.questions, result.hit_at_1, result.hit_at_5, result.mrr) == (2, 0.5, 1.0, 0.75)
    assert list(result.without) == ["semantic", "keyword", "graph", "time", "wordwise", "support", "logs"]
    assert result.without["semantic"].mrr == 0
    assert [(miss.rank, miss.first) for miss in result.misses] == [(2, "tea.md")]
    assert "questions.yaml:5" in result.missing[0]


def test_a_memory_that_answers_everything_is_named(vault):
    words = ["walrus", "violin", "granite"]
    write(vault, "hub.md", " ".join(words))
    for n in range(3):
        write(vault, f"n{n}.md", "Something else.")
    ask(vault, [(word, f"n{n}.md") for n, word in enumerate(words)])
    assert [(hub.path, hub.questions) for hub in vault.eval().hubs] == [("hub.md", words)]


def test_the_sweep_offers_weights_only_with_enough_questions(vault):
    # With `time` set so high, any note of the day beats the one that answers.
    write(vault, "memtool.yaml", "format: 1\nmodel: none\nweights: {time: 9}\n")
    write(vault, "decoy.md", "---\ndate: 2026-06-14\n---\nNothing much.")
    names = [f"parcel{chr(97 + n // 6)}{chr(97 + n % 6)}x" for n in range(32)]
    for name in names:
        write(vault, f"{name}.md", f"---\ndate: 2026-06-10\n---\n{name}")
    ask(vault, [(f"{name} yesterday", f"{name}.md") for name in names[:8]])
    few = vault.eval(sweep=True).sweep
    assert few.weights is None
    assert "Too few" in few.verdict

    ask(vault, [(f"{name} yesterday", f"{name}.md") for name in names])
    before = vault.eval(sweep=True)
    write(vault, "memtool.yaml", f"format: 1\nmodel: none\nweights: {before.sweep.weights}\n")
    after = vault.eval(sweep=True)
    assert after.mrr == before.sweep.held_out_mrr > before.mrr
    assert after.sweep.weights is None


def test_helpful_adds_a_question_and_changes_no_score(vault):
    saved = vault.remember("The key is in the shed.")
    vault.remember("The piano is out of key.")
    before, text = vault.recall("key"), read(vault, "questions.yaml")
    vault.helpful(saved.path, "key: where #1?")
    assert vault.helpful(saved.id, "key: where #1?").commit is None
    assert read(vault, "questions.yaml") == text + f'- question: "key: where #1?"\n  answers: [{saved.id}]\n'
    assert vault.recall("key") == before
    assert vault.eval().questions == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("- question: a\n  answers: [x]\n- question: b\n", "questions.yaml:3: this entry has no answers"),
        ("- question: what: now\n", "questions.yaml:1"),
        ("```yaml\n- question: a\n```\n", "``` line is markdown"),
        ("-\xa0question:\xa0a\n", "has no answers"),
        ("just words", "not a list"),
    ],
)
def test_a_broken_questions_file_is_named_with_its_line(rough, text, words):
    write(rough, "questions.yaml", text)
    with refused("settings", words):
        rough.eval()
    assert [problem.path for problem in rough.check().problems] == ["questions.yaml"]


def test_eval_without_questions_says_how_to_add_one(vault):
    with refused("refused", "memtool helpful"):
        vault.eval()
