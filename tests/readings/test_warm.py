"""An open vault follows each change piece by piece, and must answer as one that was just opened. Text is invented."""

import random

import pytest
from readers import write_reading
from support import note, write

from memtool import Reader, Vault
from memtool.search import rows

NOTES = ("2026-01-05.md", "2026-02-05.md", "moved/2026-03-05.md")
MATTER, ASKED = "my broadband provider", "Who is my broadband provider?"


def answers(vault):
    recalled = vault.recall(ASKED)
    facts = [(fact.path, fact.line, fact.says, [earlier.path for earlier in fact.earlier]) for fact in recalled.facts]
    return facts, recalled.unread, recalled.missing, [item.path for item in vault.manifest().items]


def change(vault, host, chance, step):
    path, name = chance.choice(NOTES), f"Corvo{step}"
    text, place = f"My broadband provider is {name}.", vault.path / path
    match chance.choice(
        ["read", "read", "unread", "private", "edit", "move", "remove", "speak", "speak and read", "many"]
    ):
        case "read":
            write(vault, path, text)
            write_reading(vault, path, (name, MATTER, name))
        case "unread":
            write(vault, f"later-{step}.md", text)
        case "private":
            note(vault, f"later-{step}.md", text, private="true")
        case "edit" if place.exists():
            write(vault, path, f"{text}\n{place.read_text()}")
        case "move" if place.exists():
            place.rename(vault.path / f"moved-{step}.md")
        case "remove":
            place.unlink(missing_ok=True)
        case "speak":
            host.prompt(text)
        case "speak and read":
            host.prompt(text)
            write_reading(vault, vault.sessions().sessions[0].path, (name, MATTER, name))
        case "many":
            for number in range(6):
                write(vault, f"filler-{number}.md", f"The fence got coat {step}.")


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 5))])
def test_an_open_vault_answers_as_a_new_one_does(vault, host, seed, monkeypatch):
    monkeypatch.setattr(rows, "_GENERATIONS_KEPT", 8)
    write(vault, "memtool.yaml", "format: 2\nmodel: none\n")
    chance, readers, with_facts = random.Random(seed), [Reader(), Reader("coder", "shop")], 0
    with Vault(vault.path, reader=readers[0]) as person, Vault(vault.path, reader=readers[1]) as agent:
        for step in range(20):
            change(vault, host, chance, step)
            for reader, opened in zip(readers, (person, agent), strict=True):
                warm = answers(opened)
                with Vault(vault.path, reader=reader) as new:
                    assert warm == answers(new)
                with_facts += bool(warm[0])
    assert with_facts
