import pytest

from memtool.search.verbatim import find_quotation


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ("never deploy on Fridays.", "I NEVER deploy\n on Fridays, ok?", "NEVER deploy\n on Fridays"),
        ("No, use tabs", "no use **tabs** here", "no use **tabs"),
        ("it's 9-5", "It’s 9–5.", "It’s 9–5"),
        ("call f() first.", "Call f() first. Then g.", "Call f() first."),
        ("(£45)", "MOT (£45)", "(£45)"),
        ("周五不部署", "我们周五不部署。", "周五不部署"),
    ],
)
def test_a_quotation_stands_whatever_its_capitals_spaces_and_punctuation(quote, text, found):
    assert find_quotation(quote, text)[0] == found


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("keep x > 5", "keep x < 5"),
        ("if x = 5", "if x != 5"),
        ("take .5 mg", "take 5 mg"),
        ("it is 5 degrees", "it is -5 degrees"),
        ("paid $40", "paid €40"),
        ("paid 45", "paid 45.50"),
        ("use tabs", "use tabstops"),
        ("...", "..."),
    ],
)
def test_a_quotation_with_another_sign_or_half_a_word_does_not_stand(quote, text):
    assert find_quotation(quote, text) is None
