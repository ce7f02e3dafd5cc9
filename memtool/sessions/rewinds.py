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


def transcript_turns(agent: str, files: Sequence[str]) -> list[Utterance]:
    """The turns of a session by its host's transcript, with those that were taken back."""
    if not files or agent not in HOSTS:
        return []
    transcript = Transcript(HOSTS[agent])
    transcript.host.read(_records(files), transcript)
    return transcript.turns


def taken_back(logged: Sequence[Turn], transcript: Sequence[Utterance], private: PrivateWords) -> list[Turn]:
    """Of the logged prompts that still stand, those that the transcript shows as taken back."""
    transcript = [turn for turn in transcript if turn.who in (PERSON, PROGRAM)]
    if not any(turn.is_taken_back for turn in transcript):
        return []
    logged = [turn for turn in logged if turn.speaker in (PERSON, PROGRAM)]

    def words(turns: Sequence[Turn | Utterance]) -> list[str]:
        return [one_line(private.hidden(as_logged(turn.text))) for turn in turns]

    # Hooks and transcripts give a turn different ids. The same words may have been sent twice, so order counts too.
    pairs: list[tuple[Turn, Utterance]] = []
    for ours, theirs, size in SequenceMatcher(
        None, words(logged), words(transcript), autojunk=False
    ).get_matching_blocks():
        pairs += zip(logged[ours : ours + size], transcript[theirs : theirs + size], strict=True)
    return [turn for turn, utterance in pairs if utterance.is_taken_back and turn.who == turn.speaker]
