"""The fields of everyday spending that each language's file lists, each with its names and its usual items."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import NamedTuple

from memtool.ledgers.topics import Topic
from memtool.markdown.sentences import cue
from memtool.search.terms import index_terms, words
from memtool.text.language import languages


class Sign(NamedTuple):
    """A word that points to one field, or to one of several."""

    fields: frozenset[str]
    is_name: bool


def _key(phrase: str) -> tuple[str, ...]:
    """A drive is not driving, and whoever read something was not buying reading."""
    stems = (
        [word.removesuffix("s")] if word.endswith(("ing", "ings")) else index_terms(word) for word in words(phrase)
    )
    return tuple(stem for own in stems for stem in own)


@cache
def _signs() -> dict[tuple[str, ...], Sign]:
    found, names = defaultdict[tuple[str, ...], set[str]](set), set[tuple[str, ...]]()
    for field, listed in (pair for language in languages() for pair in language.data["fields"].items()):
        names.update(map(_key, listed.partition(":")[0].split(",")))
        for phrase in listed.replace(":", ",").split(","):
            found[_key(phrase)].add(field)
    return {key: Sign(frozenset(fields), key in names) for key, fields in found.items()}


@lru_cache(maxsize=4096)
def signs_in(text: str) -> tuple[Sign, ...]:
    """Two words go before one: a hot dog is no dog. And what was booked is no book."""
    stems, found = _key(cue("acquiring").sub(" ", text)), []
    while stems:
        size = 2 if stems[:2] in _signs() else 1
        found += [_signs()[stems[:size]]] if stems[:size] in _signs() else []
        stems = stems[size:]
    return tuple(found)


def fields_in(text: str) -> set[str]:
    signs = signs_in(text)
    chosen = [each for each in signs if each.is_name] or [each for each in signs if len(each.fields) == 1]
    return {field for each in chosen for field in each.fields}


@lru_cache(maxsize=256)
def fields_called(names: tuple[str, ...]) -> set[str]:
    """A topic has lost its small words: "eating" stands for "eating out"."""
    signs = (
        sign for key, sign in _signs().items() if sign.is_name and any(_key(name) in (key, key[:1]) for name in names)
    )
    return {field for each in signs for field in each.fields}


def fields_named(topic: Topic) -> set[str]:
    """Only a topic that is a whole field has its items: a helmet is no bike insurance."""
    return fields_called(topic.aspects[0] if len(topic.aspects) == 1 else ())


def examples() -> list[tuple[str, str]]:
    """Each English name and item with its field, for the model to compare with."""
    listed = languages()[0].data["fields"].items()
    return [(field, each.strip()) for field, own in listed for each in own.replace(":", ",").split(",")]
