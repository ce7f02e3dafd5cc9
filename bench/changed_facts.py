"""Whether recall and prune know what is true now, on the terse invented vaults `six`, `seven` and `eight`.

    python bench/changed_facts.py                                  replays the kept replies of a large model
    python bench/changed_facts.py --vault six --ask FOLDER         lets any model answer, through files in FOLDER
    python bench/changed_facts.py --vault six --drafter COMMAND    has that command read

With `--crowded`, 2,000 other matters are known. The prompt and the constants were chosen on the first two, and the
targets are judged on `eight`. `--misses` names the questions that fail.
"""

import argparse
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from common import MEMTOOL, sandbox
from crowd import add_crowd
from figures import AMOUNTS, SHARES, require
from file_drafter import calls_in
from invented_vaults import INVENTED, Built, build, size_of

from memtool import Vault

TUNED_ON, HELD_OUT = ("six", "seven"), "eight"
FIRST, AMONG, REPLACED = (
    "changed: present in the first fact",
    "changed: among the facts",
    "unchanged: shown as replaced",
)
CARDS, ANYWHERE = "update cards that are right", "changed: present anywhere in the answer"
LEAST, MOST = {FIRST: 0.9, AMONG: 0.97, CARDS: 0.9}, {REPLACED: 0.03}
MOST_TOKENS, CROWDED_WITHIN = 5, 0.05
Figures = dict[str, list[bool]]


def verdicts(built: Built, asked: dict) -> Iterator[tuple[str, bool]]:
    answer, kind = built.vault.recall(asked["question"]), asked["kind"]
    facts = [(fact.path, fact.text) for fact in answer.facts]
    earlier = [(old.path, old.text) for fact in answer.facts for old in fact.earlier]
    served = [hit for hit in answer.hits if hit.served]
    rest = [(hit.path, passage.text) for hit in answer.hits for passage in hit.passages]
    rest += [(word.path, word.text) for shown in (*answer.facts, *answer.hits) for word in shown.later]
    if kind == "changed":
        yield ANYWHERE, built.any_holds(asked["new"], *facts, *rest)
        yield FIRST, built.any_holds(asked["new"], *facts[:1])
        yield AMONG, built.any_holds(asked["new"], *facts)
        yield (
            "changed: an old value in the first fact",
            not built.any_holds(asked["new"], *facts[:1]) and built.any_holds(asked["old"], *facts[:1]),
        )
    elif kind == "unchanged":
        outdated = [(hit.path, hit.text) for hit in served if any(not word.guess for word in hit.later)]
        is_present = built.any_holds(asked["answer"], *facts)
        yield "unchanged: in the first fact", built.any_holds(asked["answer"], *facts[:1])
        yield "unchanged: among the facts", is_present
        yield REPLACED, not is_present and built.any_holds(asked["answer"], *earlier, *outdated)
    elif kind == "present":
        yield "further questions: in the first fact", built.any_holds(asked["answer"], *facts[:1])
        yield "further questions: among the facts", built.any_holds(asked["answer"], *facts)
    elif kind == "unanswerable":
        yield (
            "unanswerable, near a known subject: no fact, or only with a doubt",
            all(fact.doubt for fact in answer.facts),
        )
    elif kind == "past":
        yield "past: in the facts or what they replaced", built.any_holds(asked["answer"], *facts, *earlier)


def is_right(built: Built, card: object) -> bool:
    """Whether a card changes a line that holds an outdated value, and cites a note with a later one."""
    removed = "\n".join(line[1:] for line in card.diff.split("\n") if re.match("-(?!--)", line))
    later = (built.vault.path / card.refs[-1]).read_text("utf-8")
    changed = (asked for asked in built.questions if asked["kind"] == "changed")
    return any(
        built.any_holds(asked["old"], (card.refs[0], removed)) and built.any_holds(asked["new"], (card.refs[-1], later))
        for asked in changed
    )


def figures_of(built: Built, names_misses: bool) -> Figures:
    figures: Figures = defaultdict(list)
    for asked in built.questions:
        for what, holds in verdicts(built, asked):
            figures[what].append(holds)
            if names_misses and holds == (what in MOST or "an old value" in what):
                print(f"       {what}: {asked['question']}")
    figures[CARDS] = [is_right(built, card) for card in built.vault.findings().proposals if card.kind == "update"]
    return figures


