"""The synt: from a hole or a request to a proposal. It composes where it can, and else specifies."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise, product, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtool.errors import MemtoolError, count
from memtool.hosts.throwaway import logged_script
from memtool.inbox.findings import MEMTOOL, Finding, Kind, fingerprint, outdated
from memtool.inbox.inbox import ASKED_FOR, Inbox, Proposed, submit
from memtool.inbox.proposals import Proposal
from memtool.mnestome import derived, executors, fusion, script_check
from memtool.mnestome.executors import Executor
from memtool.mnestome.holes import Wants, grouped
from memtool.mnestome.likeness import vectors_of
from memtool.mnestome.log_uses import script_wanted
from memtool.mnestome.mnestome import mnestome_of
from memtool.mnestome.scripts import find, is_approved, require_examples, runnable, set_approval
from memtool.readings import drafter
from memtool.search.index import Index
from memtool.search.terms import question_terms, words
from memtool.store import guards, journal, logs
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.excerpts import one_line
from memtool.text.remarks import PROGRAM
from memtool.text.secrets import redact

if TYPE_CHECKING:
    from memtool.search.text_vectors import TextVectors

_FITS = 0.55
_DOES_IT = 0.8
_MOST_HOLES = 3
_STEPS = re.compile(r"(?i),? (?:and then|and|then|und dann|und) |[,;] ")

_EXAMPLE = re.compile(r"(?m)^\W*EXAMPLE\W*?(\{.*\})")
_DRAFTING = f"""\
Write a Python script for this specification. It reads one JSON object from sys.stdin and prints one with json.dumps.
It may import only: {script_check.MODULES}. It writes no file. Reply with the script in one code block{{examples}}.
"""
_FROM_SCRIPTS = """\
An agent keeps writing a throwaway script. Its versions follow as data, cut short and with "; " for line ends.
What they have in common is the specification; what differs, such as a file's path, becomes a field of the input.
Begin with three lines: NAME and a name in lower case with underscores; PURPOSE and one sentence; TAKES and a JSON
object that gives each field its type: text, path, number, flag, list or object, with "?" after an optional one.
No file exists where the examples are run, so let the input give a file's content as an alternative to its path.
"""
_MOST_SHOWN = 5
_ASK_EXAMPLES = ', and then with two lines of the form: EXAMPLE {"field": input} => {"field": output}'


@dataclass(frozen=True, kw_only=True)
class Synthesised(Receipt):
    holes: list[Wants] = field(default_factory=list)
    noise: list[Wants] = field(default_factory=list)
    """Wants that have not been repeated enough."""
    proposals: list[Proposal] = field(default_factory=list)


def _refused(why: str) -> MemtoolError:
    return MemtoolError("refused", f"The draft was refused: {why}.", "Nothing was run. Draft it anew.")


def _fields(examples: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The fields that one side of the examples shows. One that is null, or not in all of them, is optional."""
    fields: dict[str, Any] = {}
    for example in examples:
        for key, value in example.items():
            kind = next((name for name, types in executors.TYPES.items() if type(value) in types), "text")
            is_optional = value is None or any(key not in other for other in examples)
            fields[key] = f"{kind}?" if is_optional else kind
    return executors.fields_of(fields, "examples")


def _with_examples(spec: Executor, lines: Sequence[str]) -> Executor:
    """The specification with these examples, which say best what it takes and gives."""
    if not lines:
        return spec
    try:
        examples = tuple(map(executors.example_of, lines))
        inputs, outputs = zip(*examples, strict=True)
        return replace(spec, examples=examples, takes=_fields(inputs), gives=_fields(outputs))
    except ValueError as error:
        raise MemtoolError("usage", f"That is no example: {error}.", "Give each side as one JSON object.") from None


def _name_from(purpose: str) -> str:
    plain = (word for word in words(purpose) if word.isascii() and word.isalnum() and word != "tool")
    telling = list(dict.fromkeys(word for word in plain if question_terms(word, fall_back=False)))
    return "_".join(telling[:5])[:40].rstrip("_").lstrip("0123456789_") or "new_executor"


