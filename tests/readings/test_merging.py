"""What holds for any two versions of a reading. All text is invented."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from memtool.readings.file import GENERAL, Fact, Reading, parse_reading, render_reading
from memtool.readings.merging import merged

STEP = st.tuples(
    st.sampled_from(["read", "read", "veto", "correct", "drop", "doubt"]), st.integers(0, 2), st.integers(0, 2)
)
STEPS = st.lists(STEP, max_size=6)


def after(reading, steps):
    """The reading after what a model, the person and memtool do to the statement of each number."""
    for act, line, wording in steps:
        statement = f"s{line}"
        own = [fact for fact in reading.facts if fact.line == line and reading.reader_of(fact) != "person"]
        if act == "read" and not any(veto.statement == statement for veto in reading.vetoes):
            new = [
                Fact(f"{word}{line}", line, f"matter {line} {word}", f"wording {wording}")
                for word in "ab"[: wording + 1]
            ]
            reading = reading.without(own)
            marks = reading.found | {fact.mark_in(statement) for fact in new}
            reading = replace(reading, facts=(*reading.facts, *new), found=marks, read=reading.read | {statement})
        elif act in ("veto", "correct") and own:
            fact = own[wording % len(own)]
            corrected = [replace(fact, says=f"mine {wording}")] * (act == "correct")
            reading = replace(reading, facts=(*(other for other in reading.facts if other != fact), *corrected))
        elif act in ("drop", "doubt"):
            reading = reading.without(own) if act == "drop" else reading.as_borrowed(own)
    return reading


def persons(reading):
    return {fact.seal for fact in reading.facts if reading.reader_of(fact) == "person"}


@settings(max_examples=400)
@given(STEPS, STEPS, STEPS)
def test_either_order_gives_one_file_with_all_that_the_person_decided(earlier, here, there):
    base = after(Reading("note.md", "a-model", scope=GENERAL), earlier)
    ours, theirs = after(base, here), after(base, there)
    data = render_reading(merged(base, ours, theirs))
    assert data == render_reading(merged(base, theirs, ours))
    result = parse_reading("readings/note.md.yaml", data)
    assert result.vetoes == ours.vetoes | theirs.vetoes
    assert persons(result) == persons(ours) | persons(theirs)
    for line in range(3):
        assert len({fact.says for fact in result.facts if fact.line == line and fact.seal not in persons(result)}) <= 1
    assert render_reading(merged(result, result, result)) == data
