"""Recall follows the links that the page shows."""

import pytest
from support import write


def recalled(vault, question):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\n")
    return [hit.path for hit in vault.recall(question).hits]


@pytest.mark.parametrize(
    "text",
    [
        "---\nfitter: [[Zebra (old)]]\n---\nBoiler repair.",
        "---\nfitters:\n  - [[Zebra (old)]]\n---\nBoiler repair.",
        "Boiler repair. [z](Zebra%20(old).md)",
        "Boiler repair. [z](<Zebra (old)>)",
        "Boiler repair. [z]\n\n[z]: <Zebra (old).md>",
    ],
)
def test_recall_follows_each_form_of_link(vault, text):
    write(vault, "notes/a.md", text)
    write(vault, "notes/Zebra (old).md", "Call on weekdays.")
    assert recalled(vault, "boiler") == ["notes/a.md", "notes/Zebra (old).md"]


def test_a_footnote_is_no_link(vault):
    write(vault, "a.md", "Boiler repair.[^1]\n\n[^1]: Almanac")
    write(vault, "Almanac.md", "Call on weekdays.")
    assert recalled(vault, "boiler") == ["a.md"]