def _specification(store: Store, purpose: str, name: str | None, hole: Wants | None = None) -> Executor:
    """The specification that is saved under this name, or else a new one."""
    mnestome, name = mnestome_of(store), name or _name_from(purpose)
    saved = mnestome.executor(name)
    is_plain = executors.SCRIPT_NAME.fullmatch(name) and Path(executors.manifest_path(name)).stem == name
    if not is_plain or saved.is_born:
        hint = "Give a name of lower-case letters, digits and _."
        raise MemtoolError("usage", f"{name!r} is taken, or cannot name an executor.", hint)
    if saved.purpose:
        return saved
    takes = mnestome.executor(hole.after[0]).gives if hole and hole.after else {}
    fills = tuple(hole.ids) if hole else ()
    return Executor(name=name, purpose=purpose, takes=takes or {"text": "text"}, gives={"text": "text"}, fills=fills)


def _composed(store: Store, spec: Executor, vectors: "TextVectors | None") -> Executor | None:
    """A script that does this already, or a chain in which each part of the purpose meets a script."""
    mnestome = mnestome_of(store)
    parts = [part for part in _STEPS.split(spec.purpose) if part.strip()][:4]
    active = (executor for name, executor in mnestome.executors.items() if name not in mnestome.archived)
    scripts = [executor for executor in active if executor.code is not None]
    offered = vectors_of([script.purpose or script.name for script in scripts], vectors)
    of_whole, *of_parts = (vectors_of([spec.purpose, *parts], vectors) @ offered.T).tolist()
    best = max(of_whole)
    is_one_job = len(parts) == 1 or best > min(map(max, of_parts))
    if not spec.examples and best >= _DOES_IT and is_one_job:
        return scripts[int(of_whole.index(best))]
    least = _FITS - 0.2 if spec.examples else _FITS
    choices = []
    for fits in of_parts:
        ranked = sorted(zip(fits, scripts, strict=True), key=lambda pair: -pair[0])
        choices.append([script for fit, script in ranked[:2] if fit >= least])
    return _first_chain(store, spec, choices)


def _first_chain(store: Store, spec: Executor, choices: list[list[Executor]]) -> Executor | None:
    """The first chain of one choice for each step in which each script feeds the next, and the examples pass."""
    for steps in product(*choices):
        is_chain = all(set(one.gives) & set(other.takes) and one is not other for one, other in pairwise(steps))
        if not is_chain or (len(steps) == 1 and not spec.examples):
            continue
        chain = executors.chained(spec.name, spec.purpose, list(steps))
        chain = replace(chain, examples=spec.examples, fills=spec.fills)
        with suppress(MemtoolError):
            if not chain.writes and all(is_approved(store, step) for step in steps):
                require_examples(store, list(steps), chain)
            return chain if len(steps) > 1 else steps[0]
    return None


def _with_code(spec: Executor, reply: str, examples: Sequence[str]) -> Executor:
    """The specification with a drafted script. Its own examples are not the drafter's to replace."""
    code = script_check.code_in(reply)
    if faults := script_check.faults(code):
        raise _refused("; ".join(faults[:4]))
    guards.require_no_secret(None, code)
    if not spec.examples:
        spec = _with_examples(spec, examples)
    if not spec.examples:
        raise _refused("it has no example to pass")
    return replace(spec, code=code.encode(), writes=False, steps=())


def _drafted(store: Store, spec: Executor) -> Executor:
    manifest = executors.render(replace(spec, fills=())).decode()
    reply = drafter.ask(store, _DRAFTING.format(examples="" if spec.examples else _ASK_EXAMPLES), manifest)
    return _with_code(spec, reply, _EXAMPLE.findall(reply))


def _finding(store: Store, executor: Executor, why: str, evidence: Sequence[str], by: str) -> Finding:
    code = executor.code and executor.code.decode()
    return Finding(
        kind="executor",
        refs=(executor.name,),
        why=why,
        evidence=tuple(evidence),
        fingerprints=(fingerprint(executor.name, executor.code, executor.steps),),
        value=0.6 if by == MEMTOOL else ASKED_FOR,
        date=store.today(),
        by=by,
        details={"name": executor.name, "manifest": executors.render(executor).decode(), "code": code},
    )


