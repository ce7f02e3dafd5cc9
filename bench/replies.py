"""What recall's reply holds on LoCoMo, and how long it is there and where one short note answers.

    python bench/replies.py DATA [peers]

With `peers`, basic-memory and mempalace are installed and given the same budget on the held-out conversations.
"""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

import datasets
import invented_vaults
import reply_texts
from common import sandbox
from datasets import Conversation
from figures import AMOUNTS, SHARES
from reply_texts import Replier
from tools import TOOLS

from memtool.text.encoding import tokens_in

WORKED_WITH = 3
"""The constants were chosen on this many conversations, and the others were held out."""


def judged(talk: Conversation, ask: Replier) -> list[tuple[bool, int, bool]]:
    """For each question: whether its evidence turns are all in the reply, its tokens, and whether it is a refusal."""
    rows = []
    for question, evidence in talk.questions:
        reply, turns = ask(question), [talk.turns[turn] for turn in evidence if turn in talk.turns]
        is_whole = bool(turns) and reply_texts.holds(reply, turns)
        rows.append((is_whole, tokens_in(reply), reply.startswith("I don't have that")))
    return rows


def locomo(data: Path, scratch: Path, peers: tuple) -> None:
    rows = defaultdict(list)
    for n, talk in enumerate(datasets.conversations(data)):
        corpus, folder = datasets.sessions(talk), scratch / talk.name
        corpus.build(folder / "vault").close()
        ours = judged(talk, reply_texts.memtool(folder / "vault"))
        if n < WORKED_WITH:
            rows["memtool, worked with"] += ours
            continue
        rows["memtool"] += ours
        rows["plain FTS5"] += judged(talk, reply_texts.fts5(corpus))
        for kind in peers:
            with reply_texts.peer(kind, corpus, folder) as ask:
                rows[kind.name] += judged(talk, ask)
    for name, judgements in rows.items():
        whole, tokens, refused = map(mean, zip(*judgements, strict=True))
        print(f"{name:22}{len(judgements)} questions: whole {whole:.3f}, {tokens:,.0f} tokens, refused {refused:.3f}")
    whole, tokens, _ = map(mean, zip(*rows["memtool"], strict=True))
    SHARES.add("LoCoMo: all evidence is in the reply", whole, least=0.85)
    AMOUNTS.add("LoCoMo: a reply's tokens", tokens, most=2500)


def short_notes(data: Path, scratch: Path) -> None:
    """Questions that one of LoCoMo's observations answers, and those on an unchanged fact of the invented vaults."""
    sizes = defaultdict(list)
    for talk in list(datasets.conversations(data))[WORKED_WITH:]:
        corpus, folder = datasets.observations(talk), scratch / f"observed-{talk.name}"
        corpus.build(folder).close()
        ask = reply_texts.memtool(folder)
        sizes["observations"] += [tokens_in(ask(question)) for question, gold in corpus.questions if len(gold) == 1]
    for name in ("one", "two", "three", "four", "five"):
        built = invented_vaults.build(name, scratch / name)
        ask = reply_texts.memtool(scratch / name)
        asked = (question["question"] for question in built.questions if question["kind"] == "unchanged")
        sizes["invented vaults"] += [tokens_in(ask(question)) for question in asked]
    for name, tokens in sizes.items():
        AMOUNTS.add(f"tokens where one short note answers: {name}", mean(tokens), most=400)


if __name__ == "__main__":
    chosen = TOOLS[1:] if "peers" in sys.argv[2:] else ()
    for tool in chosen:
        tool.install()
    with sandbox() as (data, scratch):
        locomo(data, scratch, chosen)
        short_notes(data, scratch)
