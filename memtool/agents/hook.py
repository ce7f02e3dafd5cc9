"""`memtool hook HOST`. Whatever happens, it exits 0 in time and leaves the reason for `status`.

It bypasses the command-line library, whose usage errors exit 2: a host would discard the prompt.
"""

import os
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from memtool.agents.events import ALIASES, CAPS, EVENTS, HookEvent, output, read_event
from memtool.agents.failures import note_failure
from memtool.machine import locate, state
from memtool.sessions import consent, spool
from memtool.sessions.consent import Visit
from memtool.text import quote
from memtool.watch import client

_SECONDS = 0.8
"""With Python's own start, a hook ends within a second."""
_LAST_RESORT_SECONDS = 4
"""How long what must not be lost can take: recording a turn, and the charter."""
_MAX_INPUT = 256 * 1024 * 1024


class _Hook:
    def __init__(self, host: str, vault: str | None) -> None:
        self.host = ALIASES.get(host, host)
        self.named_vault = vault
        self.started = time.time()
        self.until = self.started + _SECONDS
        self.state: str | None = None
        self.name = self.context = self.warning = ""
        self.must_go_on = self.is_start = self.is_of_note = False
        self._ending = threading.Lock()

    def run(self) -> NoReturn:
        try:
            self.until = self.started + float(os.environ.get("MEMTOOL_HOOK_SECONDS", _SECONDS))
            threading.Thread(target=self._keep_time, daemon=True).start()
            self._handle()
        except consent.Denied:
            pass
        except BaseException as error:
            self._end(str(error) if isinstance(error, OSError | ValueError) or hasattr(error, "hint") else repr(error))
        self._end("")

    def _keep_time(self) -> None:
        while time.time() < self.until or (self.must_go_on and time.time() < self.started + _LAST_RESORT_SECONDS):
            time.sleep(max(self.until - time.time(), 0.01))
        self._end(f"{self.name or 'reading the input'} ran out of time, so its answer was cut short")

    def _end(self, failure: str) -> NoReturn:
        self._ending.acquire()
        try:
            if failure and self.is_start and not self.context:
                self.context = f"This session has no memory and no charter, because memtool failed: {failure[:300]}"
                self.warning = "no briefing; `memtool status` says why"
            if failure:
                self._note(failure)
        finally:
            with suppress(Exception):
                context = quote.wrapped(self.context) if self.context else ""
                sys.stdout.write(output(self.host, self.name, context, self.warning))
                sys.stdout.flush()
            # Not `sys.exit`: the other thread may be stuck, and unloading numpy takes time.
            os._exit(0)

    def _note(self, failure: str) -> None:
        note_failure(self.state, self.host, failure)

    def _handle(self) -> None:
        vault = locate.find_vault(self.named_vault)
        self.state = state.state_folder(vault) if vault else None
        # The host's write would fail if its input were left unread.
        raw = sys.stdin.buffer.read(_MAX_INPUT)
        self.must_go_on = True
        if os.environ.get("MEMTOOL_DRAFTING"):
            raise consent.Denied
        if not EVENTS.get(self.host):
            raise ValueError(f"{self.host!r} is not a host with hooks")
        event = read_event(self.host, raw)
        is_borrowed, self.host, self.name = event.host != self.host, event.host, event.name
        self.is_start = event.kind == "start"
        if not vault or not self.state:
            raise ValueError(f"there is no vault at {vault}" if vault else "no vault was found")
        # A connected Cursor has hooks of its own, and one that is not connected has no leave to read.
        if is_borrowed and consent.choices(self.state)["agents"]:
            raise consent.Denied
        now = state.now()
        with suppress(OSError):
            state.write_json(f"{self.state}/fired/{event.host}.{event.kind}", {"time": now.isoformat()}, durable=False)
        visit, *others = (consent.visit(vault, event.host, folder, _SECONDS / 2) for folder in event.folders)
        # A window with several folders is recorded only if all of them would be, and in the same vault.
        if any((other.vault, other.capture) != (visit.vault, "on") for other in others):
            visit = visit._replace(capture="paused")
        # A session that is resumed in another project goes on in a log of that project.
        key = spool.session_key(event.session, visit.place)
        try:
            self._record(event, visit, key)
        except OSError as error:
            # A full disk must not also cost the session its briefing.
            self._note(f"the event could not be recorded: {error}")
        self._answer(event, visit, key)

    def _record(self, event: HookEvent, visit: Visit, key: str) -> None:
        now = state.now()
        who = {"prompt": "person", "reply": visit.agent, "tool": "tool", "end": "end"}.get(event.kind)
        if event.kind == "start":
            spool.begin(visit, key, now, anew=True)
        elif event.kind == "compact":
            state.write_json(_compacted(visit, key), {})
        elif who and event.text:
            spool.record(visit, key, now, who, event.text, event.id)

    def _answer(self, event: HookEvent, visit: Visit, key: str) -> None:
        request: dict[str, Any] = {"visit": visit, "key": key, "until": self.until}
        # Not every host starts again after compacting; those get the briefing with the next prompt.
        if event.kind == "start" or (event.kind == "prompt" and os.path.exists(_compacted(visit, key))):
            why = event.text if event.kind == "start" else "compact"
            prompt = event.text[:8192] if event.kind == "prompt" else ""
            self._ask(visit, request | {"do": "wake", "why": why, "cap": CAPS.get(event.host), "prompt": prompt})
            with suppress(OSError):
                os.unlink(_compacted(visit, key))
        elif event.kind == "prompt" and event.text:
            self.must_go_on = False
            self._ask(visit, request | {"do": "offer", "prompt": event.text[:8192]})
        self.must_go_on = False
        if event.kind in ("prompt", "tool") and os.path.exists(word := spool.word_file(visit.state, key)):
            self.context = "\n\n".join(filter(None, [state.read_disposable(word).get("text"), self.context]))
            with suppress(OSError):
                os.unlink(word)
        if event.kind in ("start", "reply", "end") or self.is_of_note:
            self._flush(event, visit, key if self.is_of_note else "")

    def _ask(self, visit: Visit, request: dict[str, Any]) -> None:
        reply = None
        if client.is_allowed():
            # A briefing leaves itself time to be made here, should the watcher be busy.
            reply = client.ask(
                visit.state, request, (self.until - time.time()) * (0.5 if request["do"] == "wake" else 1)
            )
        if reply is None:
            _start_watcher(visit)
            reply = self._answer_here(visit, request)
        if "error" in reply:
            raise ValueError(reply["error"])
        self.context, self.warning = reply["text"], reply.get("warning", "")
        self.is_of_note = reply.get("is_of_note", False)
        if self.warning:
            self._note(self.warning)

    def _answer_here(self, visit: Visit, request: dict[str, Any]) -> dict[str, Any]:
        from pathlib import Path

        from memtool.sessions.spooled import open_index
        from memtool.watch.answers import answer, last_resort

        index = open_index(Path(visit.vault))
        if request["do"] == "wake":
            self.context = last_resort(index, request)
            self.must_go_on = False
        return answer(index, request, with_model=False)

    def _flush(self, event: HookEvent, visit: Visit, key: str) -> None:
        """With a `key`, that session is flushed now, so that the register has what was just said."""
        now, waiting = state.now(), spool.waiting(visit.state)
        if not key and not any(spool.is_due(visit.state, own, places, now) for own, places in waiting.items()):
            return
        if client.is_allowed() and client.ask(visit.state, {"do": "flush", "key": key}, 0.2):
            return
        # In a process of its own, which a slow git or an impatient host cannot interrupt.
        flushing = client.detached(visit.vault, "-m", "memtool.agents.flush", visit.vault, key)
        while (key or event.kind == "end") and flushing.poll() is None and time.time() < self.until - 0.05:
            time.sleep(0.01)


def _compacted(visit: Visit, key: str) -> str:
    return os.path.join(visit.state, "sessions", f"{key}.compacted")


def _start_watcher(visit: Visit) -> None:
    # Windows has no socket on which a watcher could help a hook.
    if client.is_allowed() and client.socket_path(visit.state) and consent.choices(visit.state)["start_watcher"]:
        client.detached(visit.vault, "-m", "memtool", "--vault", visit.vault, "watch")


def run(host: str, vault: str | None) -> NoReturn:
    _Hook(host, vault).run()
