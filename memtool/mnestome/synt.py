"""The synt: from a hole or a request to a proposal. It composes where it can, and else specifies."""

import json
import re
from collections.abc import Iterator, Sequence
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
from memtool.mnestome.ager import require_thawed
from memtool.mnestome.executors import Executor
from memtool.mnestome.holes import Wants, grouped
from memtool.mnestome.likeness import vectors_of
from memtool.mnestome.log_uses import script_wanted
from memtool.mnestome.mnestome import Mnestome, mnestome_of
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
_DRAFTING = """\
Write a Python script for this specification. It reads one JSON object from sys.stdin and prints one with json.dumps.
It may import only: {modules}. It writes no file. Reply with the script in one code block{examples}.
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


def _types(examples: Sequence[dict[str, Any]]) -> dict[str, str]:
    kinds = {
        key: next((name for name, types in executors.TYPES.items() if type(value) in types), "text?")
        for each in examples
        for key, value in each.items()
    }
    return {
        key: kind.rstrip("?") + ("?" if kind[-1] == "?" or any(key not in each for each in examples) else "")
        for key, kind in kinds.items()
    }


def _with_examples(spec: Executor, examples: Sequence[str]) -> Executor:
    """The examples say best what it takes and gives."""
    try:
        found = tuple(map(executors.example_of, examples))
        takes = executors.fields_of(dict(_types([given for given, _ in found])), "examples")
        gives = executors.fields_of(dict(_types([wanted for _, wanted in found])), "examples")
    except ValueError as error:
        raise MemtoolError("usage", f"That is no example: {error}.", "Give each side as one JSON object.") from None
    return replace(spec, examples=found, takes=takes, gives=gives) if found else spec


def specification(
    mnestome: Mnestome, purpose: str, name: str | None, examples: Sequence[str], hole: Wants | None = None
) -> Executor:
    plain = (word for word in words(purpose) if word.isascii() and word.isalnum() and word != "tool")
    telling = [word for word in plain if question_terms(word, fall_back=False)]
    name = name or "_".join(list(dict.fromkeys(telling))[:5])[:40].rstrip("_").lstrip("0123456789_") or "new_executor"
    known = mnestome.executors.get(name)
    is_plain = executors.SCRIPT_NAME.fullmatch(name) and Path(executors.manifest_path(name)).stem == name
    if not is_plain or (known and known.is_born):
        hint = "Give a name of lower-case letters, digits and _."
        raise MemtoolError("usage", f"{name!r} is taken, or cannot name an executor.", hint)
    before = mnestome.executors.get("".join(hole.after[:1])) if hole else None
    takes = dict(before.gives) if before and before.gives else {"text": "text"}
    fills = tuple(hole.ids) if hole else ()
    spec = Executor(name=name, purpose=purpose, takes=takes, gives={"text": "text"}, fills=fills)
    return _with_examples(known if known and known.purpose else spec, examples)


def _composed(store: Store, mnestome: Mnestome, spec: Executor, vectors: "TextVectors | None") -> Executor | None:
    """Each part of the purpose must meet a script, and each script feed the next. Examples, if any, must pass."""
    parts = [part for part in _STEPS.split(spec.purpose) if part.strip()][:4]
    active = (each for each in mnestome.executors.values() if each.name not in mnestome.archived)
    scripts = [each for each in active if each.code is not None]
    wanted = vectors_of([spec.purpose, *parts], vectors)
    offered = vectors_of([each.purpose or each.name for each in scripts], vectors)
    fits: list[list[float]] = (wanted @ offered.T).tolist()
    if not spec.examples and max(fits[0]) >= _DOES_IT and (len(parts) == 1 or max(fits[0]) > min(map(max, fits[1:]))):
        return scripts[fits[0].index(max(fits[0]))]
    least = _FITS - 0.2 if spec.examples else _FITS
    choices = [
        [scripts[n] for n in sorted(range(len(row)), key=lambda n: -row[n])[:2] if row[n] >= least] for row in fits[1:]
    ]
    return _first_chain(store, spec, choices)


def _first_chain(store: Store, spec: Executor, choices: list[list[Executor]]) -> Executor | None:
    for steps in product(*choices):
        is_chain = all(set(one.gives) & set(other.takes) and one is not other for one, other in pairwise(steps))
        if not is_chain or (len(steps) == 1 and not spec.examples):
            continue
        chain = executors.chained(spec.name, spec.purpose, list(steps))
        made = replace(chain, examples=spec.examples, fills=spec.fills)
        try:
            if spec.examples and not made.writes and all(is_approved(store, step) for step in steps):
                require_examples(store, list(steps), made)
            return made if len(steps) > 1 else steps[0]
        except MemtoolError:
            continue
    return None


def with_code(spec: Executor, reply: str, examples: Sequence[str] = ()) -> Executor:
    """A specification's own examples are not the drafter's to replace."""
    code = script_check.code_in(reply)
    if faults := script_check.faults(code):
        raise _refused("; ".join(faults[:4]))
    guards.require_no_secret(None, code)
    made = spec if spec.examples else _with_examples(spec, examples)
    if not made.examples:
        raise _refused("it has no example to pass")
    return replace(made, code=code.encode(), writes=False, steps=())


def _drafted(store: Store, spec: Executor) -> Executor:
    manifest = executors.render(replace(spec, fills=())).decode()
    modules, examples = script_check.MODULES.replace(" ", ", "), "" if spec.examples else _ASK_EXAMPLES
    reply = drafter.ask(store, _DRAFTING.format(modules=modules, examples=examples), manifest)
    return with_code(spec, reply, _examples_in(reply))


def _examples_in(reply: str) -> list[str]:
    return re.findall(r"(?m)^\W*EXAMPLE\W*?(\{.*\})", reply)


def _finding(store: Store, made: Executor, why: str, evidence: Sequence[str], by: str) -> Finding:
    details = {"name": made.name, "manifest": executors.render(made).decode(), "code": made.code and made.code.decode()}
    return Finding(
        kind="executor",
        refs=(made.name,),
        why=why,
        evidence=tuple(evidence),
        fingerprints=(fingerprint(made.name, made.code, made.steps),),
        value=0.6 if by == MEMTOOL else ASKED_FOR,
        date=store.today(),
        by=by,
        details=details,
    )


def _for(
    index: Index, spec: Executor, why: str, evidence: Sequence[str], by: str, drafts: bool, missing: list[str]
) -> Finding | None:
    store, mnestome = index.store, mnestome_of(index.store)
    made = _composed(store, mnestome, spec, index.text_vectors(missing, download=drafts))
    if made and made.code is not None:
        missing.append(f"{made.name} does this already: {made.purpose}")
        return None
    if not made and drafts and drafter.drafter_of(store).command:
        try:
            made = _drafted(store, spec)
        except MemtoolError as error:
            missing.append(f"{spec.name}: {error.message} Nothing was run, and only its specification is offered.")
    how = "This is its specification."
    if made:
        how = f"It is composed of {', '.join(made.steps)}." if made.steps else "Its script is a draft."
    return _finding(store, made or spec, f"{why} {how}", evidence, by)


def _scripts_to_show(index: Index, hole: Wants) -> list[str]:
    """The latest versions of a throwaway script, from logs of one project that the drafter may read."""
    catalog, shown, reader = index.catalog(), [], None
    for path, _, prompt in (origin.partition("#") for origin in reversed(hole.scripts)):
        if not (entry := catalog.entries.get(path)):
            continue
        if catalog.sees(reader or drafter.reader_for(index.store, entry.project or None), entry):
            reader = reader or drafter.reader_for(index.store, entry.project or None)
            turns = [turn for turn in logs.turns(index.store.read(path)) if turn.number > int(prompt)]
            calls = takewhile(lambda turn: turn.who not in (PERSON, PROGRAM), turns)
            scripts = (logged_script(call.text) for call in calls if call.who == logs.TOOL)
            shown += [script for script in scripts if script_wanted(script) in hole.wordings][-1:]
        if len(shown) == _MOST_SHOWN:
            break
    return shown


def _for_script(index: Index, hole: Wants, drafts: bool, missing: list[str]) -> Finding | None:
    """A drafted executor for a throwaway script. Only a model can tell what the script is for."""
    store, chosen = index.store, drafter.drafter_of(index.store)
    why = f"An agent wrote a script like this for {len(hole.scripts)} requests"
    if not drafts:
        return None
    if not (chosen.command and chosen.lessons and (scripts := _scripts_to_show(index, hole))):
        missing.append(f"{why}: {hole.purpose}. A drafter that may read its logs can turn it into an executor.")
        return None
    instructions = _FROM_SCRIPTS + _DRAFTING.format(
        modules=script_check.MODULES.replace(" ", ", "), examples=_ASK_EXAMPLES
    )
    reply = drafter.ask(store, instructions, "\n\n".join(scripts))
    said = dict(re.findall(r"(?m)^\W*(NAME|PURPOSE|TAKES)[\s:*]+(.+)", reply))
    try:
        name, purpose = said["NAME"].strip("`* "), one_line(redact(said["PURPOSE"]), 400)
        takes = executors.fields_of(json.loads(said["TAKES"].strip("`* ")), "TAKES")
    except (KeyError, ValueError):
        raise _refused("it does not begin with NAME, PURPOSE and TAKES as it was asked to") from None
    made = with_code(specification(mnestome_of(store), purpose, name, (), hole), reply, _examples_in(reply))
    made = replace(made, takes={**made.takes, **takes})
    evidence = [f"written for {origin}" for origin in hole.scripts[-_MOST_SHOWN:]]
    return _finding(store, made, f"{why}. Its script is a draft: {made.purpose}", evidence, MEMTOOL)


def _for_holes(
    index: Index, mnestome: Mnestome, groups: list[Wants], drafts: bool, missing: list[str]
) -> Iterator[Finding | None]:
    specified = {own_id for each in mnestome.executors.values() for own_id in each.fills}
    for hole in [each for each in groups if each.is_hole and specified.isdisjoint(each.ids)][:_MOST_HOLES]:
        if hole.is_program:
            times = count(hole.count, "time")
            missing.append(f"The program {hole.purpose} was not found {times}; it needs installing.")
            continue
        evidence = [f"wanted after {each}" for each in hole.after]
        evidence += (f"for: {one_line(each, 200)}" for each in hole.contexts)
        try:
            if hole.scripts:
                yield _for_script(index, hole, drafts, missing)
                continue
            spec = specification(mnestome, one_line(hole.purpose, 400), None, (), hole)
            why = f"This was wanted {hole.count} times: {spec.purpose}."
            yield _for(index, spec, why, evidence, MEMTOOL, drafts, missing)
        except MemtoolError as error:
            missing.append(error.message)


def synt(
    inbox: Inbox, request: str | None, name: str | None, examples: Sequence[str], drafts: bool = True
) -> Synthesised:
    """Without a request: the holes, and the fusions that are ripe."""
    index = inbox.index
    store, missing, findings = index.store, list[str](), list[Finding | None]()
    require_thawed(mnestome := mnestome_of(store))
    groups = grouped(index, mnestome.graph, missing, download=drafts)
    if request is not None:
        guards.require_text(request, "request")
        guards.require_no_secret(None, " ".join([request, *examples]))
        same = next((each for each in groups if each.purpose == one_line(request)), None)
        spec = specification(mnestome, one_line(request, 400), name, examples, same)
        findings.append(_for(index, spec, f"You asked for this: {spec.purpose}.", (), PERSON, drafts, missing))
    else:
        findings += _for_holes(index, mnestome, groups, drafts, missing)
        missing += derived.derive(store, with_traces=True).missing
        findings += fusion.ripe(mnestome_of(store), store)
    offered = [each for each in findings if each]
    receipt = inbox.offer(offered) if offered else Receipt()
    waiting = [each for each in inbox.listing().proposals if each.id in {finding.id for finding in offered}]
    receipt.missing[:0] = dict.fromkeys(missing)
    holes, noise = ([each for each in groups if each.is_hole == wanted] for wanted in (True, False))
    return Synthesised(holes=holes, noise=noise, proposals=waiting, **vars(receipt))


def propose(
    index: Index, reader: Reader, refs: Sequence[str], why: str, code: str | None, examples: str | None
) -> Proposed:
    """An agent's script, for a specification or for a purpose of its own. `examples` has one to a line."""
    if len(refs) != 1 or not code:
        raise MemtoolError(
            "usage", "An executor needs its name as the one ref, and its script as `text`.", "Give examples as `value`."
        )
    guards.require_text(why, "reason")
    guards.require_no_secret(None, f"{why}\n{examples or ''}")
    with transaction(index.store) as current:
        spec = specification(mnestome_of(index.store), one_line(why, 400), refs[0], ())
        made = with_code(spec, code, [line for line in (examples or "").split("\n") if line.strip()])
        finding = _finding(index.store, made, f"{made.purpose} Its script is a draft.", (), reader.actor)
        return submit(current, index.catalog(), finding, _plan(index, finding))


