"""Finding memories that say the same, in groups, and short ones that differ in one value, in pairs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice, product
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError, count
from memtool.inbox.findings import Finding, fingerprint_of
from memtool.inbox.survey import Survey
from memtool.prune.supersede import foreign_keys
from memtool.readings.matters import Matters
from memtool.readings.shelf import shelf_of
from memtool.search.compare import Verdict, Wording, judge
from memtool.search.entry import Entry
from memtool.search.provenance import is_persons
from memtool.search.terms import stems_in
from memtool.store.documents import Document
from memtool.store.reader import Reader

if TYPE_CHECKING:
    from memtool.search.model import Floats

_CHARACTERS_COMPARED = 4000
_LARGEST_GROUP = 12
_SHORT = 150
"""In tokens. A longer memory says more than one other value can replace."""
_SERIES = 3
"""A memory that clashes with this many others is one line of a diary or a price list."""
_NEARLY_ALL = 0.85
_COVERED_WORDING, _COVERED_MEANING = 0.5, 0.7
_PAIRS_AT_ONCE = 48
_LARGE_VAULT, _MOST_NEW_VECTORS = 1000, 48
_NO_TEXT = re.compile(r"(?m)^#{2,6} .*|!\[\[.*?\]\]|\{\{.*?\}\}|<%.*?%>")


class _Pairing:
    """Compares the memories, and gathers the groups that agree and the pairs that clash.

    Memories with the very same text and audience are one list in `copies`, and are compared once. The methods
    name such a list by its number there.
    """

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        alike: dict[tuple[int, object], list[Entry]] = defaultdict(list)
        for entry in survey.memories:
            alike[entry.text_key, entry.scope(survey.catalog.settings).audience].append(entry)
        self.copies = list(alike.values())
        self.audiences = [audience for _, audience in alike]
        self.group_of = {number: [number] for number in range(len(self.copies))}
        self.clashing: dict[tuple[int, int], Verdict] = {}
        self.closeness: dict[int, float] = {}
        self._vector_of: dict[str, Floats] = {}
        self.shelf = shelf_of(survey.index)
        self.document = cache(self._document)
        self.wording = cache(self._wording)
        self.verdict = cache(self._verdict)

    def _document(self, number: int) -> Document:
        """A memory's file. One that has gone meanwhile is empty, and so like no other."""
        entry = self.copies[number][0]
        try:
            return self.survey.read(entry)
        except MemtoolError:
            return Document.parse(entry.path, b"")

    def _wording(self, number: int) -> Wording:
        text = _NO_TEXT.sub(" ", self.document(number).body[:_CHARACTERS_COMPARED]).strip()
        return Wording(text, self.survey.catalog.settings.locale.decimal_mark)

    def _embed(self, texts: list[str]) -> None:
        """Have a vector ready for each text. Each is in many pairs, and is looked up only once."""
        assert self.survey.vectors
        if new := [text for text in dict.fromkeys(texts) if text not in self._vector_of]:
            self._vector_of.update(zip(new, self.survey.vectors.of_texts(new), strict=True))

    def _likeness(self, one: str, other: str) -> float:
        self._embed([one, other])
        return float(self._vector_of[one] @ self._vector_of[other])

    @cached_property
    def _meanings(self) -> "Floats | None":
        """Each memory's vector, from the index. `None` without a model."""
        from memtool.prune.candidates import meanings_of

        survey, entries = self.survey, [copies[0] for copies in self.copies]
        return meanings_of(survey.search, survey.vectors, entries) if survey.vectors else None

    def _is_long(self, number: int) -> bool:
        return self.copies[number][0].tokens > _SHORT

    def _needs_own_vectors(self, one: int, other: int) -> bool:
        """Whether their texts must be embedded. The index's vectors hold names and tags, too much of a short text."""
        return self._meanings is not None and not self._is_long(one) and not self._is_long(other)

    def _judged(self, one: int, other: int, cosine: float | None) -> Verdict | None:
        likeness, only_same = None if cosine is None else self._likeness, not self._are_open_to_question(one, other)
        return judge(self.wording(one), self.wording(other), cosine, likeness, only_same)

    def _verdict(self, one: int, other: int) -> Verdict | None:
        if self._needs_own_vectors(one, other):
            return self._judged(one, other, self._likeness(self.wording(one).text, self.wording(other).text))
        meanings = self._meanings
        return self._judged(one, other, None if meanings is None else float(meanings[one] @ meanings[other]))

    def _have_few_parts(self, one: int, other: int) -> bool:
        """Whether both are so short that they can say the same without breaking into the same sentences."""
        return len(self.wording(one).parts) <= 2 and len(self.wording(other).parts) <= 2

    def _lacking(self, one: int, other: int) -> list[Wording] | None:
        """The other's statements whose wording is nowhere here. `None` if other words could not make up for that."""
        mine, theirs = self.wording(one), self.wording(other)
        if len(mine.parts) == len(theirs.parts) == 1:
            return []
        if len(self.document(other).body) > _CHARACTERS_COMPARED:
            return None
        # Other words for some of it are likely. Other words for half of it make another note.
        too_many = max(2, (len(theirs.parts) + 1) // 2)
        lacking = list(islice(mine.parts_lacking(theirs, _COVERED_WORDING), too_many))
        return lacking if len(lacking) < too_many else None

    def _covers(self, one: int, other: int) -> bool:
        """Whether nearly every statement of the other has one here on its matter."""
        if (lacking := self._lacking(one, other)) is None:
            return False
        spare = int((1 - _NEARLY_ALL) * len(self.wording(other).parts))
        if len(lacking) <= spare or not self.survey.vectors:
            return len(lacking) <= spare
        mine = [part.text for part in self.wording(one).parts]
        self._embed([*mine, *(part.text for part in lacking[: spare + 1])])
        unmet = (part for part in lacking if max(self._likeness(part.text, my) for my in mine) < _COVERED_MEANING)
        return not any(islice(unmet, spare, None))

    def _may_say_as_much(self, one: int, other: int) -> bool:
        """Whether, by their wording alone, one of the two may cover the other."""
        if self._have_few_parts(one, other):
            return True
        return self._lacking(one, other) is not None or self._lacking(other, one) is not None

    def _may_give_a_card(self, one: int, other: int) -> bool:
        """Whether they would give a card if their meaning were the same. The cheapest questions come first."""
        if not self._needs_own_vectors(one, other):
            at_best = self.verdict(one, other)
        elif not self._may_say_as_much(one, other):
            return False
        else:
            # A lower cosine can take a verdict away, but never gives one or changes its relation.
            at_best = self._judged(one, other, 1)
        if not at_best or not at_best.is_of_values or self._are_titled_apart(one, other):
            return False
        if at_best.relation == "same" and self._have_few_parts(one, other):
            return True
        return self._covers(one, other) or self._covers(other, one)

    def compare(self) -> None:
        from memtool.prune.candidates import nominations

        survey = self.survey
        entries = [copies[0] for copies in self.copies]
        nominated = nominations(survey.search, self._meanings, entries) if len(entries) > 1 else ()
        pairs = [(one, other) for one, other in nominated if self.audiences[one] == self.audiences[other]]
        waiting, done, new_findings = iter(pairs), 0, 0
        made_before = survey.vectors.texts_made if survey.vectors else 0
        while batch := list(islice(waiting, _PAIRS_AT_ONCE)):
            # Vectors are kept, so the next session gets further.
            is_spent = survey.vectors and survey.vectors.texts_made - made_before >= _MOST_NEW_VECTORS
            if survey.enough and (new_findings >= survey.enough or (is_spent and len(entries) > _LARGE_VAULT)):
                survey.stopped_early = True
                break
            likely = [pair for pair in batch if self._may_give_a_card(*pair)]
            if short := [pair for pair in likely if self._needs_own_vectors(*pair)]:
                self._embed([self.wording(number).text for pair in short for number in pair])
            new_findings += sum(self._place(*pair) for pair in likely)
            done += len(batch)
            if survey.search.progress and len(pairs) > 8 * _PAIRS_AT_ONCE and not survey.enough:
                survey.search.progress("Comparing memories", done, len(pairs))

    def _place(self, one: int, other: int) -> bool:
        """Join the groups of the two, or note that they clash. Gives whether that may be a new finding."""
        verdict = self.verdict(one, other)
        if not verdict or not verdict.is_of_values:
            return False
        mine, theirs = self.group_of[one], self.group_of[other]
        if verdict.relation == "clash":
            self.clashing[one, other] = verdict
        elif mine is not theirs and len(mine) + len(theirs) <= _LARGEST_GROUP:
            # Every two of a group must agree, or a chain of near misses would join unlike things.
            verdicts = (self.verdict(min(a, b), max(a, b)) for a in mine for b in theirs)
            if all(across and across.relation == "same" for across in verdicts):
                mine += theirs
                self.group_of |= dict.fromkeys(theirs, mine)
                self.closeness |= dict.fromkeys(mine, verdict.closeness)
        entries = self.copies[one][0], self.copies[other][0]
        kind = "merge" if verdict.relation == "same" else "supersede"
        return not self._was_refused(kind, *entries)

    def _was_refused(self, kind: str, one: Entry, other: Entry) -> bool:
        return self.survey.refusals.covers(kind, (one.path, other.path), (fingerprint_of(one), fingerprint_of(other)))

    def _are_titled_apart(self, one: int, other: int) -> bool:
        """Whether their titles share no word. Notes of one form, such as a link each, differ mainly there."""
        mine, theirs = (stems_in(self.document(n).header.text("title")) for n in (one, other))
        return len(mine) > 1 and len(theirs) > 1 and mine.isdisjoint(theirs)

    def _are_open_to_question(self, one: int, other: int) -> bool:
        """Whether to ask about their clash: not for two days of a diary, nor where a model has read both."""
        if self._is_long(one) or self._is_long(other):
            return False
        is_any_unread = any(self.shelf.is_unread(self.copies[n][0]) for n in (one, other))
        return is_any_unread and not all(self.document(n).is_named_by_day for n in (one, other))

    @cached_property
    def _linked(self) -> set[str]:
        return {name for entry in self.survey.catalog.entries.values() for name in entry.links.split("\n") if name}

    def _order_of_keeping(self, entry: Entry) -> tuple[object, ...]:
        """The person's own words first; then one that is linked to, the fuller, and the older."""
        is_linked = not self._linked.isdisjoint(name for name in entry.names.split("\n") if name[0] != "i")
        is_persons_words = is_persons(self.survey.catalog, entry)
        return not is_persons_words, not is_linked, -entry.tokens, entry.source == "unknown", entry.day, entry.path

    def merges(self) -> Iterator[Finding]:
        for first, group in self.group_of.items():
            entries = [entry for n in group for entry in self.copies[n]]
            if group[0] == first and len(entries) > 1 and len(self.wording(first).telling) > 1:
                entries = self._compatible(sorted(entries, key=self._order_of_keeping))
                if len(entries) > 1:
                    yield self._merge(entries, self.closeness.get(first, 1), is_verbatim=len(group) == 1)

    def _compatible(self, entries: list[Entry]) -> list[Entry]:
        """Those whose headers agree with the ones before. A merge could keep only one value of a key.

        It keeps one date too, so an answer that was replaced is not merged with its return.
        """
        merged_keys: dict[str, object] = {}
        compatible, matters = [], Matters(self.shelf, Reader())
        for entry in entries:
            document = self.survey.read(entry)
            keys: dict[str, object] = {key.lower(): value for key, value in foreign_keys(document).items()}
            keys["was replaced"] = matters.was_replaced(entry, self.survey.today.toordinal())
            if document.due:
                keys["due"] = document.due
            if all(merged_keys.get(key, value) == value for key, value in keys.items()):
                merged_keys |= keys
                compatible.append(entry)
        return compatible

    def _merge(self, entries: list[Entry], closeness: float, is_verbatim: bool) -> Finding:
        how = "have the same text" if is_verbatim else "say much the same"
        why, value = f"{count(len(entries), 'memory', 'memories')} {how}.", 0.3 + 0.5 * closeness
        if len({entry.day for entry in entries}) > 1 and re.search(r"\d", self.survey.read(entries[0]).body):
            why, value = f"{why} Their dates differ: keep them if they are separate occasions.", value - 0.2
        return self.survey.finding("merge", entries, why, value + 0.03 * min(len(entries) - 2, 4))

    def supersessions(self) -> Iterator[Finding]:
        """Each older memory once, against the next that differs from it, so that `--as-of` finds a chain."""
        between = {(self.group_of[a][0], self.group_of[b][0]) for a, b in self.clashing}
        rivals = Counter(n for pair in between for n in pair)
        best: dict[str, tuple[Entry, Entry, Verdict]] = {}
        for (one, other), verdict in self.clashing.items():
            if max(rivals[self.group_of[n][0]] for n in (one, other)) >= _SERIES:
                continue
            for pair in product(self.copies[one][:_LARGEST_GROUP], self.copies[other][:_LARGEST_GROUP]):
                old, new = sorted(pair, key=self._order_of_age)
                older, newer = (one, other) if old is pair[0] else (other, one)
                if self._was_refused("supersede", old, new) or not self._covers(newer, older):
                    continue
                if old.path not in best or self._order_of_age(new) < self._order_of_age(best[old.path][1]):
                    best[old.path] = old, new, verdict if older == one else verdict.turned()
        for old, new, verdict in best.values():
            why = f"They are nearly the same, with {verdict.clash}. Keep both if both are true."
            if not old.day or old.day == new.day:
                why += " Their dates do not say which is the newer."
            yield self.survey.finding("supersede", [old, new], why, 0.4 + 0.35 * verdict.closeness)

    def _order_of_age(self, entry: Entry) -> tuple[int, int, str]:
        return entry.day or entry.changed, self.survey.store.place(entry.path).stat().st_mtime_ns, entry.path


def pairs(survey: Survey) -> Iterator[Finding]:
    pairing = _Pairing(survey)
    pairing.compare()
    yield from pairing.merges()
    yield from pairing.supersessions()
