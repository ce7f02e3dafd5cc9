"""The day that a heading gives to what stands under it, as in a diary that is kept in one file."""

import re
from datetime import date

from memtool.markdown import blocks
from memtool.store.documents import Document
from memtool.text.dates import date_in
from memtool.text.language import date_words, fold

_ISO = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_AFTER_THE_DATE = re.compile(r"\s[-–—|(]|:\s")


def days_under_headings(document: Document, written: int) -> dict[int, int]:
    """The day of each line that a heading dates. `written` is the note's own day, which supplies a missing year."""
    if document.kind == "session":
        return {}
    headings = [heading for heading in blocks.headings(document.content) if not heading.is_nested]
    days: dict[int, int] = {}
    for place, heading in enumerate(headings):
        if day := _day_of(heading.text, written):
            ends = (later.start for later in headings[place + 1 :] if later.level <= heading.level)
            lines = range(heading.start, next(ends, document.content.count("\n") + 1))
            days |= {document.header.body + line + 1: day.toordinal() for line in lines}
    return days


def _day_of(heading: str, written: int) -> date | None:
    """The day that a heading names. One in words must be all of its opening: "Wedding on 12 June" dates nothing."""
    if iso := _ISO.search(heading):
        return date_in(iso[0])
    opening = _AFTER_THE_DATE.split(heading)[0].strip("*_ ")
    names = {*date_words("months"), *date_words("weekdays"), *date_words("ordinals"), *date_words("of")}
    is_calendar = all(word in names or len(word) <= 3 for word in re.findall(r"[^\W\d]+", fold(opening)))
    if not is_calendar or not re.search(r"\d", opening):
        return None
    day = date_in(opening)
    if day or not written or not re.search(r"[^\W\d]", opening):
        return day
    last = date.fromordinal(written)
    in_years = (date_in(f"{opening} {year}") for year in (last.year, last.year - 1))
    return next((day for day in in_years if day and day <= last), None)
