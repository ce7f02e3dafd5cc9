"""Notes as other editors write them, and text as people type it. All are invented."""

import base64
import random
import tomllib

import pytest
from support import read, write

from memtool import Reader, Vault
from memtool.markdown.splice import change_tags
from memtool.search.links import links_of, names_of
from memtool.search.passages import passages, subject_of, title_of
from memtool.store.documents import Document

HUGO = """\
+++
title = "Bread"  # as on the site
date = 2026-03-16T23:30:00-08:00
tags = [
  "baking",
  "rye",
]
[params]
oven = "gas"
+++
Feed the starter.
"""


def note(text, path="a.md"):
    return Document.parse(path, text.encode())


@pytest.mark.parametrize(
    "path",
    [
        *("journals/2026_03_16.md", "20260316.md", "202603161030 x.md", "20260316103000.md", "20260316T103000--x.md"),
        *("daily.journal.2026.03.16.md", "2026/03/16.md", "16.03.2026.md", "16-03-2026.md", "Mar 16th, 2026.md"),
        *("2026-03-16-bread/index.md", "Monday, March 16 2026.md", "x 2026-03-16.md"),
    ],
)
def test_a_name_dates_a_note(path):
    assert str(note("x", path).date) == "2026-03-16"


@pytest.mark.parametrize("path", ["03-04-2026.md", "20261399.md", "order 120260316.md", "March 2026.md", "2026-W11.md"])
def test_nothing_is_guessed_from_a_name(path):
    assert note("x", path).date is None


@pytest.mark.parametrize(
    "said",
    [
        "1773657000000",
        "1773657000",
        "202603161030",
        "2026_03_16",
        "Monday, March 16th 2026, 10:30:00 am",
        "[[Mar 16th, 2026]]",
    ],
)
@pytest.mark.parametrize("form", ["---\ncreated: {}\n---\nx", "---\ndate created: {}\n---\nx", "date:: {}\n\n- x"])
def test_one_rule_reads_every_date(form, said):
    assert str(note(form.format(said)).date) == "2026-03-16"


def test_the_same_rule_reads_an_option_and_a_days_name_goes_before_a_files_age(vault):
    write(vault, "2026_03_16.md", "---\ndate created: 2026-05-01\n---\nPlanted the quince.\n")
    assert [memory.path for memory in vault.list(date="20260316").memories] == ["2026_03_16.md"]


@pytest.mark.parametrize(
    "text, title, tags",
    [
        ("tags:: health, [[lung care]], #gp\n\n- Two puffs.\n", "Doctor", ["health", "lung care", "gp"]),
        ("- title:: My doctor\n  tags:: health\n- Two puffs.\n", "My doctor", ["health"]),
        ("- Two puffs. #[[lung care]]\n  tags:: health\n", "Doctor", ["health", "lung care"]),
        ("---\nkeywords:\n  - health\n---\n# Dose\n", "Dose", ["health"]),
        (HUGO, "Bread", ["baking", "rye"]),
        (HUGO.replace("\n", "\r\n"), "Bread", ["baking", "rye"]),
        ("Build it:\n\n    #include <x.h>\n\n- a #real one\n    - and #nested\n", "Build it:", ["real", "nested"]),
    ],
)
def test_titles_and_tags(text, title, tags):
    found = note(text, "pages/Doctor.md")
    assert (title_of(found), found.tags) == (title, tags)


@pytest.mark.parametrize(
    "text",
    [
        "<!-- Saved by an editor -->\n\n# Vouchers\n\nRound down.\n",
        "<!--\n# Saved\n" + "by an editor\n" * 30 + "-->\n<!-- twice --># Vouchers\n",
        "%% A draft %%\n# Vouchers <!-- omit in toc -->\n",
        "---\nname: Vouchers\ntype: project\n---\nRound down.\n",
        "---\nname: rounding\ntitle: Vouchers\n---\n# Other\n",
    ],
)
def test_a_name_is_a_title_and_a_comment_is_none(text):
    assert (title_of(note(text)), subject_of(note(text))) == ("Vouchers", "Vouchers")


@pytest.mark.parametrize(
    "text, target",
    [
        ("---\nid: a\ndesc: ''\ncreated: 1773657000000\n---\n[[the plan|garden.plan]]", note("x", "garden.plan.md")),
        ("See [[20260316103000]].", note("x", "20260316103000 Bread.md")),
        ("- See [[garden/plan]].", note("x", "pages/garden___plan.md")),
        ("- See [[GP]].", note("alias:: GP, doc\n", "pages/Doctor.md")),
        ('[Bread]({{< ref "posts/bread.md#rye" >}})', note(HUGO, "content/posts/bread.md")),
    ],
)
def test_links_find_their_note(text, target):
    assert set(links_of(note(text))) & set(names_of(target))


def test_logseqs_backups_and_bookkeeping_are_no_memories_and_its_tags_make_private(vault):
    write(vault, "pages/Gate.md", "tags:: home\n\n- The gate code is 7731.\n  id:: 6500aa00-1111\n  collapsed:: true\n")
    write(vault, "logseq/bak/pages/Gate/2026-01-05T10_11_12.000Z.Desktop.md", "- The gate code is 1200.\n")
    (hit,) = vault.recall("gate code").hits
    assert (hit.path, hit.line, hit.text) == ("pages/Gate.md", 3, "- The gate code is 7731.")
    vault.edit("pages/Gate.md", text="- The gate code is 8842.", version=vault.show("pages/Gate.md").version)
    write(vault, "memtool.yaml", read(vault, "memtool.yaml") + "rules:\n  - tag: home\n    private: true\n")
    assert vault.show("pages/Gate.md").tags == ["home"]
    assert Vault(vault.path, reader=Reader("codex")).recall("gate code").hits == []


