import re
from datetime import date

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import TOKEN, git, refused, write

from memtool.errors import Unreadable
from memtool.markdown.splice import change_tags, set_key
from memtool.store.documents import Document
from memtool.text.dates import read_date
from memtool.text.encoding import decode
from memtool.text.names import slug, unportable


def parse(text, path="note.md"):
    return Document.parse(path, text.encode() if isinstance(text, str) else text)


def test_values_stay_as_typed():
    header = parse("---\na: 0042\nb: 11:15\nc: no\nd: 1.10\ne: [007, on]\n---\n").header
    assert [header.get(key) for key in "abcde"] == ["0042", "11:15", "no", "1.10", ["007", "on"]]


@pytest.mark.parametrize("title", ["Boiler ticket #88 follow-up", "Garden: spring plan", "*bold* move", "{{title}}"])
def test_a_title_that_is_not_yaml_is_whole_and_spoils_no_other_key(title):
    document = parse(f"---\nid: abc\ntitle: {title}\ntags: [home]\n---\nText\n")
    assert (document.header.text("title"), document.tags) == (title, ["home"])
    assert [problem.line for problem in document.problems()] == [3]


@pytest.mark.parametrize(
    "typed",
    [
        "#work #home",
        "work, home",
        "[work, home] # two",
        "\n- work\n- home",
        "\n\t- '#work'\n\t- home",
        "[#work, #home]",
    ],
)
def test_tags_in_every_usual_form(typed):
    assert parse(f"---\ntags: {typed}\n---\n").tags == ["work", "home"]


def test_inline_tags_count_outside_code():
    assert parse("# Heading\nSee #health/teeth, ticket #88 and `#include`.\n").tags == ["health/teeth"]


def test_an_impossible_date_is_named_with_its_line():
    document = parse("---\ntags: a\ndue: 2026-02-30\n---\n")
    (problem,) = document.problems()
    assert (document.due, problem.line) == (None, 3)
    assert "2026-02-30" in problem.message


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "14.03.2026",
        "3/14/2026",
        "14 March 2026",
        "Mar 14th, 2026",
        "14. März 2026",
    ],
)
def test_dates_as_people_write_them(typed):
    assert read_date(typed) == date(2026, 3, 14)


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(ValueError, match="day first or month first"):
        read_date("03/04/2026")


def test_other_programs_dates_are_used():
    assert parse("x", "Daily/2026-03-14.md").date == date(2026, 3, 14)
    assert parse("---\nmetadata:\n  modified: 2026-03-14T10:00:00Z\n---\n").date == date(2026, 3, 14)


@pytest.mark.parametrize("text", ["---\nA quotation between rules.\n---\nMore\n", "---\n# Heading\n---\nMore\n"])
def test_prose_between_two_rules_is_text(text):
    assert parse(text).body == text


@pytest.mark.parametrize(
    "header",
    [
        *("private: true\n---", "Private: Yes\n---", "private:true\n---", "private: ture\n---", "private: true"),
        *("private: true\nprivate: false\n---", '{"private": true}\n---', "title: A\n  private: true\n---"),
    ],
)
def test_a_slip_never_makes_a_private_note_public(header):
    assert parse(f"---\n{header}\nText\n").private


@pytest.mark.parametrize(
    "text",
    [
        "---\n<<<<<<< HEAD\ntitle: A\n=======\ntitle: B\n>>>>>>> x\nprivate: true\n---\n",
        "---\nMy diary\nprivate: true\n---\n",
        "# Diary\n---\nprivate: true\n---\n",
        "----\nproject: other\n----\n",
        "---\ntags: [health]\nNever closed.\n",
        "---\ntitle: A\n  tags: [health]\n---\n",
    ],
)
def test_a_restriction_that_cannot_be_read_withholds_the_note_and_is_reported(text):
    document = parse(text)
    assert document.private
    assert any("no agent sees" in problem.message for problem in document.problems())


def test_a_footer_or_an_example_restricts_nothing():
    assert not parse("Text\n\n---\nTags: #a\n```\n---\nprivate: true\n```\n").private


def test_private_false_is_public():
    assert not parse("---\nprivate: false\n---\nprivate: true\n").private


def test_own_files_need_both_folder_and_kind():
    text = "---\nkind: session\n---\n"
    kinds = [parse(text, "sessions/a.md").kind, parse(text, "therapy/a.md").kind, parse("x", "sessions/a.md").kind]
    assert kinds == ["session", "note", "note"]


@pytest.mark.parametrize(
    ("header", "limit"),
    [
        ("a: " + "x" * 70_000, "64 KB"),
        ("a: " + "[" * 20_000, "16 levels"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)), "16 aliases"),
    ],
    ids=["size", "nesting", "aliases"],
)
def test_limits(header, limit):
    with pytest.raises(Unreadable, match=limit):
        parse(f"---\n{header}\n---\n")


