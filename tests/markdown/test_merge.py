import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtool.markdown.merge import Overlap, merge


def merged(base, ours, theirs):
    return merge(base.encode(), ours.encode(), theirs.encode()).decode()


def test_neighbouring_lines_merge():
    assert merged("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n") == "A\nB\nc\n"


@pytest.mark.parametrize(("ours", "theirs"), [("a\nB\n", "a\nX\n"), ("a\nB\n", "a\n"), ("a\nb\nx\n", "a\nb\ny\n")])
def test_the_same_place_overlaps(ours, theirs):
    with pytest.raises(Overlap, match="line"):
        merged("a\nb\n", ours, theirs)


def test_headers_merge_key_by_key():
    base, ours, theirs = (f"---\nid: 1\n{more}---\nText\n" for more in ("", "due: x\n", "project: y\n"))
    assert merged(base, ours, theirs) == "---\nid: 1\ndue: x\nproject: y\n---\nText\n"


def test_tags_merge_as_sets():
    base, ours, theirs = (f"---\ntags: [{tags}]\n---\n" for tags in ("a, b", "a, b, c", "a"))
    assert merged(base, ours, theirs) == "---\ntags: [a, c]\n---\n"


def test_one_key_added_in_two_places_overlaps():
    with pytest.raises(Overlap, match="due"):
        merged("---\na: 1\nb: 2\n---\n", "---\ndue: x\na: 1\nb: 2\n---\n", "---\na: 1\nb: 2\ndue: y\n---\n")


def test_our_encoding_and_line_ends_are_kept():
    assert merge(b"a\nb", "Ä\r\nb".encode("utf-16"), b"a\nb\nc\n") == "Ä\r\nb\r\nc\r\n".encode("utf-16")


@given(st.lists(st.tuples(st.sampled_from(["ours", "theirs", "none"]), st.booleans()), min_size=1, max_size=12))
def test_changes_to_different_lines_all_arrive(plan):
    def text(*sides):
        lines = (f"line {n}\n" if who not in sides else f"new {n}\n" * keep for n, (who, keep) in enumerate(plan))
        return "".join(lines) + "end\n"

    assert merged(text(), text("ours"), text("theirs")) == text("ours", "theirs")
