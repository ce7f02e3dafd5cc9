"""Reading notes on the page. All text is invented."""

from urllib.parse import unquote

import pytest
from readers import write_reading
from support import git, write

NOTE = """---
author: "[[Keeper]]"
rating: 7
source: https://example.org/tides
tags: [sea]
---
Opening words, with **weight** and <b>markup</b>.

## Tides

| Day | Height |
|---|--:|
| Monday | 4.2 |

- [x] Oil the lamp
- [ ] Ask [[Keeper|the keeper]] and [[Nobody]], see [the log](Logs/Old%20log.md) #sea/north

```sh
echo "[[not a link]]"
```

A claim.[^1]

[^1]: Almanac
"""


def titles(page, query):
    page.fill("[type=search]", query)
    return page.locator(".choices b").all_inner_texts()


def test_a_note_looks_as_in_its_editor(opened, vault):
    write(vault, "Lighthouse.md", NOTE)
    write(vault, "People/Keeper.md", "---\nborn: 1950\n---\n")
    write(vault, "Logs/Old log.md", "Old entries.\n")
    page = opened(vault, "memories/Lighthouse.md")
    detail = page.locator(".detail")
    assert detail.locator(".title").inner_text() == "Lighthouse"
    assert detail.locator("strong").inner_text() == "weight"
    assert all(words in detail.inner_text() for words in ("<b>markup</b>", "Almanac", "example.org/tides", "rating"))
    assert detail.locator(".markdown td").all_inner_texts() == ["Monday", "4.2"]
    assert [box.is_checked() for box in detail.locator("[type=checkbox]").all()] == [True, False]
    assert detail.locator(".markdown a").all_inner_texts() == ["the keeper", "the log", "#sea/north"]
    assert detail.locator(".unlinked").inner_text() == "Nobody"
    assert "[[not a link]]" in detail.locator("pre").inner_text()
    page.click("text=the keeper")
    page.wait_for_selector(".title:text-is('Keeper')")
    assert "1950" in detail.inner_text()
    assert detail.locator(".links a").all_inner_texts() == ["Lighthouse"]
    page.go_back()
    page.click("text=the log")
    page.wait_for_selector(".title:text-is('Old log')")


def test_a_shared_name_leads_to_the_note_that_is_meant(opened, vault):
    for folder in ("a", "b"):
        write(vault, f"{folder}/Plan.md", f"Plan {folder}.\n")
    write(vault, "b/Near.md", "[[Plan]]\n")
    write(vault, "b/Far.md", "[[a/Plan]]\n")
    page = opened(vault, "memories/a%2FPlan.md")
    assert page.locator(".links a").all_inner_texts() == ["Far"]
    assert opened(vault, "memories/b%2FNear.md").get_attribute(".markdown a", "href") == "#memories/b%2FPlan.md"


def test_each_link_of_a_note_leads_by_its_own_folder(opened, vault):
    for folder in ("deep/a", "b"):
        write(vault, f"{folder}/Plan.md", f"Plan {folder}.\n")
    write(vault, "b/Both.md", "[[Plan]], not [[A/plan|the other]] or [[../deep/a/Plan.md]]\n")
    links = opened(vault, "memories/b%2FBoth.md").locator(".markdown a").all()
    here, there = "#memories/b%2FPlan.md", "#memories/deep%2Fa%2FPlan.md"
    assert [link.get_attribute("href") for link in links] == [here, there, there]


def test_search_reads_all_of_a_note_and_its_header_and_takes_a_tag_whole(opened, vault):
    write(vault, "Long.md", "Filler words.\n\n" * 3000 + "A zéphyr at the end.\n")
    write(vault, "Film.md", "---\ndirector: '[[Some One]]'\ntags: [art]\n---\n")
    write(vault, "Nested.md", "#art/modern director\n")
    write(vault, "Other.md", "#article about #4711\n")
    page = opened(vault, "memories")
    assert titles(page, "#art") == ["Film", "Nested"]
    assert titles(page, "#4711") == ["Other"]
    assert titles(page, '"some one"') == titles(page, "director:one") == ["Film"]
    assert titles(page, "zephyr") == ["Long"]
    page.wait_for_selector(".markdown >> text=at the end")


