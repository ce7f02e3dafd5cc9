"""How a host marks who spoke: its own text in a prompt, and the person's words in the result of a call."""

import re
from typing import Any

from memtool.hosts.values import Data, mapping, mappings, text_in
from memtool.text.remarks import PERSON

_UNANSWERED = ("", "Unanswered", "(no option selected)")


class Speech:
    """The part of a `Host` that reading its transcripts rests on."""

    name: str
    asking_tool = ""
    """The tool by which the agent asks the person, in lower case."""
    tags = ""
    """A pattern of the tags in which it puts its own text into a prompt."""
    messages = ""
    """A pattern of its own text that has no tags, and passes for a prompt."""
    refusal = ""
    """A pattern of its result for a call that the person refused. The group `words` has their reason."""
    interruption = ""
    """A pattern of the mark that it writes when the person interrupts."""

    def unwrapped(self, prompt: str) -> str:
        """What was entered, where the host has put that into a form of its own."""
        return prompt

    def refusal_in(self, result: str) -> str | None:
        """The person's reason, which may be empty, if this is the result of a call that they refused."""
        match = re.fullmatch(self.refusal, result.strip()) if self.refusal else None
        return match and (match.groupdict().get("words") or "").strip()

    def answers_in(self, questions: list[Data], result: str) -> list[str]:
        """The person's answer to each question of its `asking_tool`."""
        return _answers_in_prose(questions, result)

    def said_through(self, tool: str, tool_input: Any, failed: bool, result: str) -> list[tuple[str, str]]:
        """Who said what through a call: the reason for a refusal, or questions and their answers."""
        if failed:
            # Only a failure can be a refusal: a file that the agent reads may hold the same words.
            reason = self.refusal_in(result)
            return [(PERSON, reason)] if reason else []
        if not self.asking_tool or tool.lower() != self.asking_tool:
            return []
        asked = mappings(mapping(tool_input).get("questions"))
        questions = [question for question in asked if text_in(question, "question")]
        turns = []
        for question, answer in zip(questions, self.answers_in(questions, result), strict=True):
            if answer.strip() not in _UNANSWERED:
                turns += [(self.name, question["question"]), (PERSON, answer.strip())]
        return turns


def _answers_in_prose(questions: list[Data], result: str) -> list[str]:
    """The answers in `"question"="answer", …`. Nothing is escaped there, so the next question shows where one ends."""
    openings, answers = [f'"{question["question"]}"=' for question in questions], []
    result = re.sub(r"(?s)\. (?:You can now continue|Read the answers carefully).*", "", result)
    result, _, afterthought = result.partition(' They also wrote: "')
    next_question = "|".join(f", {re.escape(opening)}" for opening in openings)
    for opening in openings:
        answer = re.split(next_question, result.partition(opening)[2])[0]
        # The preview of an option is the agent's, and the notes after it are the person's.
        answer, *notes = re.split(r" (?:user )?notes: ", answer, maxsplit=1)
        chosen = answer.partition(" selected preview:")[0].strip(" .").removeprefix('"').removesuffix('"')
        answers.append("\n".join(part for part in (chosen, *notes) if part not in _UNANSWERED))
    if answers:
        answers[-1] += "\n" + afterthought.rstrip(".").removesuffix('"')
    return answers
