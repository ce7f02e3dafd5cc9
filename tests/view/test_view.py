import shutil
from pathlib import Path

import pytest
from support import git, posix_only, refused, write
from toolbox import use

from memtool import Vault
from memtool.store.shipped import shipped

HOSTILE = '</script><script>document.title="ran"</script><img src="http://127.0.0.1:1/a.png" onerror="alert(1)"><!--'


def test_the_example_by_keyboard_alone(opened, tmp_path):
    vault = Vault(Vault.init(shutil.copytree(shipped("vault"), tmp_path / "example")).path)
    page = opened(vault)

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.locator("main").inner_text()

    assert all(text in after() for text in ("saved unasked", "ended without one", "missing tool"))
    found = after("/", *"chain")
    assert "1 memory" in found
    assert "invoices/03.pdf" in found
    assert "Adopt the existing files" in found
    assert "197 EUR" in after("Escape", "3")
    assert page.locator(".chart .point").count() == 5
    assert "3 corrections" in after("4")
    assert "1 claim" in after()
    assert "bonds" in after("5", "/", *"pytest", "Enter").lower()
    assert page.locator(".node.chosen").count() == 1
    assert [page.locator(selector).count() for selector in (".node.frontier", ".node.loose", ".trace")] == [1, 1, 4]
    after("Escape")
    assert "pytest" not in after("6", "ArrowDown")
    assert "pytest" in after("ArrowRight", "ArrowRight")
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    after("t")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_text_stays_text_everywhere(opened, vault, host):
    vault.remember(f"Bought a bike bell for 10 EUR {HOSTILE} ![a](http://127.0.0.1:1/b.png)", tags=["<b>"])
    vault.ledger_new("bike")
    vault.correct(HOSTILE)
    vault.record([use("<img src=x>", "__proto__")])
    host.prompt(HOSTILE)
    vault.promote(vault.remember(f"Never run {HOSTILE.replace('<!--', '')}").id)
    vault.propose("forget", [vault.remember("Something else.").id], HOSTILE)
    page = opened(vault)
    for key in "2345678":
        page.keyboard.press(key)
        if key == "2":
            page.get_by_text("Bought a bike bell").first.click()
        if key == "4":
            page.get_by_text("Each occasion").first.click()
            page.locator("main table").wait_for()
        assert "<img src=" in page.locator("main").text_content()
        assert page.locator("img").count() == 0
        assert page.locator("script").count() == 2
        assert page.title() != "ran"


def test_an_empty_vault_says_what_to_do(opened, vault):
    page = opened(vault)
    for key, said in zip(
        "123567", ("Nothing.", "Nothing matches", "ledger new", "connect", "connect", "empty"), strict=True
    ):
        page.keyboard.press(key)
        assert said in page.locator("main").inner_text()


@posix_only
@pytest.mark.long
def test_it_is_written_outside_the_tracked_files_for_the_user_alone(vault, memtool, home):
    saved = vault.remember("A matter to be erased soon.")
    place = Path(memtool.json("view")["path"])
    assert place.stat().st_mode & 0o777 == 0o600
    assert git(vault, "status", "--porcelain") == ""
    for other in (vault.path / "page.html", write(home, "mine.html", "Mine.")):
        with refused("refused"):
            vault.view(other)
    opener = write(home, "opener", f'#!/bin/sh\necho "$1" > {home}/opened\n')
    opener.chmod(0o755)
    memtool.on_terminal("view", env={"BROWSER": str(opener)})
    assert (home / "opened").read_text().strip() == place.as_uri()
    vault.erase(saved.id, confirm=True)
    assert not place.exists()


def test_no_link_runs_a_script_or_leaves_for_a_file(opened, vault):
    write(
        vault,
        "a.md",
        "[one](javascript:alert(1)) [two](file:///etc/passwd) [three](//example.org/x) <data:text/html,x>",
    )
    page = opened(vault, "memories")
    assert "three" in page.inner_text(".markdown")
    assert page.locator(".markdown a").count() == 0