def test_search_takes_memtools_own_keys_like_any_other(opened, vault):
    header = "id: k3x9q2mf\nkind: reflection\ntitle: Chain\nfrom: bills/03.pdf\ndate: 2026-03-14\ndue: 2026-06-01"
    write(
        vault, "a.md", f"---\n{header}\nverified: 2026-04-01\ntags: [bike]\nasked: false\nprivate: true\n---\nOiled.\n"
    )
    write(vault, "Clip.md", "---\nsource: https://example.org/tides\n---\nOut of date.\n")
    page = opened(vault, "memories")
    queries = "id:k3x9q2mf kind:reflection title:chain from:bills date:2026-03 due:2026-06 verified:2026 tags:bike"
    for query in [*queries.split(), "asked:false", "private:true"]:
        assert titles(page, query) == ["Chain"], query
    assert titles(page, "source:example.org") == titles(page, "date") == ["Clip"]


def test_history_has_every_diff_through_renames(opened, vault):
    for n in range(35):
        write(vault, "first.md", f"A note with enough words to be known again.\nIt stays much the same.\nCount: {n}\n")
        git(vault, "add", "-A")
        git(vault, "commit", "-qm", f"Count to {n}")
    git(vault, "mv", "first.md", "second.md")
    git(vault, "commit", "-qm", "Move it")
    (vault.path / "second.md").rename(vault.path / "third.md")
    page = opened(vault, "memories/third.md")
    page.click("text=Show more")
    changes = page.locator(".changes > li")
    assert changes.count() == 37
    assert "renamed from second.md" in changes.nth(0).inner_text()
    assert "renamed from first.md" in changes.nth(1).inner_text()
    changes.nth(35).locator("summary").click()
    assert [changes.nth(35).locator(tone).inner_text().strip() for tone in (".removed", ".added")] == [
        "-Count: 0",
        "+Count: 1",
    ]


def test_a_new_memory_does_not_inherit_the_history_of_its_name(opened, vault):
    vault.forget(vault.remember("Old words.", title="Plan").id)
    page = opened(vault, f"memories/{vault.remember('New words.', title='Plan').path}")
    page.click(".changes summary")
    assert page.inner_text(".added").strip() == "+New words."
    assert page.locator(".changes > li").count() == 1


def test_a_later_word_stands_beside_its_statement_until_it_is_vetoed(opened, vault):
    write(
        vault,
        "Servers.md",
        "---\ndate: 2026-01-05\n---\n- Backups run.\n- The staging database listens on port 5432.\n- Logs rotate.\n",
    )
    write(vault, "2026-03-01.md", "- Bought apples.\n- The staging database now listens on port 5433.\n")
    write_reading(vault, "Servers.md", ("5432", "staging port", "5432"))
    write_reading(vault, "2026-03-01.md", ("5433", "staging port", "<b>5433"), ("apples", "my fruit"))
    page = opened(vault, "facts")
    assert page.locator(".fact").count() == 2
    page.get_by_label("Only what has changed").check()
    present, replaced = page.inner_text(".fact").lower().split("it replaced")
    assert all(part in present for part in ("<b>5433", "as read by a-model", "now listens", "2026-03-01"))
    assert "listens on port 5432" in replaced
    page = opened(vault, "memories/Servers.md")
    beside = page.locator("li:has(.later)").inner_text()
    assert "5432" in beside
    assert "5433" in beside
    assert "2026-03-01" in beside
    assert "Logs" not in beside
    assert "as read by a-model" in beside
    vault.accept(vault.findings(kind="update").proposals[0].id, form="veto")
    assert opened(vault, "memories/Servers.md").locator(".later").count() == 0


def test_a_size_is_never_taken_for_a_name(opened, vault):
    write(vault, "Plan.md", "A plan.\n")
    embeds = "![[photo.png|300]] ![[a/map.JPG|The coast|30x20]] ![Boat|300](boat.png) ![300](oar.png) ![[Plan|300]]"
    write(vault, "Album.md", f"{embeds} [[Plan|1984]]\n")
    page = opened(vault, "memories/Album.md")
    names = ["photo.png", "The coast", "Boat", "oar.png"]
    assert page.locator(".markdown .badge").all_inner_texts() == [f"picture: {name}" for name in names]
    assert page.locator(".markdown a").all_inner_texts() == ["Plan", "1984"]


