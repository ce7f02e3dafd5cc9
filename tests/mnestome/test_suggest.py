"""Commands from sessions: what `suggest` and the briefing give of them."""

import pytest
from support import TOKEN, git, read, write
from toolbox import mnest

from memtool.charter.shell_steps import steps_in
from memtool.mnestome.command_names import name_of

READ, EDIT = ("Read", {"file_path": "a.py"}), ("Edit", {"file_path": "a.py"})
CHANGE = {"add a discount field": [READ, "ls src", EDIT, "make fmt && make lint", "cat a.py", "make test 2>&1"]}


def test_the_lines_come_in_their_usual_order_and_without_what_every_project_has(shop_floor, vault):
    shop_floor.work(*[CHANGE] * 3)
    found = shop_floor.agent().suggest("add another discount field")
    assert [executor.command for executor in found.executors] == ["make fmt", "make lint", "make test"]
    assert found.executors[2].why == "used for 3 similar requests; last passed 2026-01-03"
    assert found.executors[2].passed == "2026-01-03"
    assert mnest(vault, "Read", "make test").uses == 3, "one request, though the agent spoke between its calls"
    assert shop_floor.commands(after="make lint", limit=1) == ["make test"]
    assert shop_floor.commands(after="Edit", limit=1) == ["make fmt"]
    assert shop_floor.commands(after="cd x && make fmt 2>&1", limit=1) == ["make lint"]


def test_a_rare_request_gets_its_own_command_first_however_long_ago(shop_floor):
    shop_floor.work(*[{"cut a release": ["./scripts/release.sh --sign"]}] * 4, *[CHANGE] * 9)
    assert shop_floor.commands("cut a release")[0] == "./scripts/release.sh --sign"


def test_what_is_usual_is_not_passed_off_as_an_answer(shop_floor):
    shop_floor.work(*[CHANGE] * 3)
    found = shop_floor.agent().suggest("who won the cup final")
    assert found.missing == ["Nothing like this has been done before. These are only what is usual here."]
    assert all("other requests" in executor.why for executor in found.executors)


@pytest.mark.parametrize(
    ("ran", "given"),
    [
        (["pytest -q tests/a.py", "pytest -q tests/b.py tests/c.py"], "pytest -q <value>"),
        (["pytest -q tests/unit | tail -5", "pytest -q tests/unit 2>&1"], "pytest -q tests/unit"),
        (["./seed.sh --customer=Mendel"], "./seed.sh --customer=<value>"),
        (["cd /home/someone/shop && make test", "cd ~/code/shop/ && make test"], "make test"),
        (["cd /home/someone/shop/web && npm test"] * 2, "cd web && npm test"),
        (
            [". .venv/bin/activate && CI=1 python manage.py test"] * 2,
            ". .venv/bin/activate && CI=1 python manage.py test",
        ),
        ([f"API_TOKEN={TOKEN} make e2e"] * 2, "API_TOKEN=<value> make e2e"),
        (["git commit -m \"$(cat <<'EOF'\nA message\nEOF\n)\""] * 2, "git commit -m <value>"),
        (["go test -run 'A|B' ./... > /dev/null"] * 2, "go test -run 'A|B' ./..."),
        ([f"mypy {'src/a.py ' * 60}"] * 2, "mypy <value>"),
    ],
)
def test_a_line_recurs_or_is_made_general(shop_floor, ran, given):
    shop_floor.work(*({"check it": [line]} for line in ran))
    assert shop_floor.commands("check it") == [given]


@pytest.mark.parametrize(
    "call",
    [
        "make test | tail",
        "make test || true",
        "make test; ls",
        ("Bash", {"command": "make test", "run_in_background": True}),
    ],
)
def test_a_run_whose_end_is_hidden_is_not_said_to_have_passed(shop_floor, call):
    shop_floor.work(*[{"run the tests": [call]}] * 2)
    (found,) = shop_floor.agent().suggest("run the tests").executors
    assert (found.command, found.passed) == ("make test", None)
    assert found.why.endswith("last ran 2026-01-02")


