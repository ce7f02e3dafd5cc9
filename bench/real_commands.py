"""`suggest` on real sessions, replayed in the order of time, beside naming the most used commands.

python bench/real_commands.py DATA [first|second]

The figures are those of the half that is named, by default the second; the first was worked with. Only shell commands
count, without those that every project has. `suggest` is asked as an agent in a logged session asks it, when it knows
what that session has run so far, and as a stranger to the session. Each time the most used are counted from as much.
"""

import sys
from collections import Counter, defaultdict
from itertools import groupby
from statistics import mean

from common import sandbox
from figures import AMOUNTS
from real_sessions import records_of, transcripts_in_order

from memtool import Reader, Vault
from memtool.briefing.wake import Waking, wake
from memtool.exchange.transcripts import sessions_in
from memtool.features import inbox_of
from memtool.hosts.claude_code import ClaudeCode
from memtool.mnestome.command_lines import Run, runs_in
from memtool.mnestome.suggest import suggest
from memtool.mnestome.upkeep import tend_unasked
from memtool.mnestome.uses import context_text
from memtool.sessions.spooled import open_index
from memtool.store.logs import Turn

READER = Reader("claude-code", "cli")
LEAST = {"next command among three": 1.7, "a request's commands among five": 1.2}
NEXT, REQUEST = LEAST


class Replay:
    def __init__(self, vault: Vault) -> None:
        self.vault, self.index = vault, open_index(vault.path)
        self.seen, self.used, self.used_before = set(), Counter(), Counter()
        self.hits: dict[tuple[str, str], list[list[float]]] = defaultdict(list)

    def session(self, file, is_counted: bool) -> None:
        *_, session = sessions_in(ClaudeCode(), records_of(file), file.stem)
        # A resumed session repeats the turns of the one before.
        said = [turn for turn in session.turns if turn.event not in self.seen and not turn.is_taken_back]
        self.seen.update(turn.event for turn in said)
        turns = [Turn(n, turn.who, turn.time, turn.text, "") for n, turn in enumerate(said)]
        runs = [run for run in runs_in(turns, "running", READER.project) if run.words]
        for prompt, places in groupby(range(len(runs)), lambda n: runs[n].prompt):
            places = list(places)
            if is_counted and self.used_before:
                self.request(context_text(turns[prompt].text), runs, places)
            self.used.update({runs[n].name for n in places})
        self.vault.import_from(file)
        self.used_before = self.used.copy()
        # As after a session.
        tend_unasked(inbox_of(self.index))

    def request(self, prompt: str, runs: list[Run], places: list[int]) -> None:
        self.ask(REQUEST, prompt, None, 5, runs[: places[0]], {runs[n].name for n in places})
        for n in places[1:]:
            if runs[n].name != runs[n - 1].name:
                self.ask(NEXT, prompt, runs[n - 1].name, 3, runs[:n], {runs[n].name})

    def ask(self, what: str, prompt: str, after: str | None, limit: int, so_far: list[Run], wanted: set[str]) -> None:
        for way, running, used in (("in the session", so_far, self.used), ("from outside", [], self.used_before)):
            suggested = suggest(self.index, READER, prompt, after, limit, running=running).executors
            common = [name for name, _ in used.most_common(limit + 1)]
            answers = [own.name for own in suggested], common, [name for name in common if name != after]
            self.hits[what, way].append([len(wanted.intersection(names[:limit])) / len(wanted) for names in answers])

    def report(self) -> None:
        for (what, way), rows in sorted(self.hits.items()):
            (ours, common, others), least = map(mean, zip(*rows, strict=True)), LEAST[what]
            said = f"{what}, {way}, {len(rows)} times: {ours:.3f} against {common:.3f}, {ours / common:.2f}x"
            print(f"       {said}")
            AMOUNTS.add(f"{what}, {way}, x the most used", ours / common, least=least)
            if others != common:
                print(f"       {ours / others:.2f}x the most used without the last command")
        print("The last briefing's routines:", *wake(self.index, READER, Waking("main")).routines, sep="\n")
        done = self.vault.synt()
        print("The synt:", *(card.why for card in done.proposals), *done.missing, sep="\n")


if __name__ == "__main__":
    half = "".join(sys.argv[2:3]) or "second"
    with sandbox() as (data, scratch):
        files = transcripts_in_order(data, scratch)
        middle, replay = len(files) // 2, Replay(Vault(Vault.init(scratch / "replayed").path))
        for n, file in enumerate(files[:middle] if half == "first" else files):
            replay.session(file, half == "first" or n >= middle)
        replay.report()
