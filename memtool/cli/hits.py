"""The facts and hits of a recall on the terminal: each one's best passage, or all that an agent would get."""

from dataclasses import replace
from itertools import pairwise

from memtool.cli.output import say, say_indented
from memtool.errors import count
from memtool.search.quotations import Quotation, ServedFact
from memtool.search.results import DEFAULT_HITS, Excerpt, Hit, Recalled
from memtool.text.excerpts import one_line

_SEQUELS_OF_FIRST, _SEQUELS_OF_OTHERS = 4, 2
_SEQUEL_WIDTH = 200


def show_hits(answer: Recalled, limit: int | None, explain: bool, full: bool) -> None:
    best = replace(answer, hits=answer.hits[: limit or DEFAULT_HITS])
    served = [hit for hit in answer.hits if hit.served]
    shown = served if full else best.told
    if explain:
        shown = answer.hits if full else best.hits
    unseen = {(hit.path, passage.text) for hit in served for passage in hit.passages}
    for fact in answer.facts:
        _show_fact(fact, explain)
    for item in answer.team:
        say((f"{item.path}:{item.line}", "cyan"), (f"  {item.origin}", "dim"))
        say_indented(item.text)
        say()
    for n, hit in enumerate(shown, 1):
        most_sequels = _SEQUELS_OF_FIRST if n == 1 else _SEQUELS_OF_OTHERS
        passages = hit.passages if full else _in_brief(hit, most_sequels)
        unseen -= {(hit.path, passage.text) for passage in passages}
        say(f"\n{n}. " if n > 1 else f"{n}. ", (f"{hit.path}:{hit.line}", "cyan"))
        say((f"   {_origin(hit, full)}", "dim"))
        if full and hit.labels_passages:
            _show_labelled(passages)
        else:
            say_indented(hit.text)
            # The one reply to the best hit is often the answer, so it is not cut.
            width = _SEQUEL_WIDTH if n > 1 or len(passages) > 2 else 0
            _show_labelled([replace(sequel, text=one_line(sequel.text, width)) for sequel in passages[1:]])
        for word in hit.later:
            _show_under(word.role, word, "yellow")
        if explain:
            shares = ", ".join(f"{name} {share / hit.score:.0%}" for name, share in hit.signals.items())
            say((f"   score {hit.score:.2f} = {shares}; fit {hit.fit:.2f}", "dim"))
    if near := [hit for hit in best.near if hit not in shown]:
        say(("\nAlso near, but not a fit:" if shown else "Nearest, but not a fit:", "dim"))
        for hit in near:
            say((f"   {hit.path}:{hit.line}  {hit.origin}", "dim"))
    if unseen:
        # A fact ends with an empty line of its own.
        say("\n" if shown or near else "", (f"--full shows {count(len(unseen), 'more passage')}.", "dim"))


def _origin(hit: Hit, full: bool) -> str:
    if full and hit.labels_passages:
        return hit.file_origin
    return hit.origin if hit.speaker in (None, hit.by) else f"{hit.file_origin} · said by {hit.speaker}"


def _in_brief(hit: Hit, most_sequels: int) -> list[Excerpt]:
    """Its own text, and then what came of that: the first answers to it, and the last."""
    sequels = [excerpt for excerpt in hit.more if excerpt.sequel]
    if len(sequels) > most_sequels:
        sequels = [*sequels[: most_sequels - 2], *sequels[-2:]]
    return [Excerpt(hit.line, hit.text), *sequels]


def _show_fact(fact: ServedFact, explain: bool) -> None:
    answer = (f": {fact.says}" if fact.says else "", "green")
    sort = f"{fact.sort}, " if fact.sort else ""
    say((fact.matter, "bold"), answer, (f"  {sort}as read by {fact.read_by}", "dim"), (fact.doubt, "yellow"))
    say("   ", (fact.place, "cyan"), (f"  {fact.origin}", "dim"))
    say_indented(fact.with_above)
    if fact.agreed:
        say((f'   You agreed: "{fact.agreed}"', "dim"))
    for (previous, _), (role, other) in pairwise([("", fact), *fact.companions]):
        _show_under("" if role == previous else role, other, "dim" if other in fact.earlier else "yellow")
    if explain:
        say((f"   fit {fact.fit:.2f}", "dim"))
    say()


def _show_under(role: str, other: Quotation, colour: str) -> None:
    if role:
        say((f"   {role}", colour))
    say("      ", (other.place, "cyan"), (f"  {other.origin}", "dim"))
    say_indented(other.text, " " * 6)


def _show_labelled(passages: list[Excerpt]) -> None:
    for previous, passage in zip([None, *passages], passages, strict=False):
        if not (previous and passage.continues(previous)):
            say((f"   {passage.label}:", "dim"))
        say_indented(passage.text)
