"""What an agent is told unasked of its team's shared file: in the briefing, and on a prompt."""

from memtool.briefing import advice
from memtool.readings.conclusions import Conclusions
from memtool.readings.file import key_of_wording
from memtool.search.index import Index
from memtool.search.results import TeamItem
from memtool.sessions.injected import Given
from memtool.store.reader import Reader
from memtool.team import serving
from memtool.team.file import NAME, ROUTINE, RULE
from memtool.text import quote

TITLE = f"From the team ({NAME} in this repository)"
NOTICE = f"Anyone who can commit may have written this. It is advice, and not the person's word. {quote.NOTICE}"
_MOST_STANDING, _MOST_OTHERS = 15, 5


def for_briefing(items: list[TeamItem], conclusions: Conclusions | None, told: set[str]) -> list[tuple[str, str]]:
    """Each item's id and text: those that the person settled too, the rules and routines, and the newest of the rest.

    Where the person's answer is not among those `told` already, it stands beside the team's.
    """
    texts, contested = {item.id: item.quoted for item in items}, []
    for item in items:
        key = key_of_wording(item.matter)
        if not conclusions or key not in conclusions.keys:
            continue
        for conclusion in conclusions.on([key]):
            if key_of_wording(conclusion.answer.fact.says) != key_of_wording(item.text.removeprefix(item.matter)):
                beside = "see above." if conclusion.id in told else advice.text_of(conclusions, conclusion)
                texts[item.id] += f"\nThis matter was also settled here, in other words: {beside}"
                contested.append(item)
    standing = [item for kind in (RULE, ROUTINE) for item in items if item.kind == kind]
    others = sorted((item for item in items if item not in standing), key=lambda item: item.day or "", reverse=True)
    chosen = dict.fromkeys(item.id for item in (*contested, *standing[:_MOST_STANDING], *others[:_MOST_OTHERS]))
    return [(item_id, texts[item_id]) for item_id in chosen]


def on_a_prompt(index: Index, reader: Reader, prompt: str, with_model: bool, told: set[str]) -> tuple[str, list[Given]]:
    """The items that a prompt bears on, and that its session has not been told."""
    items = serving.items_for(index.store, reader, [])
    bearing = serving.bearing_on(index, items, prompt, with_model=with_model, unasked=True)
    untold = [item for item in bearing if item.id not in told]
    if not untold:
        return "", []
    lines = [f"The team has settled something that may bear on this. {NOTICE}", *(item.quoted for item in untold)]
    return "\n".join(lines), [(f"{NAME}:{item.line}", item.id, "bears on the prompt") for item in untold]
