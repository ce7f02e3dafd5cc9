"""`python bench/fuzz.py header|hook|amounts [SECONDS]`: a parser under atheris, which must be installed."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memtool"]):
    from memtool.agents.events import read_event
    from memtool.errors import MemtoolError, Unreadable
    from memtool.hosts.known import HOSTS
    from memtool.ledgers.items import items_of
    from memtool.markdown.splice import set_key
    from memtool.mnestome.log_uses import executors_in
    from memtool.readings.file import Reading
    from memtool.store.documents import Document
    from memtool.text.locales import Locale


def header(data: bytes) -> None:
    with suppress(Unreadable, MemtoolError):
        document = Document.parse("a.md", data)
        assert document.encoding.encode(document.text, "a.md") == data
        list(document.problems()), document.tags, document.private, document.date, document.project
        set_key(document.text, "verified", "2026-01-01", "a.md")


def hook(data: bytes) -> None:
    """Raw bytes, and the same as the fields of a whole event, which mutation alone would seldom reach."""
    text = data.decode(errors="replace")
    fields = {"session_id": "s", "prompt": text, "tool_name": "Bash", "tool_input": {"command": text}, "error": text}
    events = (json.dumps({"hook_event_name": name, **fields}).encode() for name in ("UserPromptSubmit", "PostToolUse"))
    for raw in (data, *events):
        try:
            event = read_event(HOSTS["claude-code"], raw)
        except ValueError:
            continue
        executors_in(event.text)


def amounts(data: bytes) -> None:
    with suppress(Unreadable):
        items_of(Document.parse("2026-03-14.md", data), 0, lambda: 0, Reading(""), Locale())


SEEDS = {
    header: ["---\nid: a\ntags: [a, b] # c\ndate: 2026-03-14\nprivate: no\nx: &a {y: *a}\nz: |\n  t\n---\nText #tag\n"],
    hook: [
        '{"hook_event_name": "PostToolUse", "session_id": "s", "tool_input": {"command": ["sh", "-c", "ls"]}}',
        "cd a && sudo -u b git -C c commit <<END\nx: command not found <system-reminder>y</system-reminder>",
    ],
    amounts: [
        "Yesterday I paid $1,200 and 1.200,50 € for 6 stools at CHF 14'25 each, on October 3rd; 2k was refunded.",
        "| Date | Item | Cost |\n|---|---|---|\n| 03/04/2026 | two hundred pages | 12 Euro 50 |\nTotal: 6 x 400 m",
        "Vor 3 Wochen von 18:00 bis 19:30 Uhr, 1,5 Stunden und 5 km, statt 89 € nur 59 € bezahlt.",
    ],
}

if __name__ == "__main__":
    parser = next(seeded for seeded in SEEDS if seeded.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as corpus:
        for n, seed in enumerate(SEEDS[parser]):
            Path(corpus, str(n)).write_text(seed, encoding="utf-8")
        options = [f"-max_total_time={''.join(sys.argv[2:3]) or 600}", "-timeout=10", "-max_len=2048"]
        atheris.Setup([sys.argv[0], *options, f"-artifact_prefix={tempfile.gettempdir()}/", corpus], parser)
        atheris.Fuzz()
