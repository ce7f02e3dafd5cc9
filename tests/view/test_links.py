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


def test_a_markdown_link_leads_beside_the_note_and_else_by_a_paths_ending(vault):
    write(vault, "diary/a.md", "Boiler repair. [z](Zebra.md) [r](Rules.md)")
    write(vault, "deep/Zebra.md", "Call on weekdays.")
    write(vault, "diary/Rules.md", "No shoes.")
    write(vault, "Rules.md", "Green tea.")
    assert set(recalled(vault, "boiler")) == {"diary/a.md", "deep/Zebra.md", "diary/Rules.md"}
    assert recalled(vault, "weekdays") == ["deep/Zebra.md", "diary/a.md"]
    assert recalled(vault, "tea") == ["Rules.md"]


def test_a_footnote_is_no_link(vault):
    write(vault, "a.md", "Boiler repair.[^1]\n\n[^1]: Almanac")
    write(vault, "Almanac.md", "Call on weekdays.")
    assert recalled(vault, "boiler") == ["a.md"]
