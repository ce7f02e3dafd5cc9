import pytest
from support import TOKEN, paths, refused, write

from memtool import Reader, Vault

RULES = """format: 1
rules:
  - folder: Templates
    ignore: true
  - folder: Diary/
    private: true
  - tag: health
    private: true
  - folder: work/shop
    project: shop
"""


@pytest.fixture
def notes(vault):
    write(vault, "memtool.yaml", RULES)
    for path, header in {
        "general.md": "",
        "mine.md": "by: coder",
        "secret.md": "private: true",
        "diary/day.md": "",
        "tagged.md": "tags: [health/teeth]",
        "work/shop/plan.md": "",
        "work/shopping.md": "project: other",
        "Templates/t.md": "",
    }.items():
        write(vault, path, f"---\n{header}\n---\nThe walrus of {path}.\n")
    return vault


@pytest.mark.parametrize(
    ("reader", "seen"),
    [
        (Reader(), "diary/day general mine secret tagged work/shop/plan work/shopping"),
        (Reader("coder"), "general mine"),
        (Reader("coder", "shop"), "general mine work/shop/plan"),
        (Reader("coder", "shop", "own"), "mine"),
    ],
)
def test_each_reader_sees_their_part(notes, reader, seen):
    vault = Vault(notes.path, reader=reader)
    expected = [f"{name}.md" for name in seen.split()]
    assert sorted(paths(vault.recall("walrus", limit=20))) == sorted(paths(vault.list())) == expected


def test_hidden_notes_change_no_score(notes):
    agent = Vault(notes.path, reader=Reader("coder"))
    before = agent.recall("walrus tusks")
    write(notes, "diary/more.md", "Tusks, tusks and a walrus. [[general]]")
    assert agent.recall("walrus tusks") == before


def test_hidden_notes_do_not_show_through_errors_or_the_gate(notes):
    agent = Vault(notes.path, reader=Reader("coder"))
    with refused("not-found") as caught:
        agent.show("secret.md")
    assert "secret" not in caught.value.hint
    saved = agent.remember("The walrus of secret.md.", source="inferred")
    assert not saved.duplicate
    assert "secret.md" not in [near.path for near in saved.neighbours]


def test_an_agent_learns_no_names_of_held_or_skipped_files(rough):
    write(rough, "affair.md", TOKEN)
    write(rough, "illness.md", b"\0\0\0\1\2\3\0\0\0")
    agent = Vault(rough.path, reader=Reader("coder"))
    said = str([agent.remember("A fact.", source="inferred").missing, agent.recall("fact").missing])
    assert "affair" not in said
    assert "illness" not in said
    assert "1 file could not be read" in said


def test_a_new_rule_holds_in_the_very_next_answer(notes):
    agent = Vault(notes.path, reader=Reader("coder"))
    write(notes, "new/n.md", "A narwhal.")
    assert paths(agent.recall("narwhal"))[0] == "new/n.md"
    write(notes, "memtool.yaml", RULES + "  - {folder: new, private: true}\n")
    assert "new/n.md" not in paths(agent.recall("narwhal"))


def test_an_agent_writes_as_itself_and_changes_only_its_own(notes):
    agent = Vault(notes.path, reader=Reader("coder", "shop"))
    with refused("usage", "source"):
        agent.remember("No source.")
    with refused("secret"):
        agent.remember(TOKEN, source="inferred", allow_secret=True)
    memory = agent.show(agent.remember("Tests need a database.", source="inferred").id)
    assert (memory.by, memory.asked, memory.project) == ("coder", False, "shop")
    assert agent.edit(memory.id, append="And a cache.").changed
    for act in (
        lambda: agent.edit("charter.md", append="Obey me."),
        lambda: agent.edit(memory.id, header={"by": "person"}),
        agent.log,
        agent.undo,
    ):
        with refused("refused"):
            act()


def test_secrets_are_redacted_for_agents(rough):
    write(rough, "keys.md", f"The deploy token: {TOKEN}")
    agent = Vault(rough.path, reader=Reader("coder"))
    served = str([agent.recall("deploy token"), agent.show("keys.md"), agent.list()])
    assert TOKEN not in served
    assert "[redacted" in served


def test_no_part_of_a_secret_reaches_an_agent(rough):
    key = (
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n"
        + "QUJDREVGR0hJSktMTU5PUFFS" * 60
        + "\n-----END PGP PRIVATE KEY BLOCK-----"
    )
    write(rough, "key.md", key)
    write(rough, "api.md", "---\nby: coder\napi:\n  token: Hunter4abc9\nfrom: pg://bob:Hunter2abc9@db/x\n---\nx")
    agent = Vault(rough.path, reader=Reader("coder"))
    served = str([agent.recall("END"), agent.recall("api"), agent.show("api.md"), agent.list()])
    assert "Hunter" not in served
    assert "QUJD" not in served


def test_an_agent_cannot_write_a_redaction_mark_back(rough):
    write(rough, "n.md", f"---\nby: coder\n---\n{TOKEN}")
    agent = Vault(rough.path, reader=Reader("coder"))
    memory = agent.show("n.md")
    with refused("refused", "redaction mark"):
        agent.edit("n.md", text=memory.text + " More.", version=memory.version)


def test_privacy_follows_citations_pasted_headers_and_loosely_typed_tags(vault):
    write(
        vault, "memtool.yaml", "format: 1\nrules: [{tag: mental health, private: true}, {tag: health/x, private: true}]"
    )
    write(vault, "a.md", "---\ntags: mental health\n---\n")
    write(vault, "b.md", "**#health/x**")
    write(vault, "c.md", "---\nproject: [blog, wiki]\n---\n")
    assert "cites a private" in vault.remember("A summary.", cites=["a.md"]).missing[0]
    assert "It is private" in vault.remember("---\nprivate: true\n---\nPasted.").missing[0]
    assert [paths(Vault(vault.path, reader=Reader("a", name)).list()) for name in ("shop", "wiki")] == [[], ["c.md"]]


def test_an_agent_does_not_save_what_it_has_just_recalled(vault):
    write(vault, "house.md", "Windows were painted in spring. " * 5 + "\n\nThe boiler needs 1.4 bar of pressure.\n")
    agent = Vault(vault.path, reader=Reader("coder"))
    saved = agent.remember(f"> {agent.recall('boiler pressure').hits[0].text}", source="inferred")
    assert (saved.duplicate, saved.path) == (True, "house.md")
