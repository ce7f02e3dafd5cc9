import json
import re

from hypothesis import given
from hypothesis import strategies as st

from memtool.agents.json_text import changed_to, plain

WORDS = st.sampled_from(["a", "b", "http://c", "/* d */", 'e",]'])
VALUES = st.recursive(
    WORDS | st.integers(0, 2) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
TABLES = st.dictionaries(WORDS, VALUES, max_size=4)


@given(TABLES, TABLES, st.randoms(), st.booleans())
def test_any_change_gives_the_data_and_keeps_every_comment(old, new, chance, last_commas):
    lines = json.dumps(old, indent=2).split("\n")
    text = ""
    for n, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        comma = "," if last_commas and following.strip().startswith(("]", "}")) else ""
        text += line + comma + chance.choice(["", "\n", f' // note{n} "x",\n', f" /* note{n}\n] */ "])
    changed = changed_to(text, new)
    assert json.loads(plain(changed, last_commas=last_commas)) == new
    assert sorted(re.findall(r"note\d+", changed)) == sorted(re.findall(r"note\d+", text))
    assert changed_to(text, old) == text


def test_what_is_added_follows_the_layout_and_comes_out_again():
    text = '{\n\t"n": 1.10, // mine\n\t"list": [\n\t\t"a"\n\t]\n}\n'
    changed = changed_to(text, {"n": 1.1, "list": ["a", "b"], "new": {"x": 1}})
    assert changed == '{\n\t"n": 1.10, // mine\n\t"list": [\n\t\t"a",\n\t\t"b"\n\t],\n\t"new": {\n\t\t"x": 1\n\t}\n}\n'
    assert changed_to(changed, {"n": 1.1, "list": ["a"]}) == text
