"""The days that a question is about: the dates that it names, with words such as "since" and "except" around them.

A total needs their exact edges. Ranking needs only to know which dates are ruled out.
"""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from memtool.markdown.sentences import any_of, cue, phrases
from memtool.search.periods import Named, Period, months_from, named_periods, number_of, period_text, shift_of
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


def _dates_in(question: str, today: date) -> tuple[str, list[Named]]:
    """The folded question, and the dates in it in their order."""
    text = _with_plain_months(cue("year_start").sub(str(today.year), question))
    years = range(today.year - _YEARS_BACK, today.year + 2)
    dates = list(_parts_of_years(text, today, years))
    dates += _rolling(_without(dates, text), today)
    dates += named_periods(_without(dates, text), today, years)[0]
    return text, sorted(dates, key=lambda named: named.start)


def without_excluded(question: str, today: date) -> str:
    """The question without the dates that it rules out, as in "except in April"."""
    if not cue("excluding").search(question):
        return question
    text, dates = _dates_in(question, today)
    excluded = [named for relation, named in _bounds(text, dates, today) if relation == "excluding"]
    return _without(excluded, text) if excluded else question


def span_of(question: str, today: date) -> Span:
    text, dates = _dates_in(question, today)
    bounds = list(_bounds(text, dates, today))
    rest = _without([named for _, named in bounds], text)
    unread = re.findall(_any("time_words", *_RELATIONS[:4]), rest) + re.findall(_dated("units"), rest)
    cues = (named.cue for named in dates if not re.match(_any(*_RELATIONS), named.cue))
    unread += [word for word in cues if re.match(_any("time_words"), word)]
    # Two dates that nothing joins may be one within the other: "the last week of June".
    plain = [named for relation, named in bounds if relation not in _RELATIONS]
    joint = f",|{_any('and')}"
    unread += [text[a.start : b.end] for a, b in pairwise(plain) if not re.search(joint, text[a.end : b.start])]
    unread += [text[slice(*match.span())].strip() for match in _UNREAD_DATE.finditer(rest)]
    periods = _combined(bounds, today)
    if dates and not periods:
        unread.append(text[dates[0].start : dates[-1].end])
    return Span(periods, " ".join(rest.replace("·", " ").split()), list(dict.fromkeys(unread)))


def _without(dates: list[Named], text: str) -> str:
    """The text with dots in the places of these dates."""
    for named in dates:
        text = text[: named.start] + "·" * (named.end - named.start) + text[named.end :]
    return text


def _with_plain_months(question: str) -> str:
    """The folded question, with a cue before each word such as "may" whose place shows it to be a month."""
    text, cued = fold(question), next(iter(date_words("cues")))
    in_full = {group.split()[0] for language in languages() for group in language.data["dates"]["months"]}
    capitals = {fold(word) for word in re.findall(r"(?<=\w )[A-Z]\w+", question)}

    def plain(month: re.Match[str]) -> str:
        before, after = text[: month.start()], text[month.end() :]
        is_month = (
            not (before + after).strip()
            or re.search(rf"{_any(*_RELATIONS, 'between')} $|{_dated('months')}{_joint()}$", before)
            or re.match(_joint() + _dated("months"), after)
            or (month[0] in in_full and (month[0] in capitals or re.search(rf"{_any('prepositions')} $", before)))
        )
        has_cue = re.search(rf"(?:{_dated('cues', 'last', 'this', 'next')}|\d\S*)[ -]$", before)
        return f"{cued} {month[0]}" if is_month and not has_cue else month[0]

    return re.sub(_dated("ambiguous"), plain, text)


def _joint() -> str:
    return rf"(?: ?[-–,] ?| {_any('until', 'ending', 'and')} )"


def _parts_of_years(text: str, today: date, years: range) -> Iterator[Named]:
    """The quarters and halves of years that a text names."""
    parts, shift = date_words("parts"), _dated("last", "this")
    form = (
        rf"(?<!\w)(?:(?P<year_first>\d{{4}})[- ])?(?:(?P<short>[qh])(?P<digit>[1-4])"
        rf"|(?:(?P<nth>{_dated('nths')}|[1-4](?:{'|'.join(date_words('ordinals'))}|\.))|(?P<shift>{shift}))"
        rf" (?P<part>{_dated('parts')}))(?:[ /](?:{_dated('of')} )?(?:(?P<year>\d{{4}})"
        rf"|(?:(?P<year_shift>{shift})|{_any('articles')}) (?P<unit>{_dated('units')})))?(?!\w)"
    )
    for match in re.finditer(form, text):
        # "The first half of March" is no half of a year.
        is_of_other = re.match(rf" {_dated('of')}", text[match.end() :])
        if is_of_other or (match["unit"] and date_words("units")[match["unit"]] != "year"):
            continue
        length = int(parts[match["part"]]) if match["part"] else {"q": 3, "h": 6}[match["short"]]
        shifted = today.year + shift_of(match["year_shift"]) if match["unit"] else 0
        year = int(match["year"] or match["year_first"] or 0) or shifted
        if match["shift"] and not year:
            n, year = (today.month - 1) // length + shift_of(match["shift"]), today.year
        elif match["shift"]:
            n = 12 // length - 1
        else:
            nth = match["digit"] or match["nth"]
            n = int(nth[0]) - 1 if nth[0].isdecimal() else date_words("nths")[nth]
        with suppress(ValueError):
            if n * length < 12:
                periods = [months_from(candidate, 1 + n * length, length) for candidate in ([year] if year else years)]
                yield Named(*match.span(), periods)


