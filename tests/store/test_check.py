import pytest
from support import TOKEN, git, write


@pytest.mark.parametrize(
    ("path", "content", "line", "severity"),
    [
        ("n.md", "ok\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", 2, "damage"),
        ("n.md", "---\n\nid: first\n---\n", 3, "damage"),
        ("n.md", f"ok\n{TOKEN}\n", 2, "damage"),
        ("n.md", b"\0\0\0\1\2\3\0\0\0", 1, "damage"),
        ("n.md", "---\ntitle: A: b\n---\n", 2, "untidy"),
        ("n.md", "---\nid: x\nsource: read\n---\n", 3, "untidy"),
        ("n.md", "---\ndate: soon\n---\n", 2, "untidy"),
        ("n.md", "---\ndate: a\nnever closed\n", 1, "untidy"),
        ("memtool.yaml", "format: 1\ncolour: blue\n", 2, "untidy"),
        ("memtool.yaml", "format: 1\nrules: [{folder: Dairy, private: true}]\n", 1, "untidy"),
        ("questions.yaml", "\n- question: q\n  answers: [gone]\n", 2, "untidy"),
    ],
)
def test_check_finds_the_place_and_names_the_repair(rough, path, content, line, severity):
    write(rough, "a.md", "---\nid: first\n---\nAn example:\n```\n<<<<<<< HEAD\n=======\n>>>>>>> x\n```\n")
    write(rough, path, content)
    found = rough.check()
    assert [(problem.path, problem.line, problem.severity) for problem in found.problems] == [(path, line, severity)]
    assert found.problems[0].repair
    assert found.ok == (severity == "untidy")


def test_check_notices_lost_history(rough):
    saved = rough.remember("A fact.")
    blob = git(rough, "rev-parse", f"HEAD:{saved.path}")
    place = rough.path / ".git/objects" / blob[:2] / blob[2:]
    place.chmod(0o600)
    place.unlink()
    assert [(problem.path, problem.severity) for problem in rough.check().problems] == [(".git", "damage")]


def test_check_needs_no_index(rough):
    write(rough, "n.md", "A fact.")
    assert rough.check().files == 2
    assert not (rough.path / ".git/memtool/cache").exists()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("choices", '{"agents": '),
        ("choices", '{"agents": {"codex": {"share": "Own"}}}'),
        ("choices", '{"projects": [{"folder": "shop"}]}'),
        ("choices", '{"capture": null}'),
        ("sources", '{"notes": 7}'),
    ],
)
@pytest.mark.long
def test_a_damaged_record_of_this_machine_is_named_and_lets_no_agent_in(rough, memtool, host, name, text):
    rough.remember("The spare key is in the blue tin.")
    write(rough, f".git/memtool/{name}.json", text)
    assert f"{name}.json is damaged" in memtool("check", code=1)
    for command in ("status", "wake", *(("capture", "project", "connect codex --yes") if name == "choices" else ())):
        memtool(*command.split(), code=1)
        assert f"{name}.json is damaged" in memtool.errors
        assert "Hint" in memtool.errors
    assert "spare-key" not in host.start()
