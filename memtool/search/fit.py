"""Whether a passage answers the question at all, or is only the nearest there is."""

from memtool.search.signals import Signals
from memtool.search.terms import LAST_LATIN

_MEANING = 0.5
_DATE = 0.5
"""What the words of a date count when the note is of that time."""
_STRANGER = 0.2
"""The loss when the vault knows none of the question's names, which the model would take for any other."""
_LITERAL = 0.8
"""What holding every word of the question is worth, whatever the model thinks."""


def fit_at(signals: Signals, at: int) -> float:
    """The fit of the passage at a position: from 0 to 1, on one scale for every question and vault."""
    names = {term.forms for term in signals.terms if term.is_name}
    strangers = (sum(not len(signals.holders[forms]) for forms in names) / len(names)) ** 2 if names else 0
    dated = float(signals.time[at]) * (1 if signals.asks_only_when else signals.share(signals.date_terms))
    covered = min(1, signals.share(signals.terms_near(at)) + dated)
    latin = sum(term.forms[0][0] <= LAST_LATIN for term in signals.terms)
    if signals.vectors is not None and signals.vectors.ready[at] and 2 * latin >= len(signals.terms):
        meant = float(signals.wordwise([at])[0] + _MEANING * signals.semantic[at]) + _DATE * dated
        value = max(meant, _LITERAL * covered) - _STRANGER * strangers
    else:
        # With no model, or a script that it cannot read, a quarter of the question's words must do.
        value = covered**0.5 - 2 * _STRANGER * strangers
    return min(max(value, 0.0), 1.0)