def _plan(index: Index, finding: Finding) -> list[Change]:
    name, code, mnestome = finding.details["name"], finding.details["code"], mnestome_of(index.store)
    require_thawed(mnestome)
    if not executors.SCRIPT_NAME.fullmatch(name) or (name in mnestome.executors and mnestome.executors[name].is_born):
        raise outdated(f"an executor called {name} exists by now")
    if code and (faults := script_check.faults(code)):
        raise _refused(faults[0])
    manifest, script = executors.manifest_path(name), executors.script_path(name)
    changes = [Change(script, None, code.encode())] if code else []
    return [*changes, Change(manifest, journal.on_disk(index.store, manifest), finding.details["manifest"].encode())]


def _trial(index: Index, finding: Finding, changes: list[Change]) -> None:
    """After the person's yes, and before anything is written."""
    store, texts = index.store, {Path(change.path).suffix: change.after for change in changes}
    try:
        made = executors.parse(finding.details["name"], texts.get(".yaml") or b"", texts.get(".py"))
    except ValueError as error:
        raise MemtoolError("refused", f"The manifest cannot be used: {error}.", "Correct it.") from None
    known = mnestome_of(store).executors
    if made.code is not None and (made.writes or not made.examples):
        raise _refused("a drafted script has examples, and does not write")
    if made.is_born and made.examples:
        of_steps = (script for step in made.steps for script in runnable(store, known, find(known, step)))
        require_examples(store, [made] if made.code else list(of_steps), made)
    set_approval(store, made, made.is_born)


def _effect(finding: Finding) -> str:
    if finding.details.get("code"):
        return f"Runs its examples. If they pass, {finding.refs[0]} is born and approved on this machine."
    if "\nsteps: " in finding.details.get("manifest", ""):
        return f"Adds {finding.refs[0]}."
    return "Saves the specification, for an agent or the drafter to write."


EXECUTOR = Kind("add", _effect, _plan, before=_trial, after=derived.refresh, is_code=True)
