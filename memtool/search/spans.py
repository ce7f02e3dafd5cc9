"""The days that a question asks to have totalled.

Ranking needs only the dates that a question names. A total also needs their exact edges, and the words around them.
"""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from memtool.markdown.sentences import any_of, cue, phrases
from memtool.search.periods import Named, Period, months_from, named_periods, period_text
from memtool.text.language import date_words, fold, languages

_DAY = timedelta(1)
_SOON = timedelta(92)
"""In June, "before July" means the July that is coming."""
_YEARS_BACK = 50
_RELATIONS = ("excluding", "earlier_than", "later_than", "since", "ending")
_UNREAD_DATE = re.compile(r"\d[-/.\d]* ?·+|·+[-/. ]['’]?\d+|\d+[-/.]\d+[-/.]\d+")


@dataclass(frozen=True)
class Span:
    periods: list[Period]
    """Empty for all time."""
    rest: str
    """The question without them, folded."""
    unread: list[str]
    """Words that seem to bound the period, and were not understood."""


def _any(*keys: str) -> str:
    return any_of(fold(phrase) for key in keys for phrase in phrases(key))


def _dated(*keys: str) -> str:
    return any_of(word for key in keys for word in date_words(key))


def span_of(question: str, today: date) -> Span:
    text = _with_plain_months(cue("year_start").sub(str(today.year), question))
    years = range(today.year - _YEARS_BACK, today.year + 2)
    named, rest = [], text
    for find in (_parts_of_years, _rolling):
        for each in list(find(rest, today, years)):
            named.append(each)
            rest = rest[: each.start] + "·" * (each.end - each.start) + rest[each.end :]
    named = sorted([*named, *named_periods(rest, today, years)[0]], key=lambda each: each.start)
    bounds, rest = list(_bounds(text, named, today)), text
    for _, each in bounds:
        rest = rest[: each.start] + "·" * (each.end - each.start) + rest[each.end :]
    unread = re.findall(_any("time_words", *_RELATIONS[:4]), rest) + re.findall(_dated("units"), rest)
    cues = (each.cue for each in named if not re.match(_any(*_RELATIONS), each.cue))
    unread += [word for word in cues if re.match(_any("time_words"), word)]
    # Two dates that nothing joins may be one within the other: "the last week of June".
    plain = [each for relation, each in bounds if relation not in _RELATIONS]
    joint = f",|{_any('and')}"
    unread += [text[a.start : b.end] for a, b in pairwise(plain) if not re.search(joint, text[a.end : b.start])]
    unread += [text[slice(*found.span())].strip() for found in _UNREAD_DATE.finditer(rest)]
    periods = _combined(bounds, today)
    if named and not periods:
        unread.append(text[named[0].start : named[-1].end])
    return Span(periods, " ".join(rest.replace("·", " ").split()), list(dict.fromkeys(unread)))


def _with_plain_months(question: str) -> str:
    """Folded. A month that is also an ordinary word gets a cue wherever its place shows it to be the month."""
    text, cued = fold(question), next(iter(date_words("cues")))
    in_full = {group.split()[0] for each in languages() for group in each.data["dates"]["months"]}
    capitals = {fold(word) for word in re.findall(r"(?<=\w )[A-Z]\w+", question)}

    def plain(found: re.Match[str]) -> str:
        before, after = text[: found.start()], text[found.end() :]
        is_month = (
            not (before + after).strip()
            or re.search(rf"{_any(*_RELATIONS, 'between')} $|{_dated('months')}{_joint()}$", before)
            or re.match(_joint() + _dated("months"), after)
            or (found[0] in in_full and (found[0] in capitals or re.search(rf"{_any('prepositions')} $", before)))
        )
        has_cue = re.search(rf"(?:{_dated('cues', 'last', 'this', 'next')}|\d\S*)[ -]$", before)
        return f"{cued} {found[0]}" if is_month and not has_cue else found[0]

    return re.sub(_dated("ambiguous"), plain, text)


def _joint() -> str:
    return rf"(?: ?[-–,] ?| {_any('until', 'ending', 'and')} )"


def _shift(word: str | None) -> int:
    return -1 if word in date_words("last") else 0


def _parts_of_years(text: str, today: date, years: range) -> Iterator[Named]:
    """Quarters and halves."""
    parts, shift = date_words("parts"), _dated("last", "this")
    form = (
        rf"(?<!\w)(?:(?P<year_first>\d{{4}})[- ])?(?:(?P<short>[qh])(?P<digit>[1-4])"
        rf"|(?:(?P<nth>{_dated('nths')}|[1-4](?:{'|'.join(date_words('ordinals'))}|\.))|(?P<shift>{shift}))"
        rf" (?P<part>{_dated('parts')}))(?:[ /](?:{_dated('of')} )?(?:(?P<year>\d{{4}})"
        rf"|(?:(?P<year_shift>{shift})|{_any('articles')}) (?P<unit>{_dated('units')})))?(?!\w)"
    )
    for found in re.finditer(form, text):
        # "The first half of March" is no half of a year.
        is_of_other = re.match(rf" {_dated('of')}", text[found.end() :])
        if is_of_other or (found["unit"] and date_words("units")[found["unit"]] != "year"):
            continue
        length = int(parts[found["part"]]) if found["part"] else 3 if found["short"] == "q" else 6
        shifted = today.year + _shift(found["year_shift"]) if found["unit"] else 0
        year = int(found["year"] or found["year_first"] or 0) or shifted
        if found["shift"] and not year:
            n, year = (today.month - 1) // length + _shift(found["shift"]), today.year
        elif found["shift"]:
            n = 12 // length - 1
        else:
            nth = found["digit"] or found["nth"]
            n = int(nth[0]) - 1 if nth[0].isdecimal() else date_words("nths")[nth]
        with suppress(ValueError):
            if n * length < 12:
                periods = [months_from(each, 1 + n * length, length) for each in ([year] if year else years)]
                yield Named(*found.span(), periods)