@pytest.mark.parametrize(
    "text, encoding, cause",
    [
        ("Hi\nПривет, как дела сегодня", "cp1251", "see line 2"),
        ("今日は晴れです。", "shift_jis", "neither UTF-8 nor Windows-1252"),
        ("No mark.", "utf-16-le", "line 1 has a zero byte"),
        ("One\nTwo\0", "utf-8", "line 2 has a zero byte"),
    ],
)
def test_another_encoding_is_named_and_not_garbled(rough, text, encoding, cause):
    (rough.path / "old.md").write_bytes(text.encode(encoding))
    assert re.search(f"old.md: .*{cause}", " ".join(rough.recall("anything").missing))


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_a_secret_in_a_note_that_cannot_be_read_stays_out_of_commits(rough, encoding):
    write(rough, "old.md", f"Привет, как дела сегодня: {TOKEN}".encode(encoding))
    rough.remember("The shed is green.")
    assert "old.md" not in git(rough, "ls-files")


@pytest.mark.parametrize("first, second, line", [("utf-8", "cp1252", 2), ("cp1252", "utf-8", 1)])
def test_a_file_in_two_encodings_is_not_guessed_at(first, second, line):
    with pytest.raises(Unreadable, match=f"line {line} is not UTF-8"):
        parse("Köln\n".encode(first) + "Café\n".encode(second))


@given(st.binary(max_size=60))
def test_decoding_loses_no_byte(data):
    try:
        text, encoding = decode(data)
    except Unreadable:
        return
    assert encoding.encode(text, "") == data


@given(st.text("-:#[]{}'\"&*!|> \t\r\nab\x85é", max_size=40))
def test_any_header_leaves_the_body_readable(junk):
    document = parse(f"---\ntags: {junk}\n---\nThe body.\n")
    assert "The body." in document.body
    assert all(1 <= problem.line <= len(document.lines) for problem in document.problems())


OTHER_LINES = [
    *("# a comment\n", "\n", "zip: 0042\n", "at:   11:15  # early\n", "title: Garden: spring\n", "q: 'it''s'\n"),
    *("list:\n  - a\n  # why\n  - b\n", "block: |\n  one\n  # two\n", "made: {{date}}\n", "é: [1.10,no]\n"),
]


@given(
    others=st.lists(st.sampled_from(OTHER_LINES), unique=True),
    split=st.integers(0, 10),
    comment=st.sampled_from(["", "  # kept"]),
    value=st.text(min_size=1),
    end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_changing_one_key_changes_no_other_byte(others, split, comment, value, end, encoding):
    before = ("---\n" + "".join(others[:split]) + "project:  ").replace("\n", end)
    after = (f"{comment}\n" + "".join(others[split:]) + "---\nBody\nproject: x").replace("\n", end)
    document = parse((before + "old" + after).encode(encoding))
    data = document.encoding.encode(set_key(document.text, "project", value, "n"), "n")
    written = data.decode(encoding).removeprefix(before).removesuffix(after)
    assert data == (before + written + after).encode(encoding)
    assert str(yaml.safe_load(f"k: {written}")["k"]) == value
    assert parse(data).header.get("project") == value


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: ['a',b]  # mine\n", "tags: ['a',b, c]  # mine\n"),
        ("tags:\n    - a  # first\n    - b\n", "tags:\n    - a  # first\n    - b\n    - c\n"),
        ("tags: #a\n", "tags: [a, c]\n"),
        ("tags:\n", "tags: [c]\n"),
        ("x: 1\n", "x: 1\ntags: [c]\n"),
    ],
)
def test_a_tag_is_added_in_the_lists_own_style(before, after):
    assert change_tags(f"---\n{before}---\n", ["c"], [], "n") == f"---\n{after}---\n"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Łódź → Kraków", "lodz-krakow"),
        ("CON", "con-note"),
        ("../../etc", "etc"),
        ("???", "note"),
        ("图书馆", "图书馆"),
        ("The key is in the shed. Nobody else knows.", "the-key-is-in-the-shed"),
    ],
)
def test_file_names(text, name):
    assert slug(text) == name


@given(st.text())
def test_file_names_are_portable(text):
    name = slug(text)
    assert not unportable(f"{name}.md")
    assert "/" not in name
    assert 0 < len(name.encode()) <= 60


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [\"a, b\", 'c',  d]\n", "tags: [\"a, b\", 'c']\n"),
        ("tags: c, d, e\n", "tags: c, e\n"),
        ("x: 1\ntags:\n  # why\n  - d\n", "x: 1\n  # why\n"),
    ],
)
def test_removing_a_tag_keeps_the_rest(before, after):
    assert change_tags(f"---\n{before}---\n", [], ["d"], "n") == f"---\n{after}---\n"


def test_a_stray_line_in_a_header_is_not_overwritten():
    with refused("refused", "Line 3"):
        set_key("---\ntitle: x\nsome prose\n---\n", "title", "y", "n")


def test_a_date_with_letters_after_it_is_none():
    with pytest.raises(ValueError, match="not a whole date"):
        read_date("2026-03-14garbage")