def test_a_command_that_keeps_failing_is_not_given_until_it_passes(shop_floor):
    passing, mended, failing = ({"run the tests": calls} for calls in (["tox"], ["!tox", "!tox", "tox"], ["!tox"]))
    shop_floor.work(passing, passing, mended, failing)
    assert (shop_floor.commands("run the tests"), shop_floor.routines()) == (["tox"], ["tox"])
    shop_floor.work(failing)
    assert (shop_floor.commands("run the tests"), shop_floor.routines()) == ([], [])
    shop_floor.work(passing)
    assert shop_floor.commands("run the tests") == ["tox"]


def test_a_replaced_command_fades_by_use_with_its_program(shop_floor):
    shop_floor.work(*[{"run the tests": ["npm test"], "bundle it": ["npm run build"]}] * 20)
    assert shop_floor.routines() == ["npm run build", "npm test"]
    shop_floor.work(*[{"run the tests": ["pnpm test"]}] * 2)
    assert shop_floor.routines() == ["pnpm test"]
    shop_floor.work(*[{"run the tests": ["pnpm test"]}] * 5)
    assert shop_floor.commands("run the tests") == ["pnpm test"]


def test_one_with_another_name_fades_first_for_its_own_requests(shop_floor):
    shop_floor.work(*[{"run the tests": ["jest"]}] * 10, *[{"run the tests": ["vitest run"]}] * 5)
    assert shop_floor.commands("run the tests") == ["vitest run"]
    shop_floor.work(*[{"run the tests": ["vitest run"]}] * 9)
    assert shop_floor.routines() == ["vitest run"]


def test_a_week_in_another_part_of_the_project_fades_nothing(shop_floor):
    shop_floor.work(*[{"mend the orders endpoint": ["pytest"]}] * 9, *[{"restyle the footer": ["vitest"]}] * 6)
    assert sorted(shop_floor.routines()) == ["pytest", "vitest"]
    assert shop_floor.commands("mend the refunds endpoint")[0] == "pytest"


def test_what_reaches_far_is_in_no_recipe_and_is_given_only_for_its_own_requests(shop_floor, vault):
    shop_floor.work(*[{"clear the carts": ["go vet", "go build", "psql -c 'DELETE FROM carts'", "make gen"]}] * 9)
    assert [card.refs for card in vault.synt().proposals] == [["go vet", "go build"]]
    assert "psql -c 'DELETE FROM carts'" in shop_floor.commands("clear the carts")
    assert not any("psql" in line for line in shop_floor.commands("who won the cup final"))


def test_a_second_form_that_recurs_is_named(shop_floor):
    shop_floor.work(*({"mend it": [f"pytest tests/{name}.py -x", "pytest -q"]} for name in "abc"))
    (found,) = shop_floor.agent().suggest("mend it").executors
    assert (found.command, found.why.rpartition("; ")[2]) == ("pytest -q", "also run as `pytest <value> -x`")


def test_two_commands_for_one_task_can_both_be_in_use(shop_floor):
    front, back = {"fix the button": ["npm test"]}, {"fix the parser": ["cargo test"]}
    shop_floor.work(*[front, back, back] * 4)
    assert shop_floor.routines() == ["cargo test", "npm test"]


def test_the_briefing_has_at_most_three_routines_and_nothing_that_ships(shop_floor):
    extra = ["git status", "make deploy", "npm run dev", "psql prod"]
    others = [{f"task {n}": [f"make check-{n % 3}", *extra]} for n in range(9)]
    shop_floor.work(*(CHANGE | other for other in others))
    assert shop_floor.routines() == ["make fmt && make lint && make test", "make check-2", "make check-1"]
    assert "(in 9 of the last 9 sessions; last passed 2026-01-09)" in shop_floor.agent().wake().text


def test_a_command_that_is_written_anew_each_time_is_no_routine(shop_floor):
    lines = ["go test -run A ./a"] * 2 + ["go test -v ./b", "go test ./c -count=1", "go test -race ./d"]
    shop_floor.work(*({"mend it": [line]} for line in lines))
    assert shop_floor.routines() == []
    assert "A" not in shop_floor.commands("which gardens have roses")[0]


def test_what_is_tried_in_a_scratch_folder_is_not_the_projects(shop_floor):
    shop_floor.work(*[{"try it": ["cd /tmp/try && npm test", "/tmp/built --help", "cd /tmp/shop && tox"]}] * 3)
    assert shop_floor.commands("try it") == ["tox"]


