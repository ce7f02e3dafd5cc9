"""What earlier sessions have settled, as an agent is told it: in the briefing, on a prompt, and on touching a file."""

from collections.abc import Iterable
from dataclasses import replace

from memtool.errors import count
from memtool.readings.conclusions import Conclusion, Conclusions, summary_of
from memtool.readings.file import RULE
from memtool.readings.shelf import beside
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.private_names import without_private_names
from memtool.sessions.given import Given
from memtool.sessions.handoffs import Handoff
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
    """`None` for a vault without readings, which so opens no index for them."""
    return Conclusions(beside(index, catalog, deadline), reader) if catalog.disk.found.readings else None


def standing(conclusions: Conclusions) -> tuple[list[Conclusion], list[Conclusion]]:
    """The rules and the few widest decisions that a briefing gives, and those that it has no place for."""
    every = [conclusion for conclusion in conclusions.standing_advice() if not is_muted(conclusions, conclusion)]
    rules = [conclusion for conclusion in every if conclusion.sort == RULE]
    chosen = rules + [conclusion for conclusion in every if conclusion.sort != RULE][:_MOST_DECISIONS]
    return chosen, [conclusion for conclusion in every if conclusion not in chosen]


def is_muted(conclusions: Conclusions, conclusion: Conclusion) -> bool:
    return not {conclusion.ref, conclusion.answer.source.path}.isdisjoint(conclusions.catalog.settings.muted)


def untold(conclusions: Conclusions, found: Iterable[Conclusion], key: str, told: set[str]) -> list[Conclusion]:
    """Without what a session has been told, and what was settled in it."""
    others = (own for own in found if not (own.answer.statement.turn and key_in(own.answer.source.path) == key))
    return [own for own in others if own.id not in told and not is_muted(conclusions, own)]


def text_of(conclusions: Conclusions, conclusion: Conclusion) -> str:
    """The model's wording under its name, and then who said which words."""
    answer, fact, statement = conclusion.answer, conclusion.answer.fact, conclusion.answer.statement
    teammate = conclusions.catalog.authors.teammate(answer.source.path)
    speaker = statement.agent or teammate or ("the person" if answer.is_persons else answer.source.by)
    origin = [speaker, str(statement.turn.time.date() if statement.turn else answer.source.date or "undated")]
    origin += [statement.above] if statement.above else []
    origin += [f'{teammate or "the person"} agreed: "{fact.agreed}"'] if fact.agreed else []
    wording = one_line(f"{fact.matter}: {fact.says}" if fact.says not in ("", fact.matter) else fact.matter)
    sort = conclusion.sort.capitalize() if answer.is_persons else f"Provisional {conclusion.sort}"
    reader = "reviewed by the person" if answer.read_by == PERSON else f"as read by {answer.read_by}"
    said = quote.item(conclusion.ref, " · ".join(origin), one_line(statement.text, _LONGEST_STATEMENT))
    text = without_private_names(conclusions.catalog, f'{sort} ({reader}): "{quote.defused(wording)}"\n{said}')
    return redact_part(text, conclusions.shelf.text_with_secrets(answer.source))


def offered(conclusions: Conclusions, chosen: list[Conclusion], opening: str, why: str) -> tuple[str, list[Given]]:
    texts = [text_of(conclusions, conclusion) for conclusion in chosen]
    return "\n".join([f"{opening} {NOTICE}", *texts]) if chosen else "", [(own.ref, own.id, why) for own in chosen]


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
    """Offers miss many a task, so the agent must know that there is more to ask for."""
    if (others := len(conclusions.keys) - told) <= 0:
        return []
    number = count(others, "other decision or finding", "other decisions and findings")
    return [f"Earlier sessions left {number}. Before you change or explain how something works here, `recall` it."]


def remark_on_unread(conclusions: Conclusions, key: str) -> list[str]:
    shelf, reader = conclusions.shelf, conclusions.matters.reader
    logs = (log for log in conclusions.catalog.visible(reader, ("session",)) if key_in(log.path) != key)
    unread = sum(map(shelf.is_unread, logs))
    remarks = [f"No model has read {count(unread, 'earlier session')} here; `recall` searches them."] if unread else []
    broken = f"{count(len(shelf.broken), 'reading')} cannot be used, so rules may be missing; `memtool check` says why."
    return remarks + ([broken] if shelf.broken else [])
