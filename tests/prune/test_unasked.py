"""What an agent saved on its own comes as one list. The notes are invented."""

import pytest
from support import note, posix_only

TEXTS = {"seat": "Prefers a window seat.", "tea": "Drinks green tea.", "vim": "Edits in Vim."}


@pytest.fixture
def saved(vault):
    for name, text in TEXTS.items():
        note(vault, f"memories/{name}.md", text, id=name, source="inferred", by="codex", asked="false")
    return vault


def left(vault):
    return sorted(memory.id for memory in vault.list().memories)


def test_what_is_ticked_goes_and_the_rest_is_not_asked_about_again(saved):
    (card,) = saved.findings().proposals
    assert [item.text for item in card.items] == [f"{text} (inferred)" for text in TEXTS.values()]
    saved.accept(card.id, only=[2])
    assert left(saved) == ["seat", "vim"]
    assert saved.findings().proposals == []
    saved.undo()
    assert left(saved) == list(TEXTS)
    assert [proposal.id for proposal in saved.findings().proposals] == [card.id]


def test_a_note_is_on_one_list_only(saved):
    saved.prune()
    note(saved, "memories/bus.md", "Takes the bus.", id="bus", source="inferred", by="codex", asked="false")
    assert sorted(len(proposal.refs) for proposal in saved.prune().proposals) == [1, 3]
    saved.reject(everything=True)
    assert len(left(saved)) == 4
    assert saved.findings().proposals == []


@posix_only
@pytest.mark.parametrize("typed, kept", [(b"ayfq", list(TEXTS)), (b"k", list(TEXTS)), (b"t \rf", ["tea", "vim"])])
@pytest.mark.long
def test_the_keys_say_what_they_do_and_yes_forgets_nothing(saved, memtool, typed, kept):
    _, shown = memtool.on_terminal("prune", typed=typed, after=b"quit")
    shown = shown.replace("\xa0", " ")
    assert "forget the 0 ticked" in shown
    assert "keep all" in shown
    assert "accept" not in shown
    assert left(saved) == kept
