"""The graph, small screens and keeping one's place. All text is invented."""

import random
from itertools import combinations

import pytest
from support import write
from toolbox import use

BOXES = """labels => labels.map(each => {
  const box = each.getBoundingClientRect();
  return [box.left, box.top, box.right, box.bottom];
})"""
TOO_WIDE = """() => [...document.querySelectorAll("body *:not(svg *, .choices li > *)")]
  .filter(each => each.getBoundingClientRect().right > innerWidth).map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture
def workshop(vault):
    """Twelve families of nine tools."""
    chance = random.Random(1)
    families = [[f"{family} {'long ' * (n % 3)}tool{n}" for n in range(9)] for family in "abcdefghijkl"]
    vault.record([use(*chance.sample(tools, 5)) for tools in families for _ in range(25)])
    return vault


@pytest.mark.parametrize("width", [1280, 390])
def test_every_tool_is_named_legibly_and_traces_differ(opened, workshop, width):
    page = opened(workshop, "mnestome", width)
    boxes = page.eval_on_selector_all(".graph text", BOXES)
    colours = page.eval_on_selector_all(".trace", "all => all.map(each => getComputedStyle(each).stroke)")
    assert len(boxes) == 108 + len(colours)
    assert len(set(colours)) == len(colours) > 8
    assert all(bottom - top >= 12 and left >= 0 and right <= width for left, top, right, bottom in boxes)
    assert not [1 for a, b in combinations(boxes, 2) if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]]


def test_a_tool_is_found_with_its_bonds_and_its_trace(opened, workshop):
    page = opened(workshop, "mnestome")
    page.fill("[type=search]", "c tool")
    assert page.locator(".node:not(.dim)").count() == 3
    page.click(".panel >> text=c tool3")
    page.reload()
    bonds = page.locator(".bonds button").all_inner_texts()
    assert len(bonds) == page.locator(".mnest").count() == 8
    assert all(bond.startswith("c ") for bond in bonds)
    assert workshop.traces().of("c tool3").name in page.inner_text(".panel")
    before = page.locator(".trace").first.bounding_box()["width"]
    page.click("[aria-label='Zoom in']")
    assert page.locator(".trace").first.bounding_box()["width"] > 1.4 * before


def test_wants_show_without_any_use(opened, vault):
    vault.want("read a barcode")
    assert "read a barcode" in opened(vault, "mnestome").locator(".graph").text_content()


def test_nothing_is_cut_off_on_a_phone(opened, vault, host):
    columns = "|".join(f"Column{n}" for n in range(9))
    write(vault, "Wide.md", f"{columns}\n{'|'.join('-' * 9)}\n{columns}\n\n    {'code' * 60}\n\n{'word' * 60}\n")
    for day in ("2026-01-05", "2026-02-05"):
        vault.remember(f"Bought a bike lamp for 2{day[6]} EUR.", date=day)
    vault.ledger_new("bike")
    vault.ledger_check("bike", {line.key: "count" for line in vault.ledger_checklist("bike")})
    vault.correct("You guessed the version.")
    host.prompt("path/" * 80)
    path = vault.view().path
    for place in ("overview", "memories/Wide.md", "ledgers", "register", "sessions", "inbox", "charter", "facts"):
        page = opened(path, place, 390)
        assert page.evaluate(TOO_WIDE) == [], place
        assert all(bottom - top >= 11 for _, top, _, bottom in page.eval_on_selector_all("svg text", BOXES)), place
    page = opened(path, "memories", 390)
    page.click(".choices >> text=Wide")
    assert page.is_visible(".detail")
    assert not page.is_visible(".choices")
    page.go_back()
    assert page.is_visible(".choices")


def test_back_and_reload_keep_the_place_and_the_search(opened, vault):
    for name in ("One", "Two", "100% three?"):
        write(vault, f"{name.strip('?')}.md", f"Pears, {name}. See [[Far]].\n\n" + "A line.\n\n" * 80)
    write(vault, "Far.md", "Elsewhere.\n")
    page = opened(vault, "memories")
    page.fill("[type=search]", "pears")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.eval_on_selector(".detail", "element => element.scrollTop = 40")
    page.click(".markdown a")
    page.wait_for_selector(".title:text-is('Far')")
    for move in (page.go_back, page.reload):
        move()
        page.wait_for_selector(".title:text-is('Two')")
        assert page.input_value("[type=search]") == "pears"
        assert page.eval_on_selector(".detail", "element => element.scrollTop") == 40
    assert opened(vault, "memories/100%").inner_text(".title") == "100% three"


def test_a_long_reply_opens_at_its_beginning(opened, vault, host):
    host.prompt("Tell me everything.")
    host.reply("First words.\n\n" + "More.\n\n" * 200)
    page = opened(vault, "sessions")
    page.keyboard.press("ArrowRight")
    page.reload()
    frame, opening = (page.locator(selector).bounding_box() for selector in (".turns", "text=First words."))
    assert frame["y"] <= opening["y"] < frame["y"] + 60


def test_enter_chooses_the_tool_that_is_spelled_as_typed(opened, vault):
    vault.record([use("Grep", "ripgrep"), use("Grep", "ripgrep"), use("grep", "ripgrep")])
    page = opened(vault, "mnestome")
    for typed, meant in [("grep", "grep"), ("Grep", "Grep"), (" grep ", "grep"), ("RIP", "ripgrep")]:
        page.fill("[type=search]", typed)
        page.keyboard.press("Enter")
        assert page.inner_text(".panel h2") == meant


@pytest.mark.parametrize("width", [160, 40])
def test_the_graph_is_drawn_where_no_name_fits(opened, vault, width):
    vault.record([use("WWWWWWWW", "MMMMMMMM", "a_long_name_for_a_tool")])
    boxes = opened(vault, "mnestome", width).eval_on_selector_all(".node text", BOXES)
    assert len({top for _, top, _, _ in boxes}) == 3


@pytest.mark.parametrize("width", [1280, 390])
def test_the_address_of_something_missing_shows_nothing_else(opened, vault, host, width):
    host.prompt("Paint the fence.")
    write(vault, "Fence.md", "The fence was in gone.md.\n")
    path = vault.view().path
    for place in ("memories/gone.md", "memories/gone.md?q=fence", "sessions/gone.md"):
        page = opened(path, place, width)
        assert page.is_visible(".detail")
        assert "gone.md is not on this page" in page.inner_text(".detail")
        assert page.locator("[aria-selected]").count() == 0
    page = opened(path, "sessions", width)
    page.evaluate("location.hash = 'sessions/gone.md'")
    page.wait_for_selector("text=is not on this page")
    page.keyboard.press("ArrowRight")
    assert page.url.endswith("gone.md")