def _rolling(text: str, today: date) -> Iterator[Named]:
    """The periods such as "the last 3 months" and "the past year", which end today and are just that long."""
    number = rf"(?P<number>\d{{1,3}}|{_dated('numbers')})"
    form = rf"(?:{_dated('last')} {number}|{_any('rolling')}) (?P<unit>{_dated('units')})(?! {_dated('of')})"
    for match in re.finditer(form, text):
        n, unit = number_of(match["number"] or "1"), date_words("units")[match["unit"]]
        if unit in ("day", "week"):
            before = today - timedelta(n * (7 if unit == "week" else 1))
        else:
            month = months_from(today.year, today.month - n * (12 if unit == "year" else 1), 1).first
            before = month.replace(day=min(today.day, monthrange(month.year, month.month)[1]))
        yield Named(*match.span(), [Period(before + _DAY, today)])


def _has_year(named: Named) -> bool:
    """Whether a date names its year. Without one it has a period in every year; a winter with one has two."""
    return len(named.periods) <= 2


def _latest(named: Named, limit: date) -> list[Period]:
    begun = [period for period in named.periods if period.first <= limit]
    return named.periods if _has_year(named) else begun[-1:] or named.periods[:1]


def _range(start: Named, end: Named, limit: date) -> Period:
    first = _latest(start, end.periods[0].last if _has_year(end) else limit)[0].first
    return Period(first, next((period.last for period in end.periods if period.last >= first), first - _DAY))


def _bounds(text: str, dates: Sequence[Named], today: date) -> Iterator[tuple[str, Named]]:
    """Each date in its year, with the relation that it stands in. Two that make a range become one."""
    years = [named.periods[0].last.year for named in dates if _has_year(named)]
    limit = min(today, date(max(years), 12, 31)) if years else today
    filler = rf"(?: ?(?:{_any('articles')}|{_dated('cues')}))*[ -]?$"
    waiting, done, relation = list(dates), 0, ""
    while waiting:
        named = waiting.pop(0)
        lead, end = text[done : named.start + len(named.cue)], named.end
        start, periods = named.start, _latest(named, limit)
        is_also_excluded = relation == "excluding" and re.match(rf"(?:,| {_any('and')}){filler}", lead)
        relation = "excluding" if is_also_excluded else ""
        for key in (*_RELATIONS, "between"):
            if phrase := re.search(_any(key) + filler, lead):
                relation, start = key, min(start, done + phrase.start())
                break
        words = _any("until", "ending", "and") if relation == "between" else _any("until", "ending")
        joint = rf"(?: ?[-–]| {words}){filler}"
        if waiting and re.match(joint, text[end : waiting[0].start + len(waiting[0].cue)]):
            other = waiting.pop(0)
            periods, end = [_range(named, other, limit)], other.end
            relation = relation if relation == "excluding" else ""
        elif onwards := re.match(rf" (?:{_any('onwards')}|{_any('ending', 'until')} {_any('now')})", text[end:]):
            relation, end = "since", end + onwards.end()
        elif relation in ("earlier_than", "ending") and not years:
            periods = _latest(named, today + _SOON)
        yield relation, Named(start, end, periods)
        done = end


def _combined(bounds: Sequence[tuple[str, Named]], today: date) -> list[Period]:
    """The days that are meant: plain periods add up, and the other relations cut from them."""
    if not bounds:
        return []
    all_time = [Period(date.min, date.max)]
    meant = [period for relation, named in bounds if relation not in _RELATIONS for period in named.periods] or all_time
    for relation, named in bounds:
        first, last = min(period.first for period in named.periods), max(period.last for period in named.periods)
        before = Period(date.min, max(first, date.min + _DAY) - _DAY)
        after = Period(min(last, date.max - _DAY) + _DAY, date.max)
        allowed = {
            "excluding": [before, after],
            "earlier_than": [before],
            "later_than": [after],
            "since": [Period(first, today)],
            "ending": [Period(date.min, last)],
        }.get(relation, all_time)
        meant = [Period(max(a.first, b.first), min(a.last, b.last)) for a in meant for b in allowed]
    return [period for period in meant if period.first <= period.last]


def span_text(periods: Sequence[Period]) -> str:
    def text(period: Period) -> str:
        if period.first == date.min:
            return f"until {period.last}"
        return f"from {period.first}" if period.last == date.max else period_text(period)

    return ", ".join(map(text, periods))
