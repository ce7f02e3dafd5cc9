"""Real sessions, read and replayed in the order of time: what later ones are told.

python bench/real_sessions.py DATA FOLDER [first|second]

The figures are those of the half that is named, by default the second; the first was worked with. A model's replies are
replayed from FOLDER/replies.jsonl. Without that file, a model answers live in FOLDER/ask (see file_drafter.py).
FOLDER/HALF.json may hold questions that were written apart:

    {"decisions": [{"question": "", "task": "", "outcome": ""}], "unrelated": [""]}

What needs a judge is written to FOLDER/HALF/: the last briefing, the offers, and what questions and tasks are served.
"""

import json
import shlex
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from common import sandbox
from shapes import unpacked_transcripts

from memtool import Reader, Vault
from memtool.agents.calls import call_in
from memtool.briefing import offers
from memtool.briefing.after_calls import Called, Unsaid
from memtool.briefing.wake import Waking, wake
from memtool.exchange.destinations import main_checkout
from memtool.exchange.transcripts import sessions_in
from memtool.hosts.calls import error_in
from memtool.hosts.claude_code import ClaudeCode
from memtool.hosts.error_lines import fingerprint_of_error
from memtool.hosts.values import joined_text
from memtool.readings.consent import set_drafter
from memtool.readings.usage import usage_of
from memtool.search.reply import text_of
from memtool.search.results import DEFAULT_BUDGET
from memtool.sessions import injected, spool
from memtool.sessions.consent import Visit
from memtool.sessions.place import Place
from memtool.sessions.spooled import open_index

HERE = Path(__file__).resolve().parent


def records_of(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def transcripts_in_order(data: Path, scratch: Path) -> list[Path]:
    files = unpacked_transcripts(data, scratch).rglob("*.jsonl")
    return sorted(
        files, key=lambda file: next(record["timestamp"] for record in records_of(file) if "timestamp" in record)
    )


def calls_in(records: list[dict]) -> dict[str, dict]:
    """By id, each as a hook would be given it."""
    found = {}
    for record in records:
        content = record.get("message", {}).get("content")
        for block in content if isinstance(content, list) else ():
            if block["type"] == "tool_use":
                found[block["id"]] = {"tool_name": block["name"], "tool_input": block["input"], "cwd": record["cwd"]}
            elif block.get("is_error") and block["tool_use_id"] in found:
                found[block["tool_use_id"]]["error"] = joined_text(block["content"])
    return found


class Replay:
    def __init__(self, folder: Path, replies: Path) -> None:
        self.vault, self.index = Vault(Vault.init(folder).path), open_index(folder)
        how = ["replay", replies] if replies.exists() else ["ask", replies.with_name("ask"), replies]
        set_drafter(self.index.store, shlex.join(map(str, [sys.executable, HERE / "file_drafter.py", *how])), None)
        self.counts, self.offers, self.seen = Counter(), [], set()
        self.prompt, self.costs = "", []

    def session(self, file: Path, is_counted: bool) -> None:
        records = records_of(file)
        *_, session = sessions_in(ClaudeCode(), records, file.stem)
        # A resumed session repeats the turns of the one before.
        turns = [turn for turn in session.turns if turn.event not in self.seen]
        self.seen.update(turn.event for turn in turns)
        root = main_checkout(session.folder) or session.folder
        self.reader, self.key = Reader("claude-code", Path(root).name), spool.key_of(file.stem)
        calls = calls_in(records)
        for turn in turns if is_counted else ():
            if turn.who == "person" and not turn.is_aside:
                self.prompt = turn.text
                asked = offers.Asked(turn.text, True, None)
                self.note("prompt", turn.text, *offers.offer(self.index, self.reader, self.key, asked, set()))
            elif turn.who == "tool":
                self.call(turn.text, calls[turn.event], session.folder)
        self.vault.import_from(file)
        before = usage_of(self.index.store).asked
        self.vault.consolidate(everything=True)
        self.costs += [usage_of(self.index.store).asked - before] if is_counted else []
        self.vault.index()

    def call(self, line: str, data: dict, root: str) -> None:
        output = data.get("error", "")
        error = error_in(output) if data["tool_name"] == "Bash" and ClaudeCode().refusal_in(output) is None else ""
        call = call_in(data, root)
        called = Called(root, [] if output else [*call.reads, *call.edits], fingerprint_of_error(error), error)
        self.counts["failed commands"] += bool(error)
        found = Unsaid(self.index, self.index.catalog(), self.reader, self.key, [], set()).offer(called)
        self.note("call", f"{line}\n{output[:1000]}\n(The last prompt: {self.prompt[:600]})", *found)

    def note(self, occasion: str, what: str, text: str, items: list) -> None:
        self.counts[occasion] += 1
        if text:
            store = self.index.store
            visit = Visit(str(store.root), str(store.state), "claude-code", "all", Place(), "paused")
            injected.note(visit, self.key, store.clock(), items, "")
            self.counts[f"{occasion} with an offer"] += 1
            self.offers.append(
                f"## Offer {len(self.offers) + 1}, after a {occasion}\n\n{what[:1800]}\n\n### Told\n\n{text}"
            )

    def unasked(self, prompt: str) -> str:
        """What a new session's first prompt is offered."""
        return offers.offer(self.index, self.reader, spool.key_of(prompt), offers.Asked(prompt, True, None), set())[0]

    def asked_apart(self, written: dict) -> dict[str, list[str]]:
        """The texts to judge. Unrelated prompts need no judge."""
        everyday = [line.replace("\\n", "\n") for line in (HERE / "prompts.txt").read_text("utf-8").splitlines()[1:]]
        for name, prompts in {"unrelated": written["unrelated"], "everyday": everyday}.items():
            number = sum(bool(self.unasked(prompt)) for prompt in prompts)
            print(f"{name} prompts with an offer: {number} of {len(prompts)}")
        agent = Vault(self.vault.path, reader=self.reader)
        ways = {
            "question": lambda question: text_of(agent.recall(question), DEFAULT_BUDGET),
            "task": self.unasked,
        }
        return {
            f"{way}s": [
                f"## {n}. {one[way]}\n\nOutcome: {one['outcome']}\n\n### Served\n\n{serve(one[way]) or 'Nothing.'}"
                for n, one in enumerate(written["decisions"], 1)
            ]
            for way, serve in ways.items()
        }

    def report(self) -> None:
        print(dict(self.counts))
        print(f"tokens to read the median session: {median(self.costs):.0f}")
        print(f"tool calls that get an offer: {self.counts['call with an offer'] / self.counts['call']:.2%}")


def main() -> None:
    folder, half = Path(sys.argv[2]).resolve(), "".join(sys.argv[3:4]) or "second"
    with sandbox() as (data, scratch):
        files = transcripts_in_order(data, scratch)
        middle = len(files) // 2
        counted = files[:middle] if half == "first" else files[middle:]
        replay = Replay(scratch / "replayed", folder / "replies.jsonl")
        for file in counted if half == "first" else files:
            replay.session(file, file in counted)
        replay.report()
        texts = {"offers": replay.offers, "briefing": [wake(replay.index, replay.reader, Waking("main")).text]}
        if (written := folder / f"{half}.json").exists():
            texts |= replay.asked_apart(json.loads(written.read_text("utf-8")))
        (folder / half).mkdir(exist_ok=True)
        for name, own in texts.items():
            (folder / half / f"{name}.md").write_text("\n\n".join(own), encoding="utf-8")


if __name__ == "__main__":
    main()
