"""What each feature brings to the inbox, to `prune` and to `check`."""

from collections.abc import Sequence

from memtool.charter import check_lines, imported, promote, sections
from memtool.erase.steps import check_erasing
from memtool.inbox.inbox import Inbox, Proposed, check_proposals
from memtool.ledgers import commands as ledger_commands
from memtool.ledgers import proposals as of_ledgers
from memtool.ledgers.check import check_ledgers
from memtool.memories import proposals as of_memories
from memtool.memories import questions
from memtool.mnestome import synt
from memtool.mnestome.ager import AGE
from memtool.mnestome.derived import check_mnestome
from memtool.mnestome.fusion import FUSE
from memtool.mnestome.synt import EXECUTOR
from memtool.privacy.check import check_rules
from memtool.prune import duplicates, joining, outdated, stale, unasked, veto, withheld
from memtool.prune.session import Features
from memtool.readings.upkeep import check_readings
from memtool.register import report
from memtool.review import corrections, finders, in_passing, lesson
from memtool.search.index import Index
from memtool.sessions import audit
from memtool.store.check import Checker
from memtool.store.reader import Reader
from memtool.sync import conflicts

FEATURES = Features(
    kinds={
        **of_memories.KINDS,
        **of_ledgers.KINDS,
        lesson.KIND: lesson.LESSON,
        corrections.KIND: corrections.CORRECTIONS,
        "age": AGE,
        "fuse": FUSE,
        "executor": EXECUTOR,
        "conflict": conflicts.CONFLICT,
        "release": withheld.RELEASE,
        "veto": veto.VETO,
        "join": joining.JOIN,
    },
    finders=(
        imported.checklists,
        conflicts.undecided,
        withheld.withheld,
        duplicates.pairs,
        outdated.changed_facts,
        joining.near_names,
        stale.stale,
        promote.saved_rules,
        report.repeated,
        finders.learnt,
        finders.said,
        corrections.corrections,
        unasked.unbidden,
    ),
    consequences=(of_ledgers.amounts_leaving,),
)
CHECKERS: tuple[Checker, ...] = (
    check_rules,
    sections.check_sections,
    sections.check_project_names,
    check_lines.check_checks,
    questions.check_questions,
    audit.check_logs,
    check_proposals,
    report.check_register,
    check_erasing,
    check_readings,
    check_ledgers,
    check_mnestome,
)


def inbox_of(index: Index) -> Inbox:
    return Inbox(index, FEATURES.kinds)


def propose(
    index: Index,
    reader: Reader,
    kind: str,
    refs: Sequence[str],
    why: str,
    text: str | None,
    value: str | None,
    matter: str | None,
) -> Proposed:
    if kind in ("entry", "verdicts"):
        return ledger_commands.propose(index, reader, kind, refs, text or "", value)
    if kind == "lesson":
        return in_passing.propose(index, reader, refs, text, value, matter)
    if kind == "executor":
        return synt.propose(index, reader, refs, why, text, value)
    return of_memories.propose(index, reader, kind, refs, why, text, value)
