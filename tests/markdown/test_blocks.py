"""All text is invented."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtool.markdown.blocks import blocks, fences, headings, open_fence, without_code, without_fences
from memtool.markdown.statements import statements

NOTE = """\
Workshop
========

## Rules
**Never:**
- Oil the lathe while it runs. Wait first.
- Sand indoors
  1. unless the fan is on

Afterwards, sweep.

## Stock
| Wood | Boards |
|---|
| ash | 4 |

Order with:
```sh
# no heading
order ash.
```
"""
PIECES = ["", " ", "Text.", "More text:", "# Head", "#tag", "Head", "===", "---", "- item", "  - inner", "1. one", "1."]
PIECES += ["```", "- ```", "  ```", "````", "~~~", "> ```", "> # quoted", "- # listed", "    indented", "\ttab", "\r"]
PIECES += ["| a | b |", "|---|---|", "<div>", "***", "\u2028", "\x0c", "#\xa0Pasted", "\xa0---"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("\n".join)


def test_each_statement_has_its_line_headings_and_lead_ins():
    found = [
        (statement.line, statement.text, statement.block.headings[1:], statement.block.lead_ins)
        for statement in statements(NOTE)
    ]
    assert found[3:] == [
        (5, "Oil the lathe while it runs.", ("Rules",), ("**Never:**",)),
        (5, "Wait first.", ("Rules",), ("**Never:**",)),
        (6, "Sand indoors", ("Rules",), ("**Never:**",)),
        (7, "unless the fan is on", ("Rules",), ("**Never:**", "Sand indoors")),
        (9, "Afterwards, sweep.", ("Rules",), ()),
        (11, "Stock", (), ()),
        (14, "| ash | 4 |", ("Stock",), ()),
        (16, "Order with:", ("Stock",), ()),
    ]
    assert [statement.table.columns for statement in statements(NOTE) if statement.table] == [["Wood", "Boards"]]
    assert [(heading.text, heading.level, heading.end) for heading in headings(NOTE)][:2] == [
        ("Workshop", 1, 2),
        ("Rules", 2, 4),
    ]
    assert [(fence.language, fence.lead_ins) for fence in fences(NOTE)] == [("sh", ("Order with:",))]


@pytest.mark.parametrize(
    "code",
    [
        "- ```\n  # code\n  ```",
        "1. ~~~sh\n   # code\n   ~~~",
        "- ```\n# code\n```",
        "- Run:\n  ```\n  # code\n```",
        "```\n# code\n\t```",
        "````\n```\n# code\n````",
        "> ```\n> # code\n> ```",
        "<details>\n```\n# code\n```",
        "```\r\n# code\r\n```\r",
    ],
)
def test_a_fence_ends_where_it_is_closed(code):
    text = f"{code}\n# After\n"
    assert [heading.text for heading in headings(text)] == ["After"]
    assert not open_fence(text)
    assert "code" not in without_code(text)
    assert "After" in without_code(text)


@pytest.mark.parametrize(
    "text", ["```", "```\n", "a\n```\nb", "- ```\nb\n", "````\nb\n```\n", "> ```\n\nb", "```\n```sh\n```"]
)
def test_a_fence_that_is_never_closed_is_known(text):
    assert open_fence(text)


@settings(max_examples=400)
@given(texts)
def test_blocks_and_statements_stand_where_they_say(text):
    lines, found = text.split("\n"), blocks(text)
    edges = [edge for statement in found for edge in (statement.start, statement.end)]
    assert edges == sorted(edges)
    assert all(edge <= len(lines) for edge in edges)
    assert list(map(len, without_fences(text).split("\n"))) == list(map(len, lines))
    for statement in statements(text):
        assert text.startswith(statement.text, statement.start)
        assert text.count("\n", 0, statement.start) == statement.line
        assert statement.block.kind != "code"
        assert statement.block.start <= statement.line < statement.block.end


@settings(max_examples=400)
@given(texts)
def test_skipping_the_parser_changes_nothing(text):
    assert headings(text) == [block for block in blocks(text) if block.kind == "heading"]
    if not fences(text):
        assert blocks(text) == blocks(f"{text}\n\n# End")[:-1]
