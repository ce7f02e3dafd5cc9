"""Finding the logged prompts that the person has since taken back. A log is only appended to, so it gets a remark."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from memtool.hosts.conversation import Utterance
from memtool.hosts.known import HOSTS
from memtool.hosts.transcript import Transcript
from memtool.hosts.values import Data, parsed_object
from memtool.sessions.private_words import PrivateWords
from memtool.sessions.turns import as_logged
from memtool.store.logs import Turn
from memtool.text.excerpts import one_line
from memtool.text.remarks import PERSON, PROGRAM


def _records(files: Sequence[str]) -> Iterator[Data]:
    for file in files:
        with suppress(OSError, ValueError), open(file, "rb") as lines:
            yield from filter(None, map(parsed_object, lines))


def said_in(agent: str, files: Sequence[str]) -> list[Utterance]:
    """The turns of a session by its host's transcript, with those that were taken back."""
    if not files or agent not in HOSTS:
        return []
    transcript = Transcript(HOSTS[agent])
    transcript.host.read(_records(files), transcript)
    return transcript.turns


def taken_back(logged: Sequence[Turn], said: Sequence[Utterance], private: PrivateWords) -> list[Turn]:
    """Of the logged prompts that still stand, those that the transcript shows as taken back."""
    said = [turn for turn in said if turn.who in (PERSON, PROGRAM)]
    if not any(turn.is_taken_back for turn in said):
        return []
    logged = [turn for turn in logged if turn.speaker in (PERSON, PROGRAM)]
    # Hooks and transcripts give a turn different ids. The same words may have been sent twice, so order counts too.
    ours, theirs = ([one_line(private.hidden(as_logged(turn.text))) for turn in turns] for turns in (logged, said))
    pairs = (
        (logged[block.a + step], said[block.b + step])
        for block in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
        for step in range(block.size)
    )
    return [turn for turn, utterance in pairs if utterance.is_taken_back and turn.who == turn.speaker]
