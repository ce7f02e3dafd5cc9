"""Real sessions, replayed in the order of time: the offers that they would have got, and how well `suggest` does.

python bench/real_sessions.py DATA [first|second] [FOLDER]

All are replayed. The figures are those of the half that is named, by default the second; the first was worked with.
FOLDER gets the cards for lessons and every offer, for a reader to judge. If it holds keep.txt, with a quotation on each
line, the replay keeps only those lessons, as a person would. Otherwise it keeps all.
"""

import json
import sys
import tarfile
from collections import Counter
from pathlib import Path
from statistics import mean

from common import sandbox, target

from memtool import Reader, Vault
from memtool.agents.calls import call_in
from memtool.briefing import offers
from memtool.briefing.after_calls import Called, Unsaid
from memtool.exchange.destinations import main_checkout
from memtool.exchange.transcripts import sessions_in
from memtool.hosts.calls import error_in
from memtool.hosts.claude_code import ClaudeCode
from memtool.hosts.error_lines import fingerprint_of_error
from memtool.hosts.values import joined_text
from memtool.mnestome import log_uses
from memtool.sessions import given, spool
from memtool.sessions.consent import Visit
from memtool.sessions.place import Place
from memtool.sessions.spooled import open_index
from memtool.store.logs import Turn
from memtool.text.excerpts import one_line

PRUNE_EVERY, SUGGESTED = 10, 5


def records_of(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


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
    def __init__(self, folder: Path) -> None:
        self.vault, self.index = Vault(Vault.init(folder).path), open_index(folder)
        self.counts, self.offers, self.seen, self.used = Counter(), [], set(), Counter()
        self.rows: list[tuple[float, ...]] = []

    def session(self, file: Path, is_counted: bool) -> None:
        records = records_of(file)
        *_, session = sessions_in(ClaudeCode(), records, file.stem)
        # A resumed session repeats the turns of the one before.
        turns = [each for each in session.turns if each.event not in self.seen]
        self.seen.update(each.event for each in turns)
        root = main_checkout(session.folder) or session.folder
        self.reader, self.key = Reader("claude-code", Path(root).name), spool.key_of(file.stem)
        calls = calls_in(records)
        for turn in turns if is_counted else ():
            if turn.who == "person" and not turn.is_aside:
                asked = offers.Asked(turn.text, True, None)
                self.note("prompt", turn.text, *offers.offer(self.index, self.reader, self.key, asked, set()))
            elif turn.who == "tool":
                self.call(turn.text, calls[turn.event], session.folder)
        self.requests(turns, is_counted)
        self.vault.import_from(file)
        self.vault.index()

    def call(self, line: str, data: dict, root: str) -> None:
        output = data.get("error", "")
        error = error_in(output) if data["tool_name"] == "Bash" and ClaudeCode().refusal_in(output) is None else ""
        call = call_in(data, root)
        called = Called(root, [] if output else [*call.reads, *call.edits], fingerprint_of_error(error), error)
        self.counts["failed commands"] += bool(error)
        found = Unsaid(self.index.catalog(), self.reader, self.key, []).offer(called)
        self.note("call", f"{line}\n{output[:1500]}".strip(), *found)

    def note(self, occasion: str, what: str, text: str, items: list) -> None:
        self.counts[occasion] += 1
        if text:
            store = self.index.store
            visit = Visit(str(store.root), str(store.state), "claude-code", "all", Place(), "paused")
            given.note(visit, self.key, store.clock(), items, "")
            self.counts[f"{occasion} with an offer"] += 1
            self.offers.append(
                f"## Offer {len(self.offers) + 1}, after a {occasion}\n\n{what[:1800]}\n\n### Told\n\n{text}"
            )

    def requests(self, said: list, is_counted: bool) -> None:
        """Both sides know the earlier sessions, and nothing of this one."""
        turns = [Turn(n, each.who, each.time, each.text, "") for n, each in enumerate(said)]
        turns.append(Turn(len(turns), "end", None, "", ""))
        wanted: dict[str, set[str]] = {}
        uses = [each for each in log_uses.uses_in(turns, 0, "", "claude-code", "") if "tools" in each]
        for use in uses:
            wanted.setdefault(use["context"], set()).update(use["tools"])
        common = [name for name, _ in self.used.most_common(SUGGESTED)]
        for request, tools in wanted.items() if is_counted and common else ():
            suggested = [each.name for each in self.vault.suggest(request, limit=SUGGESTED).executors]
            rare = tools - set(common)
            shares = (len(tools & set(names)) / len(tools) for names in (suggested, common))
            firsts = (bool(tools & set(names[:1])) for names in (suggested, common))
            self.rows.append((*shares, *firsts, len(rare & set(suggested)), len(rare)))
        self.used.update(name for tools in wanted.values() for name in tools)

    def keep_lessons(self, wanted: list[str] | None) -> None:
        """Without memories, no file could bring an offer."""
        for card in self.vault.findings().proposals:
            if card.kind == "lesson" and (wanted is None or one_line(card.quote) in wanted):
                self.vault.accept(card.id)


def first_cards(folder: Path, files: list[Path]) -> list[str]:
    vault = Vault(Vault.init(folder).path)
    for file in files:
        vault.import_from(file)
    cards = [each for each in vault.findings().proposals if each.kind == "lesson"]
    print(f"{len(cards)} cards for lessons from {len(files)} sessions")
    return [f'## Card {n}\n\n{each.why}\n"{each.quote}"\n{each.effect}' for n, each in enumerate(cards, 1)]


def main() -> None:
    out = Path(sys.argv[3]).resolve() if len(sys.argv) > 3 else None
    wanted = (out / "keep.txt").read_text("utf-8").splitlines() if out and (out / "keep.txt").exists() else None
    with sandbox() as (data, scratch):
        with tarfile.open(data / "transcripts/claude-code.tar.xz") as archive:
            archive.extractall(scratch / "transcripts", filter="data")
        files = list(scratch.glob("transcripts/**/*.jsonl"))
        files.sort(key=lambda file: next(each["timestamp"] for each in records_of(file) if "timestamp" in each))
        middle, is_first = len(files) // 2, sys.argv[2:3] == ["first"]
        counted = files[:middle] if is_first else files[middle:]
        cards, replay = first_cards(scratch / "cards", counted), Replay(scratch / "replayed")
        for n, file in enumerate(counted if is_first else files, 1):
            replay.session(file, file in counted)
            if n % PRUNE_EVERY == 0:
                replay.keep_lessons(wanted)
        print(dict(replay.counts))
        share = replay.counts["call with an offer"] / replay.counts["call"]
        target(f"tool calls that get an offer: {share:.2%} <= 3%", share <= 0.03)
        ours, theirs, our_first, their_first, found, rare = zip(*replay.rows, strict=True)
        print(f"{len(ours)} requests. Of their tools, in the first {SUGGESTED}: suggest {mean(ours):.3f}")
        print(f"  the most used tools {mean(theirs):.3f}")
        print(f"  the first is used: suggest {mean(our_first):.3f}, the most used {mean(their_first):.3f}")
        print(f"  of the tools beyond the {SUGGESTED} most used, suggest names {sum(found) / sum(rare):.3f}")
        print("Traces:", "; ".join(each.name for each in replay.vault.traces(all_time=True).traces))
        for name, texts in ({"cards": cards, "offers": replay.offers} if out else {}).items():
            out.mkdir(parents=True, exist_ok=True)
            (out / f"{name}.md").write_text("\n\n".join(texts), encoding="utf-8")


if __name__ == "__main__":
    main()
