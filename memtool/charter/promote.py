"""Promoting a rule into the charter, and asking about saved memories that may be one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from memtool.charter import sections
from memtool.charter.instructions import instruction_in
from memtool.charter.offered import offered_for_each
from memtool.charter.points import KEY, LONGEST_RULE
from memtool.errors import MemtoolError
from memtool.inbox.checklists import items_of
from memtool.inbox.decide import Decided
from memtool.inbox.diffs import diff_of
from memtool.inbox.findings import MEMTOOL, Finding, Kind, documents_of, finding_about, outdated, removed, with_checks
from memtool.inbox.inbox import Inbox, Pending
from memtool.inbox.offered_checks import OfferedCheck
from memtool.inbox.proposals import record_path
from memtool.inbox.survey import Survey
from memtool.markdown.blocks import blocks
from memtool.markdown.sentences import cue, phrases
from memtool.prune.supersede import origin_of
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.index import Index
from memtool.search.provenance import is_persons
from memtool.search.refs import resolve_memory
from memtool.search.terms import phrase_terms
from memtool.store import guards, journal
from memtool.store.change import Change
from memtool.store.documents import CHARTER, MEMORY_KINDS, PERSON, Document
from memtool.store.operations import Operation
from memtool.store.reader import NO_PROJECT
from memtool.store.rewriting import rewritten
from memtool.store.transaction import transaction
from memtool.text.encoding import tokens_in
from memtool.text.excerpts import one_line

_RULE_KINDS = (*MEMORY_KINDS, "failure-mode")


def is_in_charter(catalog: Catalog, project: str | None, text: str) -> bool:
    return plain(text) in charter_rules(catalog, project)


def charter_rules(catalog: Catalog, project: str | None) -> set[str]:
    if CHARTER not in catalog.entries or catalog.entries[CHARTER].skipped:
        return set()
    return set(map(plain, sections.rules_for(catalog.store.read(CHARTER).body, project)))


def _rules_in(document: Document) -> list[str]:
    """The paragraphs and list items that open with "Always" or "Never", each whole."""
    texts = (one_line(block.text) for block in blocks(document.body) if block.kind not in ("heading", "code"))
    return [text for text in texts if cue("opens_a_rule").match(text) and len(text) <= LONGEST_RULE]


def _whole(document: Document) -> str:
    return one_line(re.sub(r"^\s*[-*+] ", "", document.body))


def saved_rules(survey: Survey) -> Iterator[Finding]:
    """A question for each memory that opens with "Always" or "Never", and is one paragraph."""
    catalog, offered = survey.catalog, set[tuple[str, str]]()
    holding = catalog.holding(stem for phrase in phrases("opens_a_rule") for stem in phrase_terms(phrase))
    in_charter = cache(lambda project: charter_rules(catalog, project.partition(", ")[0] or None))
    for entry in survey.memories:
        scope = entry.scope(catalog.settings)
        if entry.row not in holding or entry.tokens > LONGEST_RULE or entry.source == "invented" or scope.private:
            continue
        # A lesson that the person kept as a memory could have been kept as a rule.
        if record_path(entry.id) in catalog.entries or KEY in entry.facts:
            continue
        document = survey.read(entry)
        rule = _whole(document)
        if document.is_named_by_day or _rules_in(document) != [rule] or plain(rule) in in_charter(scope.project):
            continue
        why = "Is this a rule? A memory may go unread; the charter is given to every session."
        value = 0.75 if is_persons(catalog, entry) else 0.7
        finding = promotion(catalog, entry, rule, why, value, survey.origin(entry))
        if (scope.project, plain(rule)) not in offered and finding not in survey.refusals:
            offered.add((scope.project, plain(rule)))
            yield finding


def promotion(catalog: Catalog, entry: Entry, rule: str, why: str, value: float, *evidence: str) -> Finding:
    finding = finding_about("promote", [entry], why, value, catalog.store.today(), plain(rule))
    return replace(finding, evidence=evidence, details={"rule": rule})


def asked_for(catalog: Catalog, ref: str, rule: str | None, section: str | None) -> Finding:
    """The person's own wish, as a finding, so that it takes the same road."""
    entry = resolve_memory(catalog, ref, _RULE_KINDS)
    if rule is None:
        rule = _rule_of(entry, catalog.store.read(entry.path))
    guards.require_text(rule, "rule")
    finding = promotion(catalog, entry, one_line(rule), "You asked for it.", 1)
    return replace(finding, by=PERSON, details={**finding.details, "section": section})


def _rule_of(entry: Entry, document: Document) -> str:
    """The one rule that a memory or a failure mode gives. Raises MemtoolError if that is not plain."""
    if entry.kind == "failure-mode":
        quotes = re.findall(r"(?m)(?:^> ?.*\n?)+", document.body)
        corrections = [re.sub("(?m)^> ?", "", quote) for quote in quotes]
        if rule := instruction_in([entry.title]) or instruction_in(corrections):
            return rule
        message = f"{entry.path} says what went wrong, and not what to do. Nothing was changed."
        raise MemtoolError("refused", message, 'Give the rule: --rule "...".')
    whole, body = _whole(document), document.body.strip()
    if len(whole) <= LONGEST_RULE and "\n\n" not in body and "\n-" not in body:
        return whole
    rules = _rules_in(document)
    if len(rules) != 1:
        message = f"{entry.path} holds more than one rule's worth of text. Nothing was changed."
        raise MemtoolError("refused", message, 'Say which rule you mean: --rule "...".')
    return rules[0]


