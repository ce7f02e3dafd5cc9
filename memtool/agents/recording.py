"""Putting a hook's event into the spool, with what only the host's transcript tells. It loads next to nothing."""

from memtool.agents.events import HookEvent
from memtool.hosts.values import text_in
from memtool.machine import state
from memtool.sessions import consent, owed, spool
from memtool.sessions.consent import Visit
from memtool.text.remarks import END, TAKEN_BACK, TOOL


def record(event: HookEvent, visit: Visit, key: str, connected_state: str) -> None:
    now = state.now()
    if event.kind == "start":
        spool.begin(visit, key, now, anew=True)
    if event.kind == "prompt" and visit.capture != "on" and consent.is_paused(connected_state, visit.state):
        spool.note_unlogged(visit.state, event.host.name, event.session)
    is_new = follow(event, visit, key, connected_state)
    speakers = {"reply": visit.agent, "tool": TOOL, "end": END, "undo": TAKEN_BACK}
    who = event.prompter if event.kind == "prompt" else speakers.get(event.kind)
    if who and event.text and is_new:
        spool.record(visit, key, now, who, event.text, event.id)
    if event.kind == "tool" and event.host.tells_hooks_answers and not event.is_subagents:
        tool, tool_input = text_in(event.data, "tool_name"), event.data.get("tool_input")
        for speaker, words in event.host.said_through(tool, tool_input, "error" in event.data, event.output):
            spool.record(visit, key, now, speaker, words, event.id)


def follow(event: HookEvent, visit: Visit, key: str, connected_state: str) -> bool:
    """Record what the transcript has gained, and return whether the event has anything to add to that."""
    transcript = text_in(event.data, "transcript_path")
    if not transcript or event.is_subagents or not event.host.unhooked_cues:
        return True
    from memtool.agents.tail import Tail

    tail = Tail(event.host, visit, key, transcript, max(map(consent.last_chosen, (connected_state, visit.state))))
    if tail.was_compacted:
        owed.owe_briefing(visit.state, key, "compact")
    # Since its last hook here, a resumed session may have been in another project.
    if event.kind != "start":
        for turn in tail.turns():
            spool.record(visit, key, state.now(), turn.who, turn.text, turn.event or str(turn.time or ""))
    if event.kind == "prompt":
        spool.note_transcript(visit, key, state.now(), transcript)
    is_new = event.kind != "reply" or visit.capture != "on" or tail.is_new(event.text)
    tail.keep(begins_turn=event.kind == "prompt")
    return is_new
