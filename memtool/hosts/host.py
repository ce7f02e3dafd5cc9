"""What memtool must know of a host. The defaults are the hook protocol that most hosts share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from memtool.hosts.values import Data, mapping, mappings, text_in
from memtool.machine.ancestors import Process, starter
from memtool.text.remarks import PERSON

if TYPE_CHECKING:
    from pathlib import Path

    from memtool.hosts.settings import Setup
    from memtool.hosts.transcript import Transcript

COMMON_EVENTS = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "call",
    "PostToolUse": "tool",
    "SubagentStart": "subagent",
    "Stop": "reply",
    "SessionEnd": "end",
}
UNANSWERED = ("", "Unanswered", "(no option selected)")


class AutoMemory(NamedTuple):
    """The setting that switches a host's own memory."""

    file: Path
    key: tuple[str, ...]
    on_by_default: bool


def folder_named(variable: str, in_home: str) -> Path:
    """The folder that an environment variable names, or else that one in the home folder."""
    from pathlib import Path

    return Path(os.environ.get(variable) or Path.home() / in_home)


def holds_text(file: Path, pattern: str) -> bool:
    """Whether the file is there, and has a match."""
    return file.is_file() and re.search(pattern, file.read_text("utf-8", "replace")) is not None


class Host:
    name: str
    title: str
    alias = ""
    program = ""
    """Its command, if each session is a process of its own."""
    shell_variable = ""
    """A variable that it sets for the commands of its agent."""
    mcp_client = ""
    """Its name as an MCP client, if it keeps a result's words from its model whenever the result also has data."""

    # Its tools, in lower case.

    shells: tuple[str, ...] = ()
    editors: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    patchers: tuple[str, ...] = ()
    asking_tool = ""
    """The tool by which the agent asks the person."""

    def listed_paths(self, tool: str, given: Data) -> list[str]:
        """The files of a tool that is given several."""
        return []

    # Its settings.

    afterwards = "Start a new session to use it."
    takes_comments = takes_last_commas = False
    takes_permissions = True
    """Whether `connect` can tell it which tools need no dialog."""
    always_uses_powershell = False
    """For its hooks on Windows. Other hosts take whichever shell is installed or chosen."""
    asking_for_powershell: Mapping[str, str] = {}
    """What a hook's entry must hold to be run by PowerShell."""

    @property
    def folder(self) -> Path:
        raise NotImplementedError

    @property
    def server_file(self) -> Path:
        raise NotImplementedError

    @property
    def hooks_file(self) -> Path | None:
        return None

    @property
    def auto_memory(self) -> AutoMemory | None:
        return None

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, (self.hooks_file, self.server_file))))

    def set_up(self, setup: Setup) -> None:
        """Say what its files must hold."""
        raise NotImplementedError

    plugin_removal = ""
    """Its command that removes memtool's plugin, if there is one for it."""

    def has_plugin(self) -> bool:
        """Whether memtool's plugin is installed in it."""
        return False

    # As the drafter.

    def seal(self, folder: Path) -> dict[str, str]:
        """The variables that keep it from tools, hooks and files when it runs in this empty folder."""
        return {}

    sealed_after = ""
    """A pattern of what must stand between the program and its `sealing_options`."""

    def sealing_options(self, given: list[str]) -> list[str]:
        """The options that do the rest, for a command that has been `given` these words."""
        return []

    # Its hooks.

    events: Mapping[str, str] = {}
    """Each of its events, with memtool's kind of event."""
    resumes_briefed = False
    """Whether a resumed session still holds its briefing."""
    tells_hooks_answers = False
    """Whether the hook after a tool gets the person's answers and refusals. Else they are in the transcript."""

    def has_sent(self, data: Data) -> bool:
        """Whether an event is this host's, though it came through another host's hook."""
        return False

    def in_common_form(self, data: Data) -> Data:
        """Its event, with tools and folders named as other hosts name them."""
        return data

    def folders(self, data: Data) -> list[str]:
        return [text_in(data, "cwd") or os.getcwd()]

    def process(self) -> Process | None:
        """Its process, if that has started this one."""
        process = starter()
        return process if process and self.program and process.is_program(self.program) else None

    def is_run_by_program(self, data: Data) -> bool:
        """Whether a program prompts it, and not a person."""
        return False

    def can_ask(self) -> bool:
        """Whether a hook can have it put a call to the person."""
        return False

    asking_lifts_refusals = False
    """Whether it then asks even about a call that its own settings refuse."""

    def is_compacting(self, trigger: str) -> bool:
        """Whether its event of the kind `compact` really means that."""
        return True

    def drops_context(self, kind: str, why: str) -> bool:
        """Whether it ignores what a hook adds at an event that usually takes it."""
        return False

    def other_tool_names(self, data: Data) -> list[str]:
        """What a check may call the event's tool, beside the host's own name for it."""
        return []

    def output_of(self, data: Data) -> str:
        """What a tool gave back. That comes as text, or as several texts by name."""
        texts: list[object] = []
        for key in ("error", "error_message", "tool_response", "tool_output"):
            result = data.get(key)
            texts += result.values() if isinstance(result, dict) else [result]
        return "\n".join(text for text in texts if isinstance(text, str) and text)

    def has_failed(self, data: Data) -> bool:
        """Whether the tool failed."""
        is_failure = text_in(data, "hook_event_name").endswith("Failure")
        return is_failure or bool(mapping(data.get("tool_response")).get("error"))

    def reply(self, event: str, context: str, warning: str) -> Data | None:
        """What a hook prints, to add context for the agent and to warn the person."""
        reply: Data = {}
        if context:
            reply["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": context}
        if warning:
            reply["systemMessage"] = f"memtool: {warning}."
        return reply or None

    def stop_reply(self, event: str, verdict: str, reason: str) -> Data:
        """What a hook prints, to refuse a call or have the person asked."""
        decision = {"hookEventName": event, "permissionDecision": verdict, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": decision}

    # Who spoke.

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
        raise NotImplementedError

    def said_through(self, tool: str, given: Any, failed: bool, result: str) -> list[tuple[str, str]]:
        """Who said what through a call: the reason for a refusal, or questions and their answers."""
        if failed:
            # Only a failure can be a refusal: a file that the agent reads may hold the same words.
            reason = self.refusal_in(result)
            return [(PERSON, reason)] if reason else []
        if not self.asking_tool or tool.lower() != self.asking_tool:
            return []
        questions = [asked for asked in mappings(mapping(given).get("questions")) if text_in(asked, "question")]
        turns = []
        for asked, answer in zip(questions, self.answers_in(questions, result), strict=True):
            if answer.strip() not in UNANSWERED:
                turns += [(self.name, asked["question"]), (PERSON, answer.strip())]
        return turns

    # Its transcripts.

    transcripts = ""
    """A glob, from its folder."""
    transcript_keys: tuple[tuple[str, ...], ...] = ()
    """Sets of keys, any of which gives away a record of its transcripts."""
    unhooked_cues: tuple[bytes, ...] = ()
    """One of these stands in each line of a transcript that tells what no hook does."""

    def past_sessions(self) -> int:
        return sum(1 for _ in self.folder.glob(self.transcripts)) if self.transcripts else 0

    def session_of_file(self, name: str) -> str:
        """The session that a transcript's file belongs to, where several files make one session."""
        return ""

    def by_session(self, records: Iterable[Data]) -> Iterable[Iterable[Data]]:
        """The records of each session in a file."""
        return [records]

    def read(self, records: Iterable[Data], transcript: Transcript) -> None:
        """Enter a session's records, or some of them, into `transcript`."""
        raise NotImplementedError


def answers_in_prose(questions: list[Data], result: str) -> list[str]:
    """The answers in `"question"="answer", …`. Nothing is escaped there, so the next question shows where one ends."""
    openings, answers = [f'"{asked["question"]}"=' for asked in questions], []
    result = re.sub(r"(?s)\. (?:You can now continue|Read the answers carefully).*", "", result)
    result, _, afterthought = result.partition(' They also wrote: "')
    next_question = "|".join(f", {re.escape(opening)}" for opening in openings)
    for opening in openings:
        answer = re.split(next_question, result.partition(opening)[2])[0]
        # The preview of an option is the agent's, and the notes after it are the person's.
        answer, *notes = re.split(r" (?:user )?notes: ", answer, maxsplit=1)
        chosen = answer.partition(" selected preview:")[0].strip(" .").removeprefix('"').removesuffix('"')
        answers.append("\n".join(part for part in (chosen, *notes) if part not in UNANSWERED))
    if answers:
        answers[-1] += "\n" + afterthought.rstrip(".").removesuffix('"')
    return answers
