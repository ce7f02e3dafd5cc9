"""`memtool.yaml`. A setting that cannot be read stops the command, since it may be what keeps a note private."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from memtool.errors import MemtoolError, Problem, Unreadable, closest, did_you_mean
from memtool.machine.files import is_backup
from memtool.markdown.header import KEY, read_fields
from memtool.markdown.splice import document_span
from memtool.markdown.yamltext import Value, as_bool, strings
from memtool.store.near_misses import begins_with, is_near_folder
from memtool.text.encoding import decode, split_lines
from memtool.text.locales import Locale, read_locale

SETTINGS = "memtool.yaml"
PROJECTS = "projects.yaml"
TEAM_LINES = "team-lines.yaml"
FORMAT = 2
LEAST_CAP = 1000
MODEL = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Weights:
    """Multipliers of the measured defaults: four signals, then three steps. Zero switches one off."""

    semantic: float = 1.0
    keyword: float = 1.0
    graph: float = 1.0
    time: float = 1.0
    wordwise: float = 1.0
    support: float = 1.0
    logs: float = 1.0


@dataclass(frozen=True)
class Rule:
    folder: str = ""
    tag: str = ""
    ignore: bool = False
    private: bool = False
    project: str = ""
    prune: bool = True

    def covers(self, path: str, tags: Iterable[str] = ()) -> bool:
        if self.folder and not is_below(path, self.folder):
            return False
        if not self.tag:
            return True
        # `tags: mental health` is read as two tags, which a rule for "mental health" must still cover.
        tags = list(tags)
        readings = [self.tag], self.tag.split()
        return any(all(any(is_below(tag, part) for tag in tags) for part in parts) for parts in readings)

    def may_mean(self, path: str) -> bool:
        """Whether a private folder's rule, which covers no note, may be a misspelling of this path's folder."""
        is_private_folder = self.private and not self.tag
        return is_private_folder and any(is_near_folder(self.folder, folder) for folder in path.split("/")[:-1])

    def nearly_covers(self, path: str, loose_tags: Iterable[str]) -> bool:
        """Whether a note has something like this rule's tag. Only a private rule reaches this far."""
        is_near = self.private and bool(self.tag) and any(begins_with(tag, self.tag) for tag in loose_tags)
        return is_near and (not self.folder or is_below(path, self.folder))


@dataclass(frozen=True)
class Allowance:
    tokens: int
    minutes: int
    typed: str


@dataclass(frozen=True)
class Consolidation:
    on: bool = True
    ask_every_minutes: float = 5
    idle_minutes: float = 10
    hours_between: float = 24
    new_notes: float = 5


@dataclass(frozen=True)
class Learning:
    """Both numbers count invocations."""

    half_life: float = 2000
    cycle: float = 1000
    suggest_on_prompt: bool = False


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    model: str | None = MODEL
    weights: Weights = field(default_factory=Weights)
    rules: tuple[Rule, ...] = ()
    muted: tuple[str, ...] = ()
    wake_cap: int | None = None
    chain_cap: int = 8
    budgets: dict[str, Allowance] = field(default_factory=dict)
    review_unasked: bool = False
    never_propose: tuple[str, ...] = ()
    stale_after_days: int = 365
    performing_phrases: tuple[str, ...] = ()
    check_claims: bool = False
    locale: Locale = field(default_factory=Locale)
    consolidation: Consolidation = field(default_factory=Consolidation)
    mnestome: Learning = field(default_factory=Learning)
    problems: tuple[Problem, ...] = ()
    withheld: frozenset[str] = frozenset()
    """Paths that count as private until the person releases them. The index adds them."""
    renamed: dict[str, str] = field(default_factory=dict)
    """Each earlier name of a project, with the present one. The store adds them from `projects.yaml`."""

    def present_name(self, project: str) -> str:
        """What a project, or each in a list of them, is called today."""
        if not self.renamed:
            return project
        return ", ".join(dict.fromkeys(self.renamed.get(name.casefold(), name) for name in project.split(", ")))

    def all_names(self, project: str) -> list[str]:
        """A project's name, and then its earlier ones."""
        return [project, *(old for old, new in self.renamed.items() if new == project.casefold())]

    def ignores(self, path: str, tags: Iterable[str] = ()) -> bool:
        return is_backup(path) or any(rule.ignore and rule.covers(path, tags) for rule in self.rules)

    def prunes(self, path: str, tags: Iterable[str] = ()) -> bool:
        return all(rule.prune or not rule.covers(path, tags) for rule in self.rules)

    def declines(self, kind: str, refs: Iterable[str]) -> bool:
        """Whether `never_propose`, each item of which is a kind or `KIND in FOLDER`, rules a proposal out."""
        declined = (item.partition(" in ") for item in self.never_propose)
        return any(
            name.strip().lower() == kind and (not folder or any(is_below(ref, folder.strip("/ ")) for ref in refs))
            for name, _, folder in declined
        )


