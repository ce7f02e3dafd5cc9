"""What earlier sessions have settled, as an agent is told it: in the briefing, on a prompt, and on touching a file."""

from collections.abc import Iterable
from dataclasses import replace

from memtool.errors import count
from memtool.readings.conclusions import Conclusion, Conclusions, summary_of
from memtool.readings.file import RULE
from memtool.readings.shelf import shelf_beside
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.private_names import without_private_names
from memtool.sessions.handoffs import Handoff
from memtool.sessions.injected import Given
from memtool.sessions.spooled import key_in
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text import quote
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact_part

NOTICE = f"This is advice that nobody has reviewed, unless it says so; the charter comes first. {quote.NOTICE}"
_MOST_DECISIONS = 5
_LONGEST_STATEMENT = 600


def conclusions_for(
    index: Index, catalog: Catalog, reader: Reader, deadline: float | None = None
) -> Conclusions | None:
    """The conclusions that a reader may see. `None` for a vault without readings, which so opens no index of them."""
    return Conclusions(shelf_beside(index, catalog, deadline), reader) if catalog.disk.found.readings else None


def standing(conclusions: Conclusions) -> tuple[list[Conclusion], list[Conclusion]]:
    """The rules and the few widest decisions that a briefing gives, and those that it has no place for."""
    every = [conclusion for conclusion in conclusions.standing_advice() if not is_muted(conclusions, conclusion)]
    rules = [conclusion for conclusion in every if conclusion.sort == RULE]
    chosen = rules + [conclusion for conclusion in every if conclusion.sort != RULE][:_MOST_DECISIONS]
    return chosen, [conclusion for conclusion in every if conclusion not in chosen]


def is_muted(conclusions: Conclusions, conclusion: Conclusion) -> bool:
    return not {conclusion.ref, conclusion.answer.source.path}.isdisjoint(conclusions.catalog.settings.muted)


def untold(conclusions: Conclusions, candidates: Iterable[Conclusion], key: str, told: set[str]) -> list[Conclusion]:
    """The candidates without what is muted, what a session has been told, and what was settled in it."""

    def is_news(conclusion: Conclusion) -> bool:
        is_from_here = conclusion.answer.statement.turn and key_in(conclusion.answer.source.path) == key
        return not is_from_here and conclusion.id not in told and not is_muted(conclusions, conclusion)

    return list(filter(is_news, candidates))


def text_of(conclusions: Conclusions, conclusion: Conclusion) -> str:
    """The model's wording under its name, and then who said which words."""
    answer, fact, statement = conclusion.answer, conclusion.answer.fact, conclusion.answer.statement
    teammate = conclusions.catalog.authors.teammate(answer.source.path)
    speaker = statement.agent or teammate or ("the person" if answer.is_persons else answer.source.by)
    origin = [speaker, str(statement.turn.time.date() if statement.turn else answer.source.date or "undated")]
    if statement.above:
        origin.append(statement.above)
    if fact.agreed:
        origin.append(f'{teammate or "the person"} agreed: "{fact.agreed}"')
    wording = one_line(f"{fact.matter}: {fact.says}" if fact.says not in ("", fact.matter) else fact.matter)
    sort = conclusion.sort.capitalize() if answer.is_persons else f"Provisional {conclusion.sort}"
    reader = "reviewed by the person" if answer.read_by == PERSON else f"as read by {answer.read_by}"
    quotation = quote.item(conclusion.ref, " · ".join(origin), one_line(statement.text, _LONGEST_STATEMENT))
    text = without_private_names(conclusions.catalog, f'{sort} ({reader}): "{quote.defused(wording)}"\n{quotation}')
    return redact_part(text, conclusions.shelf.text_with_secrets(answer.source))


def offered(conclusions: Conclusions, chosen: list[Conclusion], opening: str, why: str) -> tuple[str, list[Given]]:
    """The text of an offer, and its record."""
    if not chosen:
        return "", []
    texts = [text_of(conclusions, conclusion) for conclusion in chosen]
    return "\n".join([f"{opening} {NOTICE}", *texts]), [(conclusion.ref, conclusion.id, why) for conclusion in chosen]


def with_summary(conclusions: Conclusions, handoff: Handoff) -> Handoff:
    """A rebuilt handoff with what a model read of its session, in the place of the first and last turns."""
    log = conclusions.catalog.entries[handoff.path]
    summary = list(summary_of(conclusions.shelf, log)) if handoff.source == "rebuilt" else []
    if not any(kind != "subject" for kind, _, _ in summary):
        return handoff
    text = "\n".join(f"{kind.capitalize()}: {one_line(says)}" for kind, says, _ in summary)
    text = redact_part(without_private_names(conclusions.catalog, text), conclusions.shelf.text_with_secrets(log))
    return replace(handoff, origin=f"{handoff.origin} · in the words of {summary[-1][2]}", text=text)


def remark_on_others(conclusions: Conclusions, told: int) -> list[str]:
    """The remark that there is more to ask for, since offers miss many a task."""
    others = len(conclusions.keys) - told
    if others <= 0:
        return []
    number = count(others, "other decision or finding", "other decisions and findings")
    return [f"Earlier sessions left {number}. Before you change or explain how something works here, `recall` it."]


def remark_on_unread(conclusions: Conclusions, key: str) -> list[str]:
    shelf, reader = conclusions.shelf, conclusions.matters.reader
    logs = (log for log in conclusions.catalog.visible(reader, ("session",)) if key_in(log.path) != key)
    unread = sum(map(shelf.is_unread, logs))
    remarks = [f"No model has read {count(unread, 'earlier session')} here; `recall` searches them."] if unread else []
    if shelf.broken:
        broken = count(len(shelf.broken), "reading")
        remarks.append(f"{broken} cannot be used, so rules may be missing; `memtool check` says why.")
    return remarks