def test_a_toml_header_is_changed_as_toml(vault):
    write(vault, "bread.md", HUGO)
    vault.edit("bread.md", header={"title": "Rye", "private": True}, add_tags=["oven"])
    text = read(vault, "bread.md")
    header = tomllib.loads(text.split("+++")[1])
    assert text.startswith('+++\ntitle = "Rye"  # as on the site\n')
    assert header["params"] == {"oven": "gas"}
    assert (header["tags"], header["private"]) == (["baking", "rye", "oven"], True)
    assert vault.show("bread.md").private
    assert vault.check().problems == []
    assert [passage.text for passage in passages(note(HUGO))] == ["Feed the starter.", "oven: gas"]


@pytest.mark.parametrize("key", ["description", "desc", "reason"])
def test_a_hash_in_a_header_cuts_no_words(vault, key):
    write(vault, "port.md", f"---\n{key}: moved after PR #4711 to the staging box\n---\nSee the runbook.\n")
    assert "to the staging box" in vault.recall("staging box").hits[0].text


@pytest.mark.parametrize(
    "form",
    [
        lambda data: f"![loaf](data:image/png;base64,{base64.b64encode(data).decode()})",
        lambda data: f'<img src="data:image/jpeg;base64,{base64.b64encode(data).decode()}">',
        lambda data: f"[loaf]: <data:image/png;base64,{base64.b64encode(data).decode()}>",
        lambda data: f"```compressed-json\n{base64.encodebytes(data).decode()}```",
    ],
)
def test_a_picture_in_letters_is_no_text(form):
    found = passages(note(f"# Bread\n\nFeed it.\n\n{form(random.Random(1).randbytes(90_000))}\n\nBake hot.\n"))
    assert sum(len(passage.text) for passage in found) < 200
    assert found[-1].text.endswith("Bake hot.")


@pytest.mark.parametrize(
    "marked, bare",
    [("שָׁלוֹם", "שלום"), ("مَكْتَبَة", "مكتبة"), ("كتـــاب", "کتاب"), ("أحمد", "احمد"), ("ज़रूर", "जरूर"), ("Ελλάδα", "ελλαδα")],
)
def test_a_word_is_found_with_and_without_its_optional_marks(rough, marked, bare):
    write(rough, "a.md", f"{marked} 1\n")
    write(rough, "b.md", f"{bare} 2\n")
    assert [len(rough.recall(word).hits) for word in (marked, bare)] == [2, 2]


def test_text_may_begin_with_a_dash(vault, memtool):
    made = memtool.json("remember", "- a bullet", "--title", "-5 degrees")
    assert vault.show(made["path"]).text.strip() == "- a bullet"
    assert "bullet" in memtool("recall", "- a bullet")
    memtool("remember", "-bullet", code=2)
    assert "Put -- before" in memtool.errors


@pytest.mark.parametrize(
    "path, text",
    [
        ("a.md", "The biopsy (tags:: health) is benign."),
        ("a.md", "The biopsy [tags:: [[health]]] is benign."),
        ("a.md", "The biopsy is benign. tags:: health"),
        ("journals/2026_03_14.md", "- The biopsy is benign [[Health]]"),
    ],
)
def test_a_private_tag_holds_in_every_editors_form(vault, path, text):
    write(vault, "memtool.yaml", "format: 1\nrules:\n  - tag: health\n    private: true\n")
    write(vault, path, f"{text}\n")
    assert vault.show(path).private


@pytest.mark.parametrize(
    "before, after",
    [
        ("tags:: a, [[b c]]\n\n- Text\n", "tags:: [[b c]], new\n\n- Text\n"),
        ("title:: T\n\n- Text\n", "title:: T\ntags:: new\n\n- Text\n"),
        (
            '+++\ntags = [\n  "a", # mine\n  "b#", # it\'s yours\n]\n+++\nText\n',
            '+++\ntags = ["b#", "new"] # mine\n # it\'s yours\n+++\nText\n',
        ),
    ],
)
def test_tags_are_changed_in_the_notes_own_syntax(before, after):
    assert change_tags(before, ["new"], ["a"], "a.md") == after


def test_hugos_json_header_is_read():
    found = note('{\n  "title": "Bread",\n  "date": "2026-03-14",\n  "tags": ["rye"]\n}\n\nFeed it.\n')
    assert (found.header.text("title"), str(found.date), found.tags) == ("Bread", "2026-03-14", ["rye"])


def test_a_logseq_tag_needs_no_page(vault):
    write(vault, "pages/a.md", "tags:: [[b c]]\n\n- Text #[[d e]]\n")
    assert vault.verify("pages/a.md").ok


@pytest.mark.parametrize("gap", [" " * 500_000, "\n" * 500_000], ids=["indent", "empty lines"])
def test_recall_gets_through_any_amount_of_white_space(rough, memtool, gap):
    """Work that grew with the square of the gap would take hours."""
    write(rough, "outline.md", f"- Garden #outside\n{gap}- The quince is by the gate.\n")
    assert "by the gate" in memtool("recall", "quince")
