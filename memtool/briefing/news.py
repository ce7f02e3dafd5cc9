"""The one line that tells the person what was learnt since they last looked. Their host shows it; no model gets it."""

from collections import Counter

from memtool.errors import count
from memtool.readings.conclusions import Conclusion, Conclusions, listed_in
from memtool.readings.file import CONCLUSIONS, CORRECTION, RULE, digest_of
from memtool.sessions import announced
from memtool.store.documents import PERSON
from memtool.text.excerpts import one_line

_QUOTED = 90


def news_for(conclusions: Conclusions) -> tuple[str, list[str]]:
    """The line, and the marks to keep once it has been shown."""
    shelf, seen = conclusions.shelf, announced.marks(str(conclusions.shelf.store.state))
    marks = {
        source.path: digest_of(reading.path, *(item[1] for item in listed_in(reading)))
        for source, reading in conclusions.readings
    }
    new = {path for path, mark in marks.items() if mark not in seen}
    learnt = [
        conclusion
        for conclusion in conclusions.in_sources(new)
        if conclusion.id not in seen and conclusion.answer.read_by != PERSON
    ]
    new_marks = [*(marks[path] for path in new), *(conclusion.id for conclusion in learnt)]
    readings = (shelf.by_source[path] for path in new)
    corrections = sum(item[0] == CORRECTION for reading in readings for item in listed_in(reading))
    if not learnt and not corrections:
        return "", new_marks
    clauses = [_learnt(learnt)] if learnt else []
    if corrections:
        clauses.append(f"noted {count(corrections, 'correction')} of yours, which your yes would file")
    enforcing = ", enforce" if any(conclusion.answer.fact.check for conclusion in learnt) else ""
    return f"{'; '.join(clauses)}. To review{enforcing} or veto, run `memtool prune`", new_marks


def _learnt(learnt: list[Conclusion]) -> str:
    numbers = Counter(conclusion.sort for conclusion in learnt)
    sorts = ", ".join(count(numbers[sort], sort) for sort in CONCLUSIONS if numbers[sort])
    first, fact = learnt[0], learnt[0].answer.fact
    words = first.answer.statement.text if first.sort == RULE else f"{fact.matter}: {fact.says or fact.quote}"
    changes = sum(bool(conclusion.history.outdated) for conclusion in learnt)
    replacing = f" ({changes} in place of an earlier one)" if changes else ""
    return f'learnt {sorts}{replacing}{", such as" if len(learnt) > 1 else ":"} "{one_line(words, _QUOTED)}"'