def test_a_markdown_link_is_looked_for_beside_the_note_and_then_anywhere(opened, vault):
    for path in ("Catan.md", "games/Go (old).md", "games/Rules.md", "diary/Rules.md", "Rules.md"):
        write(vault, path, "A game.\n")
    links = "[a](Catan.md#Setup) [b](Go%20(old).md) [c](games/Rules.md) [d](Rules.md) [e](catan) [f](toys/Catan.md)"
    write(vault, "diary/Monday.md", f"{links}\n")
    page = opened(vault, "memories/diary%2FMonday.md")
    found = [unquote(link.get_attribute("href")) for link in page.locator(".markdown a").all()]
    meant = ["Catan.md?at=Setup", "games/Go (old).md", "games/Rules.md", "diary/Rules.md", "Catan.md"]
    assert found == [f"#memories/{place}" for place in meant]
    assert page.inner_text(".unlinked") == "f"
    assert opened(vault, "memories/Catan.md").locator(".links a").all_inner_texts() == ["Monday"]


def test_wikilinks_in_properties_are_links_with_or_without_quotes(opened, vault):
    names = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"]
    for name in names:
        write(vault, f"{name}.md", "Someone.\n")
    header = 'author: "[[Ann]]"\neditor: [[Bob]]\ncast:\n  - [[Cy]]\n  - "[[Di]]"\nfrom: "[[Ed]]"\nproject: "[[Flo]]"'
    write(vault, "Film.md", f"---\n{header}\n---\nA film.\n")
    page = opened(vault, "memories/Film.md")
    assert page.locator(".detail dd a").all_inner_texts() == names
    assert opened(vault, "memories/Bob.md").locator(".links a").all_inner_texts() == ["Film"]


def test_comments_are_hidden_outside_code(opened, vault):
    code = "`%%kept%%`\n\n```\n%%time\n```\n"
    write(
        vault, "Draft.md", f"One %%hidden%%two. %%hidden\n\n# hidden\n%%\n\n{code}\nThree %%`hidden`%%\n\n100%% sure\n"
    )
    page = opened(vault, "memories/Draft.md")
    assert page.inner_text(".markdown").split() == ["One", "two.", "%%kept%%", "%%time", "Three", "100%%", "sure"]


def test_htmls_comments_are_hidden_too(opened, vault):
    write(
        vault, "Draft.md", "One <!-- 5%% -->two.\n\n<!--\n# hidden\n-->\n\n`<!-- kept -->` %% <!-- %% and <!-- open\n"
    )
    page = opened(vault, "memories/Draft.md")
    assert " ".join(page.inner_text(".markdown").split()) == "One two. <!-- kept --> and <!-- open"


@pytest.mark.parametrize("link", ["[[Sea#^low-1]]", "[[Sea^low-1|there]]", "[there](Sea.md#^low-1)"])
def test_a_blocks_name_is_hidden_and_a_link_leads_to_it(opened, vault, link):
    write(
        vault,
        "Sea.md",
        "- High ^h1\n- e^2\n- *x*^3\n\n" + "A line.\n\n" * 80 + "Low tide. ^low-1\n\n" + "More.\n\n" * 80,
    )
    write(vault, "Walk.md", f"See {link}.\n")
    page = opened(vault, "memories/Walk.md")
    page.click(".markdown a")
    expect = pytest.importorskip("playwright.sync_api").expect
    expect(page.get_by_text("Low tide.", exact=True)).to_be_in_viewport()
    assert page.locator(".markdown li").all_inner_texts() == ["High", "e^2", "x^3"]


def test_a_footnotes_mark_leads_to_it(opened, vault):
    footnotes = "[^1]: Almanac\n[^tide]: See *page* 4.\n\n    And page 5.\n\nThe end.\n"
    write(vault, "Sea.md", "High[^1] and low[^tide], [^a-z].^[An aside]\n\n" + "A line.\n\n" * 80 + footnotes)
    page = opened(vault, "memories/Sea.md")
    assert page.inner_text(".markdown p").replace("\n", "") == "High1 and lowtide, [^a-z]. (An aside)"
    found = [" ".join(text.split()) for text in page.locator("p.footnote").all_inner_texts()]
    assert found == ["1 Almanac", "tide See page 4. And page 5."]
    page.get_by_label("Footnote tide").click()
    assert page.locator("p.footnote").last.bounding_box()["y"] < 720
