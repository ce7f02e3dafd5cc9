"""What could differ in another browser: scripts, keys, history and the measuring of text. All text is invented."""

import shutil
from itertools import combinations
from pathlib import Path

import pytest
from firefox import DOWN, ENTER, ESCAPE, RIGHT, eventually, started
from support import write

from memtool import Vault
from memtool.store.shipped import shipped

pytestmark = pytest.mark.long


@pytest.fixture
def firefox(home, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox")
    with started(program, tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def test_every_section_of_the_example_by_keyboard(firefox, tmp_path):
    vault = Vault(Vault.init(shutil.copytree(shipped("vault"), tmp_path / "example")).path)
    firefox.open(Path(vault.view().path).as_uri())
    for keys, said in [
        ("1", "saved unasked"),
        ("/chain", "invoices/03.pdf"),
        (f"{ESCAPE}3", "197 EUR"),
        ("4", "3 corrections"),
        (f"6{DOWN}{RIGHT}{RIGHT}", "pytest"),
        ("7", "The inbox is empty"),
        ("8", "HISTORY"),
        ("9", "blue tin"),
        (f"5/pytest{ENTER}", "BONDS"),
    ]:
        firefox.press(keys)
        assert said in firefox.texts("main")[0], keys
    boxes = firefox.evaluate(
        "[...document.querySelectorAll('.graph text')].map(name => name.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 10
    for one, other in combinations(boxes, 2):
        is_beside = one["right"] <= other["left"] or other["right"] <= one["left"]
        assert is_beside or one["bottom"] <= other["top"] or other["bottom"] <= one["top"]


def test_a_note_is_rendered_and_back_returns_to_it(firefox, vault):
    write(vault, "Keeper.md", "Keeps the lamp.\n")
    write(vault, "sea/Tides.md", "Ask [her](Keeper.md).[^1] %%Hidden.%%<img src=x> ![[a.png|30]]\n\n[^1]: Almanac\n")
    firefox.open(f"{Path(vault.view().path).as_uri()}#memories/sea%2FTides.md")
    assert firefox.texts(".markdown")[0].split() == [
        "Ask",
        "her.1",
        "<img",
        "src=x>",
        "picture:",
        "a.png",
        "1",
        "Almanac",
    ]
    firefox.click(".markdown a")
    eventually(lambda: firefox.texts(".title") == ["Keeper"])
    firefox.ask("WebDriver:Back")
    eventually(lambda: firefox.texts(".title") == ["Tides"])