def _for_specification(
    index: Index, spec: Executor, why: str, evidence: Sequence[str], by: str, drafts: bool, missing: list[str]
) -> Iterator[Finding]:
    """The proposal to compose it, or else to add a draft, or else to save the specification."""
    store, how = index.store, "This is its specification."
    if composed := _composed(store, spec, index.text_vectors(missing, download=drafts)):
        if composed.code is not None:
            missing.append(f"{composed.name} does this already: {composed.purpose}")
            return
        spec, how = composed, f"It is composed of {', '.join(composed.steps)}."
    elif drafts and drafter.drafter_of(store).command:
        try:
            spec, how = _drafted(store, spec), "Its script is a draft."
        except MemtoolError as error:
            missing.append(f"{spec.name}: {error.message} Nothing was run, and only its specification is offered.")
    yield _finding(store, spec, f"{why} {how}", evidence, by)


def _scripts_to_show(index: Index, hole: Wants) -> list[str]:
    """The latest versions of a throwaway script, from logs of one project that the drafter may read."""
    catalog, shown, reader = index.catalog(), [], None
    for path, _, prompt in (origin.partition("#") for origin in reversed(hole.scripts)):
        if not (entry := catalog.entries.get(path)):
            continue
        candidate = reader or drafter.reader_for(index.store, entry.project or None)
        if catalog.sees(candidate, entry):
            reader = candidate
            turns = [turn for turn in logs.turns(index.store.read(path)) if turn.number > int(prompt)]
            calls = takewhile(lambda turn: turn.who not in (PERSON, PROGRAM), turns)
            scripts = (logged_script(call.text) for call in calls if call.who == logs.TOOL)
            shown += [script for script in scripts if script_wanted(script) in hole.wordings][-1:]
        if len(shown) == _MOST_SHOWN:
            break
    return shown


def _for_script(index: Index, hole: Wants, missing: list[str]) -> Iterator[Finding]:
    """A drafted executor for a throwaway script. Only a model can tell what the script is for."""
    store, chosen = index.store, drafter.drafter_of(index.store)
    why = f"An agent wrote a script like this for {len(hole.scripts)} requests"
    scripts = _scripts_to_show(index, hole) if chosen.command and chosen.lessons else []
    if not scripts:
        missing.append(f"{why}: {hole.purpose}. A drafter that may read its logs can turn it into an executor.")
        return
    reply = drafter.ask(store, _FROM_SCRIPTS + _DRAFTING.format(examples=_ASK_EXAMPLES), "\n\n".join(scripts))
    opening = dict(re.findall(r"(?m)^\W*(NAME|PURPOSE|TAKES)[\s:*]+(.+)", reply))
    try:
        name, purpose = opening["NAME"].strip("`* "), one_line(redact(opening["PURPOSE"]), 400)
        takes = executors.fields_of(json.loads(opening["TAKES"].strip("`* ")), "TAKES")
    except (KeyError, ValueError):
        raise _refused("it does not begin with NAME, PURPOSE and TAKES as it was asked to") from None
    draft = _with_code(_specification(store, purpose, name, hole), reply, _EXAMPLE.findall(reply))
    draft = replace(draft, takes={**draft.takes, **takes})
    evidence = [f"written for {origin}" for origin in hole.scripts[-_MOST_SHOWN:]]
    yield _finding(store, draft, f"{why}. Its script is a draft: {draft.purpose}", evidence, MEMTOOL)


def _for_hole(index: Index, hole: Wants, drafts: bool, missing: list[str]) -> Iterator[Finding]:
    try:
        if hole.is_program:
            times = count(hole.count, "time")
            missing.append(f"The program {hole.purpose} was not found {times}; it needs installing.")
        elif not hole.scripts:
            spec = _specification(index.store, one_line(hole.purpose, 400), None, hole)
            why = f"This was wanted {hole.count} times: {spec.purpose}."
            evidence = [f"wanted after {name}" for name in hole.after]
            evidence += [f"for: {one_line(context, 200)}" for context in hole.contexts]
            yield from _for_specification(index, spec, why, evidence, MEMTOOL, drafts, missing)
        elif drafts:
            yield from _for_script(index, hole, missing)
    except MemtoolError as error:
        missing.append(error.message)


