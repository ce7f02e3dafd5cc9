"""What a host's reader enters a session into. `transcript.py` adds the two steps that need to know every host."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any

from memtool.hosts.conversation import BOOKKEEPING, UNKNOWN, Conversation, Skipped, Utterance, parts_of
from memtool.hosts.speech import Speech
from memtool.text.remarks import INTERRUPTED, MEMTOOL, PERSON, PROGRAM, TOOL


class Recorder:
    def __init__(self, host: Speech, name: str = "") -> None:
        self.host = host
        self.conversation = Conversation(host.name, name)
        self.turns = self.conversation.turns
        self.skipped = Counter[Skipped]()
        self.was_compacted = False
        """Set only by a host whose hooks do not tell."""
        self.prompter = PERSON
        """Who writes the prompts: the person, or a program."""
        self.open_calls: dict[str, tuple[int, str, Any]] = {}
        """For each call that has no result yet: its place among the turns, its tool and its input."""
        self.find_call: Callable[[str], tuple[str, Any]] | None = None
        """Where only some records are read: gives the tool and input of an earlier call, by its id."""

    def skip(self, why: str, number: int = 1) -> None:
        if number:
            self.skipped[Skipped(why)] += number

    def skip_record(self, kind: str, bookkeeping: str) -> None:
        """Count a record that holds no speech. `bookkeeping` is a pattern of the kinds that are known."""
        self.skipped[Skipped(BOOKKEEPING) if re.fullmatch(bookkeeping, kind) else Skipped(UNKNOWN, kind[:40])] += 1

    def _text_of(self, content: Any) -> str:
        text, skipped = parts_of(content)
        self.skipped.update(skipped)
        return text.strip()

    def reply(self, time: datetime | None, content: Any, event: str) -> None:
        if text := self._text_of(content):
            # A hook is told only the last words of a turn, and not those between calls.
            self.turns.append(Utterance(self.host.name, time, text, event, has_no_hook=True))

    def prompt(self, time: datetime | None, content: Any, event: str, is_aside: bool = False) -> bool:
        """Enter a message in the person's place. Returns whether any of it was typed."""
        text = self._text_of(content)
        if self.host.interruption and (mark := re.match(self.host.interruption, text)):
            self.turns.append(Utterance(MEMTOOL, time, INTERRUPTED, event, is_aside=True, has_no_hook=True))
            text = text[mark.end() :].strip()
        typed = self.typed_part(text)
        if typed != text:
            self.skip(BOOKKEEPING)
        if typed:
            self.turns.append(Utterance(self.prompter, time, typed, event, is_aside))
        return bool(typed)

    def typed_part(self, message: str) -> str:
        """What was entered, of a message in the person's place."""
        raise NotImplementedError

    @staticmethod
    def call_line(tool: str, tool_input: Any, failed: bool = False, output: str = "", is_refused: bool = False) -> str:
        """What a log keeps of a call."""
        raise NotImplementedError

    def call(self, call_id: str, time: datetime | None, tool: str, tool_input: Any, failed: bool = False) -> None:
        self.open_calls[call_id] = len(self.turns), tool, tool_input
        self.turns.append(Utterance(TOOL, time, self.call_line(tool, tool_input, failed), call_id))

    def result(self, call_id: str, failed: bool, output: str, time: datetime | None = None) -> None:
        """Enter how a call ended, and what the person said through it."""
        is_refused = failed and self.host.refusal_in(output) is not None
        if call_id not in self.open_calls and self.find_call and (is_refused or "answer" in output[:100]):
            self.call(call_id, time, *self.find_call(call_id))
        if call_id not in self.open_calls:
            return
        place, tool, tool_input = self.open_calls.pop(call_id)
        line = self.call_line(tool, tool_input, failed, output, is_refused)
        self.turns[place] = call = self.turns[place]._replace(text=line, has_no_hook=is_refused)
        for who, words in self.host.said_through(tool, tool_input, failed, output):
            self.turns.append(Utterance(who, time or call.time, words, call_id, is_aside=True, has_no_hook=True))

    def standing_prompts(self) -> list[int]:
        """The places of the prompts that have not been taken back."""
        prompts = (place for place, turn in enumerate(self.turns) if turn.who in (PERSON, PROGRAM))
        return [place for place in prompts if not (self.turns[place].is_aside or self.turns[place].is_taken_back)]

    def take_back(self, start: int, stop: int | None = None) -> None:
        """Mark the turns between these places as rewound."""
        self.turns[start:stop] = [turn._replace(is_taken_back=True) for turn in self.turns[start:stop]]
