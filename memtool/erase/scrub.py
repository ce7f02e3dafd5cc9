"""Taking a target out of the files that memtool derived from it, and out of commit messages.

A person's own notes are never rewritten. Where they repeat the words, they are named instead.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from memtool.charter.sections import PROMOTED
from memtool.erase.readings import ReadingScrubber
from memtool.erase.targets import Target
from memtool.git.trees import Version
from memtool.history.outside_edits import REGISTER
from memtool.ledgers.render import emptied
from memtool.ledgers.rows import unescaped
from memtool.machine.files import is_markdown, is_reading
from memtool.markdown.copies import name_cited
from memtool.markdown.splice import set_key, set_setting
from memtool.mnestome import traces
from memtool.privacy.notes import note_of
from memtool.register import modes
from memtool.search.entry import plain
from memtool.store import logs
from memtool.store.adopt import QUESTIONS
from memtool.store.documents import MEMORY_KINDS, Document, parsed
from memtool.store.operations import ERASURES, USES, Operation
from memtool.store.settings import PROJECTS, SETTINGS, TEAM_LINES

ERASED = "[erased]"
DERIVED_FROM_USES = ("mnestome/graph.yaml", "mnestome/traces.yaml")
_ERASED_NAME = "erased.md"
_REFERRING_KEYS = ("from", "cites", "supersedes", "superseded_by", "merged")
_WHOLE_VAULT = ("init", "capture", "rollback")


def is_text(path: str) -> bool:
    """Whether an erase looks into it."""
    is_use = path.startswith(f"{USES}/") and path.endswith(".jsonl")
    return is_markdown(path) or is_own_yaml(path) or is_reading(path) or is_use


def is_own_yaml(path: str) -> bool:
    is_below = path.startswith(("mnestome/", f"{ERASURES}/")) and path.endswith(".yaml")
    return is_below or path in (SETTINGS, PROJECTS, QUESTIONS, TEAM_LINES)


class Scrubber:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.renamed: dict[str, str] = {}
        """Failure modes whose file is named after erased words, each with its new path."""

        self.touches_uses = False
        self.dropped_tools, self.kept_tools = set[str](), set[str]()
        self.cut: set[str] = set()
        """The runs of words that were found somewhere."""
        self.readings = ReadingScrubber(target, self.mentions)

    @cached_property
    def _names(self) -> re.Pattern[str]:
        """Matches the target's paths, and those that merely end in one of them, so that these can be passed over."""
        paths = "|".join(map(re.escape, sorted([*self.target.paths, *self.target.namesakes], key=len, reverse=True)))
        return re.compile(rf"(?<![\w-])(?:{paths or '(?!)'})")

    @cached_property
    def _lines(self) -> set[str]:
        return set(self.target.lines)

    @cached_property
    def _fingerprints(self) -> set[int]:
        return set(self.target.fingerprints) if self.target.what == "memory" else set()

    def _names_it(self, text: str) -> bool:
        return any(name not in self.target.namesakes for name in self._names.findall(text))

    def rest_of(self, document: Document) -> list[str]:
        """The lines of another version that were not erased, without the erased words."""
        skipped = set[int]()
        for field in document.header.fields:
            if field.key in (*_REFERRING_KEYS, "id", "conflict_of"):
                skipped.update(range(field.start, field.end))
        # A proposal holds a diff, whose lines begin with a sign.
        start = 1 if document.kind == "proposal" else 0
        rest = []
        for n, line in enumerate(document.lines):
            if n in skipped or line[start:].strip() in self._lines or line.strip() in ("", "---"):
                continue
            left = self.text(line.rstrip("\r\n"))
            if re.search(r"[^\s>*.-]", left.replace(ERASED, "")):
                rest.append(left)
        return rest

    def words_in(self, text: str) -> list[str]:
        """The runs of erased words that stand in a text, the longest first."""
        plain_text = plain(text) if self.target.words else ""
        return sorted((words for words in self.target.words if words in plain_text), key=len, reverse=True)

    def mentions(self, text: str) -> bool:
        return self._names_it(text) or bool(self.words_in(text))

    def repeats(self, document: Document) -> bool:
        """Whether a file that stays still tells of the target."""
        note = note_of(document.path, document.data) if self._fingerprints else None
        if note and not self._fingerprints.isdisjoint(note.telling):
            return True
        plain_text = plain(document.text) if self.target.hints else ""
        if any(hint in plain_text for hint in self.target.hints):
            return True
        linked_as = (*self.target.stems, *map(name_cited, self.target.paths))
        return self.mentions(document.text) or any(f"[[{name}" in document.text for name in linked_as)

    def text(self, text: str, words: bool = True) -> str:
        """A text without the target's names, and unless `words` is false, without its words."""
        runs = self.words_in(text) if words else []
        for run in runs:
            self.cut.add(run.strip())
            spelt = (re.escape(word).replace("'", "['’]").replace("ss", "(?:ss|ß)") for word in run.split())
            text = re.sub(r"(?<![a-z0-9])" + r"\W*".join(spelt) + "(?![a-z0-9])", ERASED, text, flags=re.IGNORECASE)
        for old, new in self.renamed.items():
            text = text.replace(old, new)
        return self._names.sub(lambda name: name[0] if name[0] in self.target.namesakes else _ERASED_NAME, text)

    def file(self, path: str, data: bytes) -> bytes | None:
        """What is left of a file; `None` when nothing may be."""
        if is_reading(path):
            return self.readings.file(path, data)
        document = parsed(path, data)
        if document is None:
            return data
        text = self._left_of(document)
        if text is None:
            return None
        return data if text == document.text else document.encoding.encode(text, path)

    def _left_of(self, document: Document) -> str | None:
        kind, text, target = document.kind, document.text, self.target
        if document.path in (PROJECTS, TEAM_LINES) and target.projects:
            for project in target.projects:
                if project in text.casefold():
                    text = set_setting(text, project, None)
            return text
        if document.path.startswith(f"{USES}/"):
            return "".join(map(self.use, document.lines))
        if document.path in DERIVED_FROM_USES and self.touches_uses:
            return traces.without(text, self.dropped_tools - self.kept_tools) if document.path == traces.PATH else None
        if is_own_yaml(document.path):
            return self.text(text, words=False)
        if kind == "proposal":
            # A record holds no text, so it outlasts the erasing of one turn of its log.
            draws_on = self.mentions if document.header.get("decision") else self._draws_on
            return None if draws_on(text) or any(name in text for name in self.renamed) else text
        if document.path.startswith("ledgers/") and ".conflict-" in document.path and self._draws_on(text):
            return None
        if kind == "ledger":
            # Running totals would give an erased value away, so every derived row goes, and a pass follows.
            return emptied(document, lambda line: not self._draws_on(line)) if self._draws_on(text) else text
        if kind == "session":
            return self._log(document)
        if kind == "failure-mode":
            return self._mode(document)
        if kind == "charter":
            text = "".join(line for line in document.lines if not self._is_promoted(line))
            for project in target.projects:
                text = re.sub(rf"(?im)^\r?\n#+ {PROMOTED} \(project: {re.escape(project)}\)\s*(?=^#|\Z)", "", text)
            return text
        return self._header_and_body(document)

    def _header_and_body(self, document: Document) -> str:
        """A file without the target's names in its header, and without its words unless the text is a person's."""
        lines, kind = list(document.lines), document.kind
        for field in document.header.fields:
            if field.key in _REFERRING_KEYS:
                lines[field.start : field.end] = (self.text(line, False) for line in lines[field.start : field.end])
        top, body = "".join(lines[: document.header.body]), "".join(lines[document.header.body :])
        return top + (body if kind in (*MEMORY_KINDS, "text") else self.text(body))

    def _is_promoted(self, rule: str) -> bool:
        """Whether a line of the charter was promoted from the target."""
        target, has_its_words = self.target, bool(self.words_in(rule))
        refs = [*target.ids, *target.paths]
        # Under a name that another note has had too, a rule must also have the erased words.
        if has_its_words:
            refs += target.names
        origin = re.search(r"<!-- (\S+#\d+): ", rule)
        log, _, number = (origin[1] if origin else "").partition("#")
        is_its_turn = log == target.log and (number in map(str, target.turns) or has_its_words)
        is_promoted = is_its_turn or log in target.paths or any(f"<!-- {ref}: " in rule for ref in refs)
        if is_promoted:
            self.cut.add(plain(rule.partition("<!--")[0]).strip())
        return is_promoted

    def use(self, line: str) -> str:
        """What is left of a use: it keeps its tools and loses its request. Those of an erased project go whole."""
        try:
            use = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            return self.text(line)
        tools = use["tools"] if isinstance(use.get("tools"), list) else []
        if str(use.get("project") or "").casefold() in self.target.projects:
            self.dropped_tools.update(map(str, tools))
            return ""
        self.kept_tools.update(map(str, tools))
        left = {key: self.text(value) if key in ("context", "want", "from") else value for key, value in use.items()}
        log, _, number = str(use.get("from")).partition("#")
        is_gone = log in self.target.paths or (log == self.target.log and number in map(str, self.target.turns))
        if is_gone or self._breaks_off_in_it(str(use.get("context", ""))):
            left["context"] = ERASED
        return line if left == use else json.dumps(left, ensure_ascii=False) + "\n"

    def _breaks_off_in_it(self, context: str) -> bool:
        """Whether a context was cut short in the middle of an erased sentence."""
        if not context.endswith("…"):
            return False
        words = plain(context[-40:]).split()
        # The first and the last word may be cut. Fewer than three others match by chance, so a long word must do.
        ending = " ".join(words[-4:-1]) if len(words) > 4 else max(words, key=len, default="")
        return bool(ending) and any(ending in run for run in self.target.words)

    def _draws_on(self, text: str) -> bool:
        names = [*self.renamed, *filter(None, [self.target.log])]
        return any(self.mentions(form) or any(name in form for name in names) for form in (text, unescaped(text)))

    def _log(self, log: Document) -> str:
        """What is left of a log. Seals are renewed as far as they were sound, so an earlier alteration still shows."""
        target, is_named = self.target, log.path == self.target.log
        if not is_named and not self.mentions(log.text) and not any(name in log.text for name in self.renamed):
            return log.text
        # What was said in one session may well have been said in another too.
        words = is_named or target.what != "passage"
        lines, broken = log.text.split("\n"), logs.first_broken(log)
        left, done, seal = list[str](), 0, logs.header_seal(log)
        for turn in logs.turns(log):
            is_gone = is_named and target.whole_turns and turn.number in target.turns
            if is_gone and not self.words_in(turn.text):
                self.cut.add(plain(turn.text).strip())
            text = self.injection(turn.text, is_named) if turn.who == logs.INJECTED else self.text(turn.text, words)
            block, seal = logs.render(replace(turn, text=ERASED if is_gone else text), seal)
            if broken is not None and turn.line >= broken:
                block = block.replace(f" {seal} -->", f" {turn.seal} -->")
            left += [self.text(line, words) for line in lines[done : turn.line - 1]]
            left += block.strip("\n").split("\n")
            done = next(n for n in range(turn.line, len(lines)) if lines[n].startswith(f"<!-- {turn.event} ")) + 1
        return "\n".join([*left, *(self.text(line, words) for line in lines[done:])])

    def injection(self, text: str, is_targets_log: bool) -> str:
        """What is left of what memtool told an agent. An offer's reason lists words of the prompt, so it may go too."""
        lines = (ERASED if self._names_it(line) else self.text(line) for line in text.split("\n"))
        return "\n".join(re.sub(r"; shares [^;)]*", "", line) if is_targets_log else line for line in lines)

    def _is_erased(self, event: modes.Event) -> bool:
        log, _, number = event.facts.get("from", "").partition("#")
        is_turn = log == self.target.log and self.target.whole_turns and number in map(str, self.target.turns)
        is_projects = event.facts.get("project", "").casefold() in self.target.projects
        return is_turn or is_projects or log in self.target.paths

    def note_titles(self, register: Iterable[tuple[Version, bytes | None]]) -> None:
        """Note which failure modes must be renamed. A mode's title and file name begin as its first correction does."""
        for version, data in register:
            mode = parsed(version.path, data or b"")
            if mode is None or mode.kind != "failure-mode":
                continue
            title = mode.header.text("title")
            opening = plain(title).rstrip().rpartition(" ")[0] or plain(title)
            for event in modes.events_in(mode):
                is_cut = self._is_erased(event) or not plain(self.text(event.text)).startswith(opening)
                if (is_cut and plain(event.text).startswith(opening)) or self.words_in(title):
                    self.renamed[mode.path] = f"{REGISTER}/{mode.header.text('id') or 'erased'}.md"

    def _mode(self, mode: Document) -> str | None:
        lines = list(mode.lines)
        for event in reversed(list(modes.events_in(mode))):
            if self._is_erased(event):
                start, end = event.lines
                if not lines[start - 1].strip():
                    start -= 1
                del lines[start:end]
        top, body = "".join(lines[: mode.header.body]), self.text("".join(lines[mode.header.body :]))
        if mode.path in self.renamed:
            top = set_key(top, "title", "Erased", mode.path)
        return top + body if body.strip() or not mode.body.strip() else None

    def message(self, message: str, gone: list[bool]) -> str:
        """What is left of a commit's message. `gone` says of each file that the commit touched whether it is erased."""
        operation, is_ours = Operation.from_message("", message), "\nMemtool-Operation: " in message
        if operation.withholds:
            erased = set(self.target.fingerprints)
            left = tuple(sentence for sentence in operation.withholds if sentence not in erased)
            return replace(operation, withholds=left).message()
        # A summary or a reason may tell anything about an erased file.
        if any(gone) and is_ours and operation.name not in _WHOLE_VAULT:
            return replace(operation, summary=f"{operation.name.capitalize()} {ERASED}", reason="").message()
        if gone and all(gone) and not is_ours:
            return f"{ERASED}\n"
        text = self.text(message)
        for project in self.target.projects:
            text = re.sub(rf"(?im)(?<=the project ){re.escape(project)}$", ERASED, text)
        return text
