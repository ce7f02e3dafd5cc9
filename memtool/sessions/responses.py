"""What the person says outside a prompt: on refusing a call, in answer to a question, or by interrupting.

Hosts pass all of it on as a tool's result. Hooks import this, so it loads next to nothing.
"""

import json
import re
from typing import Any

from memtool.text.remarks import INTERRUPTED

_REFUSAL = (
    r"(?s)(?:Error: )?(?:"
    r"The user doesn't want to (?:proceed with this tool use|take this action)(?:.*?the user said:(?P<said>.*)|.*)"
    r"|The user rejected permission to use this specific tool call(?: with the following feedback:(?P<fed>.*)|.*)"
    r"|\[Operation Cancelled\].*|[^\n]{0,120}rejected by user[^\n]{0,20})"
)
_HOSTS_ADDITIONS = r"(?s)\n\n(?:Note: The user's next message|<system-reminder>).*"
_INTERRUPTION = r"(?s)\s*(?:\[Request interrupted by user[^\]]*\]|<turn_aborted>.*?(?:</turn_aborted>|\Z))"
_CLOSING = r"(?s)\. (?:You can now continue|Read the answers carefully).*"
ASKING_TOOLS = ("AskUserQuestion", "question", "ask_user", "request_user_input")
_UNANSWERED = ("", "Unanswered", "(no option selected)")


def refusal_in(result: str) -> str | None:
    """The person's words, which are empty if they gave no reason. `None` when it is no refusal."""
    found = re.fullmatch(_REFUSAL, result.strip()) if "user" in result[:200] or "Cancelled" in result[:30] else None
    return found and re.sub(_HOSTS_ADDITIONS, "", found["said"] or found["fed"] or "").strip()


def unless_forged(record: dict[str, Any], result: str) -> str:
    """A tool may fail with a refusal's words. Claude Code's newer records say whether the call was let through."""
    decided = record.get("permissionDecision")
    has_run = isinstance(decided, dict) and decided.get("decision") != "reject"
    return "" if has_run and refusal_in(result) is not None else result


def after_interruption(text: str) -> str | None:
    """What follows the host's mark of an interruption. `None` without one."""
    found = re.match(_INTERRUPTION, text)
    return found and text[found.end() :].strip()


def turns_after(agent: str, tool: str, given: Any, failed: bool, result: str) -> list[tuple[str, str]]:
    """Who said what. Only a failure can be a refusal: a file that the agent reads may hold the same words."""
    if failed:
        words = refusal_in(result)
        return [("person", words)] if words else []
    if tool not in ASKING_TOOLS or not isinstance(given, dict) or not isinstance(given.get("questions"), list):
        return []
    asked = [each for each in given["questions"] if isinstance(each, dict) and isinstance(each.get("question"), str)]
    answers = _answers_in_json(asked, result) if result.startswith("{") else _answers_in_prose(asked, result)
    pairs = [(each["question"], answer.strip()) for each, answer in zip(asked, answers, strict=True)]
    return [turn for q, a in pairs if a not in _UNANSWERED for turn in ((agent, q), ("person", a))]


def interruption() -> tuple[str, str]:
    """It has no words of theirs, so it is memtool's remark."""
    return "memtool", INTERRUPTED


def _answers_in_prose(asked: list[dict[str, Any]], result: str) -> list[str]:
    """`"question"="answer", …`, in which nothing is escaped. So the next question shows where an answer ends."""
    openings, answers = [f'"{each["question"]}"=' for each in asked], []
    result, _, more = re.sub(_CLOSING, "", result).partition(' They also wrote: "')
    for opening in openings:
        own = re.split("|".join(f", {re.escape(each)}" for each in openings), result.partition(opening)[2])[0]
        # The preview of an option is the agent's, and the notes after it are the person's.
        own, *notes = re.split(r" (?:user )?notes: ", own, maxsplit=1)
        chosen = own.partition(" selected preview:")[0].strip(" .").removeprefix('"').removesuffix('"')
        answers.append("\n".join(each for each in (chosen, *notes) if each not in _UNANSWERED))
    more = more.rstrip(".").removesuffix('"')
    return [*answers[:-1], f"{answers[-1]}\n{more}"] if answers else []


def _answers_in_json(asked: list[dict[str, Any]], result: str) -> list[str]:
    """Codex files them under each question's id, and Gemini CLI under its place."""
    try:
        answers = dict(json.loads(result)["answers"])
    except (ValueError, TypeError, KeyError, RecursionError):
        answers = {}
    found = [answers.get(str(each.get("id", n)), "") for n, each in enumerate(asked)]
    return [", ".join(map(str, each.get("answers") or ())) if isinstance(each, dict) else str(each) for each in found]
