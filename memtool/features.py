"""What each feature brings to the inbox, to `prune` and to `check`."""

from collections.abc import Sequence

from memtool.erase.erasing import check_erasing
from memtool.exchange import instructions
from memtool.ledgers import proposing as entries
from memtool.ledgers import proposing as ledgers
from memtool.ledgers.check import check_ledgers
from memtool.memories import proposing, questions
from memtool.mnestome import synt
from memtool.mnestome.ager import AGE
from memtool.mnestome.deriving import check_mnestome
from memtool.mnestome.fusion import FUSE
from memtool.mnestome.synt import EXECUTOR
from memtool.presence import audit
from memtool.presence.register import report
from memtool.privacy.check import check_rules
from memtool.recall.index import Index
from memtool.review import charter, inbox, pairing, release, stale
from memtool.review.inbox import Proposed
from memtool.review.prune import Review
from memtool.store.check import Checker
from memtool.store.reader import Reader
from memtool.sync import conflicts

REVIEW = Review(
    kinds={
        **proposing.KINDS,
        **ledgers.KINDS,
        "age": AGE,
        "fuse": FUSE,
        "executor": EXECUTOR,
        "conflict": conflicts.CONFLICT,
        "release": release.RELEASE,
    },
    finders=(
        instructions.points,
        conflicts.undecided,
        release.withheld,
        pairing.pairs,
        stale.stale,
        charter.hidden_rules,
        report.repeated,
        stale.unbidden,
        ledgers.doubtful,
    ),
    consequences=(ledgers.amounts_leaving,),
)
CHECKERS: tuple[Checker, ...] = (
    check_rules,
    questions.check_questions,
    audit.check_logs,
    inbox.check_proposals,
    report.check_register,
    check_erasing,
    check_ledgers,
    check_mnestome,
)


def propose(
    index: Index, reader: Reader, kind: str, refs: Sequence[str], why: str, text: str | None, value: str | None
) -> Proposed:
    if kind == "entry":
        return entries.propose(index, reader, list(refs), why, text, value)
    if kind == "executor":
        return synt.propose(index, reader, refs, why, text, value)
    return proposing.propose(index, reader, kind, refs, why, text)