def test_what_a_check_forbids_is_not_given(shop_floor, vault):
    shop_floor.work(*[{"run the tests": ["npm test", "tsc"]}] * 3)
    write(vault, "charter.md", read(vault, "charter.md") + "\n- Use pnpm.\n  - deny command: `npm *`\n")
    assert (shop_floor.commands("run the tests"), shop_floor.routines()) == (["tsc"], ["tsc"])


def test_lines_stay_in_their_project_and_follow_their_log(shop_floor, vault):
    shop_floor.work(*[{"run the tests": ["pytest --ward=oncology"]}] * 3, project="clinic")
    shop_floor.work(*[{"run the tests": ["pytest -x"]}] * 3)
    assert (shop_floor.commands("run the tests"), shop_floor.routines()) == (["pytest -x"], ["pytest -x"])
    assert shop_floor.commands("run the tests", project=None) == []
    assert shop_floor.routines("clinic") == ["pytest --ward=oncology"]
    assert "in shop" in vault.suggest("run the tests").executors[0].why
    vault.erase(project="clinic", confirm=True)
    assert not any(b"oncology" in place.read_bytes() for place in (vault.path / ".git/memtool").rglob("*.sqlite*"))
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: sessions, private: true}]\n")
    assert (shop_floor.commands("run the tests"), shop_floor.routines()) == ([], [])


def test_a_steady_run_becomes_one_recipe_which_defuse_takes_back(shop_floor, vault):
    shop_floor.work(*[CHANGE] * 7)
    assert vault.synt().proposals == []
    shop_floor.work(CHANGE, {"try it": ["make test"]})
    (card,) = vault.synt().proposals
    assert card.refs == ["make fmt", "make lint", "make test"]
    vault.accept(card.id)
    (recipe,) = shop_floor.agent().suggest("add another discount field").executors
    assert (recipe.name, recipe.command) == ("fmt_lint_test", "make fmt && make lint && make test")
    assert vault.synt().proposals == []
    vault.defuse("fmt_lint_test", reason="They are quicker apart.")
    assert shop_floor.commands("add another discount field") == ["make fmt", "make lint", "make test"]
    assert (vault.synt().proposals, git(vault, "status", "--porcelain")) == ([], "")


@pytest.mark.long
def test_through_hooks_and_mcp_with_the_running_session(vault, host, memtool):
    def runs(session, *commands):
        session.start()
        session.prompt("mend the basket")
        for command in commands:
            session.send("PostToolUse", tool_name="Bash", tool_input={"command": command})

    for session in (host.another(), host.another()):
        runs(session, "make lint", "make test")
        session.reply("Done.")
        session.end()
    vault.traces()
    assert "- `make lint && make test` (in 2 of the last 2 sessions; last passed" in host.start()
    runs(host, "make lint", "./smoke.sh", "make lint", "./smoke.sh")
    with host.serving() as agent:
        said = agent.call("suggest", after="make lint")
    assert "- `./smoke.sh`: followed make lint 1 time; last passed" in said
    assert not any(word in said for word in ("trace", "frontier", "executor", "mnest"))
    assert "1. make lint  used for 2 similar requests; last passed" in memtool("suggest", "mend the basket")


@pytest.mark.parametrize(
    ("line", "deciding"),
    [
        ("a && b 2>&1", ["a", "b"]),
        ("a | b && c;", ["b", "c"]),
        ("a 'x;y' \"|\"", ["a"]),
        ("set -o pipefail; a | b", ["a", "b"]),
        ("a &", []),
        ("a && b 'cut…", ["a", "b"]),
    ],
)
def test_the_steps_that_an_exit_status_speaks_for(line, deciding):
    assert [step.words[0] for step in steps_in(line) if step.decides] == deciding


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("pnpm --filter web test:e2e", "pnpm test:e2e"),
        ("bundle exec rspec spec/a", "rspec"),
        ("bash scripts/ci.sh", "ci.sh"),
        ("python3 /tmp/look.py", "python3"),
        ("./gradlew test", "gradlew test"),
    ],
)
def test_a_command_is_named_by_what_it_runs(line, name):
    assert name_of(line.split()) == name