def is_below(name: str, top: str) -> bool:
    """Whether a folder or nested tag is `top` or lies under it. Case is ignored, as some file systems ignore it."""
    name, top = (unicodedata.normalize("NFC", text).casefold() for text in (name, top))
    return name == top or name.startswith(top + "/")


def read_settings(data: bytes) -> Settings:
    line = 1
    try:
        lines = split_lines(decode(data)[0])
        start, end = document_span(lines)
        settings = read_fields(lines, start, end)
        # A newer format may have keys that mean nothing here, so its number is judged first.
        settings.sort(key=lambda setting: setting.key.lower() != "format")
        values: dict[str, Any] = {}
        problems = []
        for setting in settings:
            key, line = setting.key.lower(), setting.start + 1
            if setting.fault or key in values:
                reason = f"is not valid YAML ({setting.fault})" if setting.fault else "is given twice"
                raise Unreadable(f"`{setting.key}` {reason}", "Correct it in your editor.")
            if key in _READERS:
                if setting.value or key == "format":
                    values[key] = _READERS[key](setting.value)
                continue
            hint = did_you_mean(key, tuple(_READERS))
            if closest(key, tuple(_READERS)) or key in _names(Rule):
                raise Unreadable(f"`{setting.key}` is not a setting", hint)
            problems.append(Problem(SETTINGS, line, f"`{setting.key}` is not a setting and has no effect", hint))
        for n in range(start, min((setting.start for setting in settings), default=end)):
            if lines[n].strip() and not lines[n].lstrip().startswith("#") and not KEY.match(lines[n]):
                line = n + 1
                raise Unreadable("this line is not `key: value`", "Remove it, or start it with `#`.")
        if "format" not in values:
            line = 1
            raise Unreadable("the `format` key is missing", f"Add the line `format: {FORMAT}`.")
    except Unreadable as error:
        message = f"{SETTINGS}:{line}: {error.reason}."
        raise MemtoolError("settings", message, error.repair, line=line, reason=error.reason) from None
    return Settings(**values, problems=tuple(problems))


def _format(value: Value) -> int:
    if not isinstance(value, str) or not re.fullmatch(r"0*[1-9][0-9]{0,8}(\.0+)?", value.strip()):
        raise Unreadable(f"`format` is {value!r}, not a version", f"Write `format: {FORMAT}`.")
    number = int(float(value))
    if number > FORMAT:
        message = f"This vault has format {number}, and this memtool reads up to format {FORMAT}. Nothing was changed."
        raise MemtoolError("refused", message, "Upgrade memtool.")
    return number


def _model(value: Value) -> str | None:
    if isinstance(value, str) and (value.lower() == "none" or as_bool(value) is False):
        return None
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", value):
        hint = f"Name one on Hugging Face, as in {MODEL}, or write `none`."
        raise Unreadable(f"the model {value!r} is not supported", hint)
    return value


def _names(shape: type) -> tuple[str, ...]:
    return tuple(member.name for member in fields(shape))


def _mapping(value: Value, shape: type, what: str, example: str) -> dict[str, Value]:
    if not isinstance(value, dict):
        raise Unreadable(f"{what} must be keys with values", f"For example: {example}")
    items = {key.lower(): item for key, item in value.items()}
    for key in items:
        if key not in _names(shape):
            raise Unreadable(f"{what} has the unknown key `{key}`", did_you_mean(key, _names(shape)))
    return items


def _number(value: Value, name: str) -> float:
    try:
        number = float(value) if isinstance(value, str) else math.nan
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise Unreadable(f"`{name}` is {value!r}", "Give a number of 0 or more, with a point for decimals: 1.5")
    return number


def _flag(value: Value, name: str) -> bool:
    flag = as_bool(value)
    if flag is None:
        raise Unreadable(f"`{name}` is {value!r}", "Write `true` or `false`.")
    return flag


def _weights(value: Value) -> Weights:
    items = _mapping(value, Weights, "`weights`", "`weights: {keyword: 1.5}`")
    weights = Weights(**{key: _number(item, key) for key, item in items.items()})
    if not weights.semantic and not weights.keyword:
        raise Unreadable("`semantic` and `keyword` are both 0, so nothing could be found", "Raise one of them.")
    return weights