def into_charter(catalog: Catalog, rule: str, project: str, origin: str, details: Mapping[str, Any]) -> Change:
    """The change that adds one rule to the charter. `details` may name a section, and checks."""
    # The charter has no section for the sessions of no project.
    project = "" if project == NO_PROJECT else project
    if is_in_charter(catalog, project.partition(", ")[0] or None, rule):
        raise MemtoolError("refused", "The charter has this rule already.", "If a memory only repeats it, forget that.")
    return with_rules(catalog, {rule: details.get("checks", ())}, project, origin, details.get("section"))


def with_rules(
    catalog: Catalog, rules: Mapping[str, Sequence[str]], project: str, origin: str, section: str | None
) -> Change:
    """The change that adds rules to the charter, each with its checks and a comment on its origin."""
    note = re.sub("-{2,}", "-", f"{origin}; promoted {catalog.store.today()}")
    is_new = journal.on_disk(catalog.store, CHARTER) is None
    before = Document.parse(CHARTER, b"# Charter\n") if is_new else catalog.store.read(CHARTER)
    stamped = {f"{rule} <!-- {note} -->": checks for rule, checks in rules.items()}
    text = sections.with_rules(before, stamped, project, section)
    return replace(rewritten(before, text), before=None if is_new else before.data)


def _of_checklist(catalog: Catalog, finding: Finding, project: str) -> dict[str, list[str]]:
    """The ticked rules that the charter lacks, each with those of the chosen checks that it offers."""
    in_charter = charter_rules(catalog, project.partition(", ")[0] or None)
    rules = [item.text for item in items_of(finding) if item.is_ticked and plain(item.text) not in in_charter]
    if not (chosen := finding.details.get("checks")):
        return {rule: [] for rule in rules}
    offered = offered_for_each(catalog, rules, project)
    return {rule: [offer.check for offer in offered[rule] if offer.check in chosen] for rule in rules}


def _promote(index: Index, finding: Finding) -> list[Change]:
    catalog = index.catalog()
    (document,) = documents_of(catalog, finding, _RULE_KINDS)
    scope = catalog.entries[document.path].scope(catalog.settings)
    if scope.private:
        message = f"{document.path} is private, and every agent reads the charter."
        raise MemtoolError("refused", message, "Make it public first, or write the rule into charter.md yourself.")
    if document.path in catalog.successors():
        raise MemtoolError("refused", f"{document.path} has been superseded.", "Promote its successor instead.")
    origin = f"{document.ref}: {'the register' if document.kind == 'failure-mode' else origin_of(document)}"
    if items_of(finding):
        rules = _of_checklist(catalog, finding, scope.project)
        return [with_rules(catalog, rules, scope.project, origin, None)] if rules else []
    if finding.by == MEMTOOL and KEY in catalog.entries[document.path].facts:
        raise outdated("it offers a point of an instruction file without what stood above it")
    rule = one_line(finding.details["rule"])
    change = into_charter(catalog, rule, scope.project, origin, finding.details)
    # A memory that says more than the rule stays, and so does one that holds others back from recall.
    is_moved = plain(rule) == plain(document.body) and not document.listed("supersedes")
    return [change, removed(document)] if is_moved else [change]


def _offered(index: Index, finding: Finding) -> list[OfferedCheck]:
    catalog = index.catalog()
    entry = catalog.entries.get(finding.refs[0])
    project = entry.scope(catalog.settings).project if entry else ""
    items = items_of(finding)
    rules = [item.text for item in items if item.is_ticked] if items else [finding.details["rule"]]
    offers = chain.from_iterable(offered_for_each(catalog, rules, project).values())
    return list({offer.check: offer for offer in offers}.values())


def _effect(finding: Finding) -> str:
    if not (items := items_of(finding)):
        return f"Puts into {CHARTER}: {finding.details['rule']}"
    ticked = [item.text for item in items if item.is_ticked]
    size = f"about {tokens_in(' '.join(ticked)):,} tokens"
    return f"Puts the ticked rules into {CHARTER}: {len(ticked)} of {len(items)}, {size}."


PROMOTE = Kind("promote", _effect, _promote, checks=_offered)


def offered_checks(index: Index, ref: str, rule: str | None) -> list[OfferedCheck]:
    return _offered(index, asked_for(index.catalog(), ref, rule, None))


def promote(index: Index, ref: str, rule: str | None, section: str | None, check: bool, reason: str) -> Decided:
    with transaction(index.store) as current:
        finding = asked_for(index.catalog(), ref, rule, section)
        guards.require_no_secret(None, finding.details["rule"])
        offered = _offered(index, finding)
        finding = with_checks(finding, offered) if check else finding
        changes = _promote(index, finding)
        receipt = current.apply(Operation("promote", PERSON, f"Promote {finding.refs[0]}", reason), changes)
    if not check:
        receipt.missing.append(
            "The charter is given to every session, but only a check, a hook or a test enforces a rule."
        )
    inbox = Inbox(index, {"promote": replace(PROMOTE, checks=None)})
    proposal = replace(inbox.shown(Pending(finding.id, finding, diff_of(changes))), checks=offered)
    return Decided(
        decision="accepted", proposals=[proposal], paths=[change.path for change in changes], **vars(receipt)
    )