def share_text(figures: Figures, what: str) -> str:
    return f"{what}: {sum(figures[what])} of {len(figures[what])} = {mean(figures[what] or [0]):.0%}"


def name_drafter(vault: Vault, command: str) -> None:
    subprocess.run(
        [*MEMTOOL, "--vault", vault.path, "drafter", command, "--seconds", "3600"],
        check=True,
        stdout=subprocess.DEVNULL,
    )


def read(built: Built, drafter: str) -> None:
    name_drafter(built.vault, drafter)
    done = built.vault.consolidate(everything=True).readings
    print(
        f"       kept {done.facts} facts, dropped {done.dropped}, left {done.left} sources",
        *done.missing,
        sep="\n       ",
    )


def calls_when_nothing_is_new(built: Built, scratch: Path) -> int:
    """On the same machine, and on a second one."""
    calls, second = scratch / "calls", built.vault.path.with_name(f"{built.vault.path.name}-second")
    subprocess.run(["git", "clone", "-q", built.vault.path, second], check=True)
    for vault in (built.vault, Vault(second)):
        name_drafter(vault, f"echo call >> {shlex.quote(str(calls))}")
        vault.consolidate(everything=True)
    return len(calls.read_text().split()) if calls.exists() else 0


def measure(name: str, scratch: Path, options: argparse.Namespace, is_crowded: bool) -> Figures:
    record = INVENTED / name / ("replies-crowded.jsonl" if is_crowded else "replies.jsonl")
    through_files = [sys.executable, str(Path(__file__).with_name("file_drafter.py"))]
    through_files += ["ask", options.ask, str(record)] if options.ask else ["replay", str(record)]
    how = "read now" if options.ask or options.drafter else "a replay"
    print(f"{name}{', among 2,000 other matters' if is_crowded else ''} ({how})")
    built = build(name, scratch / f"{name}-{is_crowded}")
    if is_crowded:
        add_crowd(built.vault.path)
    else:
        print(f"       with no model, {share_text(figures_of(built, False), ANYWHERE)}")
    if options.ask:
        record.unlink(missing_ok=True)
    read(built, options.drafter or shlex.join(through_files))
    figures = figures_of(built, options.misses)
    is_judged = name == HELD_OUT and not (is_crowded or options.ask or options.drafter)
    for what in sorted(figures):
        share = mean(figures[what] or [0])
        print(f"       {share_text(figures, what)}")
        if is_judged and what in LEAST | MOST:
            SHARES.add(f"facts, {what}", share, least=LEAST.get(what), most=MOST.get(what))
    if not options.drafter:
        cost = sum(call["sent"] + len(call["reply"]) for call in calls_in(record)) / size_of(name)
        said = f"{cost:.1f} tokens in and out for each of the notes, in {len(calls_in(record))} calls when it was read"
        print(f"       {said}")
        if is_judged:
            AMOUNTS.add("tokens to read a token of notes", cost, most=MOST_TOKENS)
        calls = calls_when_nothing_is_new(built, scratch)
        require(f"{calls} calls on the unchanged vault and on a second machine", not calls)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--vault", choices=[*TUNED_ON, HELD_OUT])
    parser.add_argument("--ask", metavar="FOLDER")
    parser.add_argument("--drafter", metavar="COMMAND")
    parser.add_argument("--crowded", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with sandbox(needs_data=False) as (_, scratch):
        if options.vault:
            measure(options.vault, scratch, options, options.crowded)
            return
        for name in TUNED_ON:
            measure(name, scratch, options, False)
        alone, crowded = (measure(HELD_OUT, scratch, options, is_crowded) for is_crowded in (False, True))
        for what in (FIRST, AMONG):
            loss = mean(alone[what]) - mean(crowded[what])
            SHARES.add(f"lost among 2,000 other matters, {what}", max(loss, 0), most=CROWDED_WITHIN)


if __name__ == "__main__":
    main()