def _rules(value: Value) -> tuple[Rule, ...]:
    return tuple(_rule(item, n) for n, item in enumerate(value if isinstance(value, list) else [value], 1))


def _rule(value: Value, number: int) -> Rule:
    what = f"rule {number}"
    values: dict[str, Any] = {}
    for key, item in _mapping(value, Rule, what, "`- folder: Diary`, and below it `private: true`").items():
        if key in ("ignore", "private", "prune"):
            values[key] = _flag(item, key)
        elif isinstance(item, str) and (name := item.replace("\\", "/").removeprefix("./").strip("/# ")):
            values[key] = name
        else:
            raise Unreadable(f"`{key}` in {what} is empty or a list", "Give each rule one name, without a `#`.")
    if ("folder" in values) == ("tag" in values):
        raise Unreadable(f"{what} needs either `folder` or `tag`", "Give exactly one of them.")
    if len(values) == 1:
        raise Unreadable(f"{what} has no effect", "Add `ignore`, `private`, `project` or `prune` to it.")
    return Rule(**values)


def _whole(value: Value, name: str, least: int = 1) -> int:
    if not isinstance(value, str) or not re.fullmatch(r"[0-9]{1,9}", value) or int(value) < least:
        raise Unreadable(f"`{name}` is {value!r}", f"Give a whole number of {least} or more, in digits only.")
    return int(value)


def read_allowance(text: str) -> Allowance | None:
    """The allowance in a text such as `20000 per 6h`."""
    form = r"(?i)([0-9]{1,9}) (?:tokens )?per ([1-9][0-9]{0,3})? ?(m|h|d|minute|hour|day)s?"
    match = re.fullmatch(form, text.strip())
    if not match:
        return None
    minutes = {"m": 1, "h": 60, "d": 1440}[match[3][0].lower()]
    return Allowance(int(match[1]), int(match[2] or 1) * minutes, match[0])


def _budgets(value: Value) -> dict[str, Allowance]:
    example = "For example: `budgets: {host: 20000 per 6h}`"
    if not isinstance(value, dict):
        raise Unreadable("`budgets` has no readable budget", example)
    budgets = {}
    for agent, text in value.items():
        allowance = read_allowance(text) if isinstance(text, str) else None
        if allowance is None:
            raise Unreadable(f"`{agent}` has no readable budget", example)
        budgets[agent] = allowance
    return budgets


def _locale(value: Value) -> Locale:
    if locale := isinstance(value, str) and read_locale(value):
        return locale
    raise Unreadable(f"the locale {value!r} is not known", "Give a language and a country, such as en-GB or de-CH.")


def _consolidation(value: Value) -> Consolidation:
    items = {"on": value} if isinstance(value, str) else _mapping(value, Consolidation, "`consolidation`", "{on: true}")
    values: dict[str, Any] = {key: (_flag if key == "on" else _number)(item, key) for key, item in items.items()}
    if max(values.values(), default=0) > 10**6:
        raise Unreadable("a number under `consolidation` is too large", "To stop the passes, write `on: false`.")
    return Consolidation(**values)


def _learning(value: Value) -> Learning:
    items = _mapping(value, Learning, "`mnestome`", "`mnestome: {half_life: 5000}`")
    values: dict[str, Any] = {
        key: (_flag if key == "suggest_on_prompt" else _whole)(item, key) for key, item in items.items()
    }
    return Learning(**values)


def _several(value: Value) -> tuple[str, ...]:
    """A list, or one line with commas."""
    if isinstance(value, dict) or any(not isinstance(item, str) for item in value):
        raise Unreadable("this must be a plain list", "For example: `[one, two]`")
    return tuple(filter(None, map(str.strip, value.split(",") if isinstance(value, str) else strings(value))))


_READERS: dict[str, Callable[[Value], object]] = {
    "format": _format,
    "model": _model,
    "weights": _weights,
    "rules": _rules,
    "muted": lambda value: tuple(strings(value)),
    "wake_cap": lambda value: _whole(value, "wake_cap", LEAST_CAP),
    "chain_cap": lambda value: _whole(value, "chain_cap"),
    "budgets": _budgets,
    "review_unasked": lambda value: _flag(value, "review_unasked"),
    "never_propose": _several,
    "stale_after_days": lambda value: _whole(value, "stale_after_days"),
    "performing_phrases": _several,
    "check_claims": lambda value: _flag(value, "check_claims"),
    "locale": _locale,
    "consolidation": _consolidation,
    "mnestome": _learning,
}
