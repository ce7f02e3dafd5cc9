"""Putting a hook's event into the spool, with what only the host's transcript tells. It loads next to nothing."""

from memtool.agents.events import HookEvent
from memtool.machine import state
from memtool.sessions import consent, owed, spool
from memtool.sessions.consent import Visit
from memtool.sessions.turns import text_in


def record(event: HookEvent, visit: Visit, key: str, connected_state: str) -> None:
    now = state.now()
    if event.kind == "start":
        spool.begin(visit, key, now, anew=True)
    is_new = _follow(event, visit, key, connected_state)
    who = {"prompt": "person", "reply": visit.agent, "tool": "tool", "end": "end"}.get(event.kind)
    if who and event.text and is_new:
        spool.record(visit, key, now, who, event.text, event.id)
    # The other hosts' transcripts tell this.
    if event.kind == "tool" and event.host in ("opencode", "gemini-cli") and not event.is_subagents:
        from memtool.sessions.responses import turns_after

        tool, given, result = (
            text_in(event.data, "tool_name"),
            event.data.get("tool_input"),
            event.data.get("tool_response"),
        )
        said = text_in(result, "llmContent") or event.output
        for speaker, words in turns_after(visit.agent, tool, given, "error" in event.data, said):
            spool.record(visit, key, now, speaker, words, event.id)


def _follow(event: HookEvent, visit: Visit, key: str, connected_state: str) -> bool:
    """Returns whether the event has anything to add to the transcript."""
    transcript = text_in(event.data, "transcript_path")
    if not transcript or event.is_subagents or event.host not in ("claude-code", "codex", "gemini-cli"):
        return True
    from memtool.agents.tail import Tail

    tail = Tail(visit, key, transcript, max(map(consent.last_chosen, (connected_state, visit.state))))
    if event.host == "gemini-cli" and tail.was_compressed:
        owed.owe_briefing(visit.state, key, "compact")
    # Since its last hook here, a resumed session may have been in another project.
    for who, text, own_id in tail.turns() if event.kind != "start" else ():
        spool.record(visit, key, state.now(), who, text, own_id)
    is_new = event.kind != "reply" or visit.capture != "on" or tail.is_new(event.text)
    tail.keep(begins_turn=event.kind == "prompt")
    return is_new