def _rolling(text: str, today: date, _: range) -> Iterator[Named]:
    """Such as "the last 3 months" and "the past year", which end today and are just that long."""
    number = rf"(?P<number>\d{{1,3}}|{_dated('numbers')})"
    form = rf"(?:{_dated('last')} {number}|{_any('rolling')}) (?P<unit>{_dated('units')})(?! {_dated('of')})"
    for found in re.finditer(form, text):
        said, unit = found["number"] or "1", date_words("units")[found["unit"]]
        n = int(said) if said.isdecimal() else date_words("numbers")[said] + 1
        if unit in ("day", "week"):
            before = today - timedelta(n * (7 if unit == "week" else 1))
        else:
            month = months_from(today.year, today.month - n * (12 if unit == "year" else 1), 1).first
            before = month.replace(day=min(today.day, monthrange(month.year, month.month)[1]))
        yield Named(*found.span(), [Period(before + _DAY, today)])


def _has_year(named: Named) -> bool:
    """Without one it comes with every year. A winter with one comes with two."""
    return len(named.periods) <= 2


def _latest(named: Named, limit: date) -> list[Period]:
    begun = [each for each in named.periods if each.first <= limit]
    return named.periods if _has_year(named) else begun[-1:] or named.periods[:1]


def _range(start: Named, end: Named, limit: date) -> Period:
    first = _latest(start, end.periods[0].last if _has_year(end) else limit)[0].first
    return Period(first, next((each.last for each in end.periods if each.last >= first), first - _DAY))


def _bounds(text: str, named: Sequence[Named], today: date) -> Iterator[tuple[str, Named]]:
    """Each date in its year, with the relation that it stands in. Two that make a range become one."""
    years = [each.periods[0].last.year for each in named if _has_year(each)]
    limit = min(today, date(max(years), 12, 31)) if years else today
    filler = rf"(?: ?(?:{_any('articles')}|{_dated('cues')}))*[ -]?$"
    waiting, done, relation = list(named), 0, ""
    while waiting:
        own = waiting.pop(0)
        lead, end = text[done : own.start + len(own.cue)], own.end
        said = [(key, found) for key in (*_RELATIONS, "between") if (found := re.search(_any(key) + filler, lead))]
        is_listed = relation == "excluding" and re.match(rf"(?:,| {_any('and')}){filler}", lead)
        relation = said[0][0] if said else relation if is_listed else ""
        start, periods = min(own.start, done + said[0][1].start()) if said else own.start, _latest(own, limit)
        words = _any("until", "ending", "and") if relation == "between" else _any("until", "ending")
        joint = rf"(?: ?[-–]| {words}){filler}"
        if waiting and re.match(joint, text[end : waiting[0].start + len(waiting[0].cue)]):
            other = waiting.pop(0)
            periods, end = [_range(own, other, limit)], other.end
            relation = relation if relation == "excluding" else ""
        elif onwards := re.match(rf" (?:{_any('onwards')}|{_any('ending', 'until')} {_any('now')})", text[end:]):
            relation, end = "since", end + onwards.end()
        elif relation in ("earlier_than", "ending") and not years:
            periods = _latest(own, today + _SOON)
        yield relation, Named(start, end, periods)
        done = end


def _combined(bounds: Sequence[tuple[str, Named]], today: date) -> list[Period]:
    """Plain periods add up, and the other relations cut from them."""
    found = [each for relation, named in bounds if relation not in _RELATIONS for each in named.periods]
    found = found or ([Period(date.min, date.max)] if bounds else [])
    for relation, named in bounds:
        first, last = min(each.first for each in named.periods), max(each.last for each in named.periods)
        before = Period(date.min, max(first, date.min + _DAY) - _DAY)
        after = Period(min(last, date.max - _DAY) + _DAY, date.max)
        kept = {
            "excluding": [before, after],
            "earlier_than": [before],
            "later_than": [after],
            "since": [Period(first, today)],
            "ending": [Period(date.min, last)],
        }.get(relation, [Period(date.min, date.max)])
        found = [Period(max(a.first, b.first), min(a.last, b.last)) for a in found for b in kept]
    return [each for each in found if each.first <= each.last]


def span_text(periods: Sequence[Period]) -> str:
    def text(period: Period) -> str:
        if period.first == date.min:
            return f"until {period.last}"
        return f"from {period.first}" if period.last == date.max else period_text(period)

    return ", ".join(map(text, periods))
