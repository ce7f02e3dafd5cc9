"""The requests that a watcher answers. Without one the caller runs this same code, a prompt's hook with no model."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from memtool.briefing import offers, wake
from memtool.briefing.advice import conclusions_for
from memtool.briefing.after_calls import Called, Unsaid
from memtool.briefing.layout import CHARTER_TOO_LONG
from memtool.briefing.news import news_for
from memtool.briefing.visit import as_given, brief, charter_only, reader_of
from memtool.errors import MemtoolError
from memtool.machine.files import READINGS
from memtool.recall import recall
from memtool.register import cues
from memtool.search.index import Index
from memtool.sessions import budget, triggers, trying
from memtool.sessions.consent import Visit
from memtool.sessions.injected import Given
from memtool.store.reader import Reader
from memtool.text.data import to_data
from memtool.text.encoding import tokens_in

_SURE_SUGGESTION = 0.7
_ASK = "The `wake` tool gives them."


def _recall(index: Index, request: dict[str, Any]) -> dict[str, Any]:
    def whole() -> dict[str, Any]:
        # The download is left to the caller, who can show its progress.
        deep = request.get("deep", False)
        if not index.search().has_model(deep):
            return {}
        asked = Reader(**request["reader"]), request["question"], request["limit"], request.get("budget")
        with index.frozen(is_fresh=True):
            return dict(to_data(recall(index, *asked, deep=deep, download=False)))

    return index.run(whole)


def _deadline(request: dict[str, Any]) -> float:
    """When reading new files must end: it may take half of what is left, and the answer the other half."""
    return time.monotonic() + max(float(request["until"]) - time.time(), 0) / 2


def _waking(request: dict[str, Any], visit: Visit) -> wake.Waking:
    is_compacted, known = request["why"] == "compact", frozenset(request["known"])
    return wake.Waking(visit.place.branch, request["key"], is_compacted, visit.capture, known=known)


def _briefing(briefing: wake.Briefing, why: str, is_whole: bool) -> dict[str, Any]:
    return {
        "text": briefing.text,
        "warning": "" if briefing.charter_whole else CHARTER_TOO_LONG,
        "parts": wake.parts_of(briefing, is_whole),
        "given": as_given(briefing, why),
    }


def last_resort(index: Index, request: dict[str, Any]) -> dict[str, Any]:
    """What a hook falls back on when a briefing runs out of time."""
    visit = Visit.from_data(request["visit"])
    briefing = charter_only(index, visit, _waking(request, visit), f"they could not be read in time. {_ASK}")
    return _briefing(briefing, request["why"], is_whole=False) | {"is_partial": True}


def _wake(index: Index, request: dict[str, Any]) -> dict[str, Any]:
    visit = Visit.from_data(request["visit"])
    if request["why"] == "subagent":
        briefing = charter_only(index, visit, _waking(request, visit), f"you are a subagent. {_ASK}")
        return _briefing(briefing, "subagent", is_whole=False)
    briefing = brief(index, visit, _waking(request, visit), _deadline(request))
    reply = _briefing(briefing, request["why"], is_whole=True)
    # Nobody looks at a run that a program started.
    if briefing.text and not request.get("is_programs"):
        with suppress(MemtoolError):
            reply["news"], reply["looked"] = index.run(lambda: _news(index, visit, _deadline(request)))
        reply["news"] = ". ".join(filter(None, [reply.get("news"), briefing.for_person]))
    return reply


def _news(index: Index, visit: Visit, deadline: float) -> tuple[str, list[str]]:
    if not (index.store.root / READINGS).is_dir():
        return "", []
    conclusions = conclusions_for(index, index.catalog(deadline), reader_of(index, visit), deadline)
    return news_for(conclusions) if conclusions else ("", [])


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _of_note(index: Index, visit: Visit, prompt: str) -> dict[str, Any]:
    """What follows when the prompt is a correction, or says that the agent is performing."""
    is_correction = cues.correction_in(prompt) is not None
    is_performing = cues.performing_in(prompt, index.store.settings().performing_phrases) is not None
    remarks = [cues.RESTATE] if is_performing else []
    if (is_correction or is_performing) and visit.capture != "on":
        remarks.append(
            "This session is not logged, so that was not filed. Tell the person: `memtool correct` files it."
        )
    elif is_correction:
        remarks.append("The person's correction is filed in the register, word for word. You need not save it.")
    return {"text": _joined(*remarks), "is_of_note": bool(remarks) and visit.capture == "on"}


def _tools_for(index: Index, visit: Visit, prompt: str) -> str:
    """The tools that served similar requests. Nobody asked, so only the sure ones are named."""
    from memtool.desk.executors import suggestion_lines
    from memtool.mnestome.suggest import suggest

    suggested = suggest(index, reader_of(index, visit), prompt, None, 3, download=False)
    suggested = replace(
        suggested, executors=[executor for executor in suggested.executors if executor.score >= _SURE_SUGGESTION]
    )
    return "\n".join(["What served similar requests:", *suggestion_lines(suggested)]) if suggested.executors else ""


def _offer(index: Index, request: dict[str, Any], with_model: bool) -> dict[str, Any]:
    visit, prompt = Visit.from_data(request["visit"]), request["prompt"]
    noted = {"text": ""} if request.get("is_programs") else _of_note(index, visit, prompt)
    allowance = budget.budget_of(index.store, visit.agent)
    if noted["text"] or (allowance and not allowance.left):
        return noted
    asked, offered = offers.Asked(prompt, with_model, _deadline(request)), {*request["offered"], *request["known"]}
    text, records = index.run(lambda: offers.offer(index, reader_of(index, visit), request["key"], asked, offered))
    if with_model and index.store.settings().mnestome.suggest_on_prompt:
        text = _joined(text, index.run(lambda: _tools_for(index, visit, prompt)))
    # One that is too late is asked for again, and paid for then.
    if text and time.time() < request["until"]:
        budget.spend(index.store, visit.agent, tokens_in(text))
    return {"text": text, "given": records}


def _after_call(index: Index, request: dict[str, Any]) -> dict[str, Any]:
    visit = Visit.from_data(request["visit"])
    allowance = budget.budget_of(index.store, visit.agent)
    if allowance and not allowance.left:
        return {"text": ""}

    def offer() -> tuple[str, list[Given]]:
        stamp, catalog = triggers.last_commit(visit.state), index.catalog(_deadline(request), logs=False)
        unsaid = Unsaid(index, catalog, reader_of(index, visit), request["key"], stamp, set(request["known"]))
        return unsaid.offer(Called(**request["called"]))

    text, records = index.run(offer)
    if text:
        budget.spend(index.store, visit.agent, tokens_in(text))
    return {"text": text, "given": records}


def _checks(index: Index, request: dict[str, Any]) -> dict[str, Any]:
    return trying.to_enforce(index.store, Visit.from_data(request["visit"]).place)


_ANSWERS = {"recall": _recall, "wake": _wake, "call": _after_call, "checks": _checks}


def answer(index: Index, request: dict[str, Any], *, with_model: bool) -> dict[str, Any]:
    try:
        if request["do"] == "offer":
            return _offer(index, request, with_model)
        return _ANSWERS[request["do"]](index, request)
    except MemtoolError as error:
        return {"error": str(error)}