def synt(
    inbox: Inbox, request: str | None, name: str | None, examples: Sequence[str], drafts: bool = True
) -> Synthesised:
    """Propose an executor for a request. Without one: for the holes, and the fusions that are ripe."""
    index, store = inbox.index, inbox.index.store
    mnestome, missing, findings = mnestome_of(store), list[str](), list[Finding]()
    mnestome.require_thawed()
    groups = grouped(index, mnestome.graph, missing, download=drafts)
    holes = [group for group in groups if group.is_hole]
    if request is not None:
        guards.require_text(request, "request")
        guards.require_no_secret(None, " ".join([request, *examples]))
        same = next((group for group in groups if group.purpose == one_line(request)), None)
        spec = _with_examples(_specification(store, one_line(request, 400), name, same), examples)
        findings += _for_specification(index, spec, f"You asked for this: {spec.purpose}.", (), PERSON, drafts, missing)
    else:
        specified = {want_id for executor in mnestome.executors.values() for want_id in executor.fills}
        for hole in [hole for hole in holes if specified.isdisjoint(hole.ids)][:_MOST_HOLES]:
            findings += _for_hole(index, hole, drafts, missing)
        missing += derived.derive(store, with_traces=True).missing
        findings += fusion.ripe(store)
    receipt = inbox.offer(findings) if findings else Receipt()
    receipt.missing[:0] = dict.fromkeys(missing)
    ids = {finding.id for finding in findings}
    waiting = [proposal for proposal in inbox.listing().proposals if proposal.id in ids]
    noise = [group for group in groups if not group.is_hole]
    return Synthesised(holes=holes, noise=noise, proposals=waiting, **vars(receipt))


def propose(
    index: Index, reader: Reader, refs: Sequence[str], why: str, code: str | None, examples: str | None
) -> Proposed:
    """File an agent's script, for a specification or for a purpose of its own. `examples` has one to a line."""
    if len(refs) != 1 or not code:
        message = "An executor needs its name as the one ref, and its script as `text`."
        raise MemtoolError("usage", message, "Give examples as `value`.")
    guards.require_text(why, "reason")
    guards.require_no_secret(None, f"{why}\n{examples or ''}")
    with transaction(index.store) as current:
        spec = _specification(index.store, one_line(why, 400), refs[0])
        draft = _with_code(spec, code, [line for line in (examples or "").split("\n") if line.strip()])
        finding = _finding(index.store, draft, f"{draft.purpose} Its script is a draft.", (), reader.actor)
        return submit(current, index.catalog(), finding, _plan(index, finding))


def _plan(index: Index, finding: Finding) -> list[Change]:
    name, code, mnestome = finding.details["name"], finding.details["code"], mnestome_of(index.store)
    mnestome.require_thawed()
    if not executors.SCRIPT_NAME.fullmatch(name) or mnestome.executor(name).is_born:
        raise outdated(f"an executor called {name} exists by now")
    if code and (faults := script_check.faults(code)):
        raise _refused(faults[0])
    manifest, script = executors.manifest_path(name), executors.script_path(name)
    changes = [Change(script, None, code.encode())] if code else []
    return [*changes, Change(manifest, journal.on_disk(index.store, manifest), finding.details["manifest"].encode())]


def _trial(index: Index, finding: Finding, changes: list[Change]) -> None:
    """Run the examples and approve it: after the person's yes, and before anything is written."""
    store, by_suffix = index.store, {Path(change.path).suffix: change.after for change in changes}
    new = executors.parse_proposed(finding.details["name"], by_suffix.get(".yaml"), by_suffix.get(".py"))
    if new.code is not None and (new.writes or not new.examples):
        raise _refused("a drafted script has examples, and does not write")
    if new.code is not None:
        require_examples(store, [new], new)
    elif new.steps and new.examples:
        by_name = mnestome_of(store).executors
        scripts = [script for step in new.steps for script in runnable(store, by_name, find(by_name, step))]
        require_examples(store, scripts, new)
    set_approval(store, new, new.is_born)


def _effect(finding: Finding) -> str:
    if finding.details.get("code"):
        return f"Runs its examples. If they pass, {finding.refs[0]} is born and approved on this machine."
    if "\nsteps: " in finding.details.get("manifest", ""):
        return f"Adds {finding.refs[0]}."
    return "Saves the specification, for an agent or the drafter to write."


EXECUTOR = Kind("add", _effect, _plan, before=_trial, after=derived.refresh, is_code=True)
