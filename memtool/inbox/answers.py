"""What the answers to a proposal are called. The terminal's keys and the page's commands both take these words."""

from memtool.inbox.checklists import items_of
from memtool.inbox.findings import Finding, Kind

WITH_CHECKS = "make it a rule with the check"
_LABELS = {
    "mark": "mark as gone",
    "verify": "keep as true",
    "promote": "put into the charter",
    "release": "let agents read it",
    "start": "start the ledger",
    "age": "retire",
    "veto": "no change: veto the later fact",
}
"""Where a kind's verb alone would not say what a yes does."""


def is_list_of_findings(kind: Kind, finding: Finding) -> bool:
    """Whether it is a checklist that was put together from several findings."""
    return bool(kind.together and items_of(finding))


def label_of_yes(kind: Kind, finding: Finding) -> str:
    verb, items = kind.verb_for(finding), items_of(finding)
    return f"{verb} the {sum(item.is_ticked for item in items)} ticked" if items else _LABELS.get(verb, verb)


def label_of_no(kind: Kind, finding: Finding) -> str:
    if is_list_of_findings(kind, finding):
        return "keep all"
    return "keep as is" if kind.refusal == "keep" else kind.refusal
