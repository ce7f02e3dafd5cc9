"""Claude Code and Codex as the drafter, by their name alone. Every key, login and note here is made up."""

import base64
import json
import os
import threading
import time
from datetime import UTC, datetime

import pytest
from hosts import eventually
from model_api import REFUSAL, Error
from programs import INSTALLED, KEY, only
from support import refused, write

from memtool.readings import consent, drafter, running, usage
from memtool.readings.passes import Asking, read_unread

NOTE = "The quince tree was planted in October."
REPLY = json.dumps({"facts": [{"n": 1, "quote": "port 5433", "matter": "staging database port", "says": "5433"}]})
both = only("claude-code", "codex")


@pytest.fixture
def store(program, monkeypatch):
    """Of a vault whose drafter is its connected host. This process then has that host's environment."""
    program.env["PATH"] = f"{INSTALLED}{os.pathsep}{program.env['PATH']}"
    program.memtool("--vault", program.vault.path, "drafter", program.name)
    with monkeypatch.context() as patch:
        patch.setattr("os.environ", program.env)
        yield program.vault._store


def log_in_to_a_plan(program, owner="one"):
    if program.name == "claude-code":
        program.env.pop("ANTHROPIC_API_KEY", None)
        login = {"accessToken": KEY, "refreshToken": KEY, "expiresAt": 4102444800000, "subscriptionType": "max"}
        login["scopes"] = ["user:inference", "user:profile"]
        write(program.home, ".claude/.credentials.json", json.dumps({"claudeAiOauth": login}))
        settings = json.loads((program.home / ".claude.json").read_text())
        account = {"emailAddress": f"{owner}@example.invalid", "organizationUuid": owner, "accountUuid": owner}
        write(program.home, ".claude.json", json.dumps(settings | {"oauthAccount": account}))
    else:
        config = (program.home / ".codex/config.toml").read_text()
        config = config.replace('env_key = "MADE_UP_KEY"', "requires_openai_auth = true")
        if "chatgpt_base_url" not in config:
            config = f'chatgpt_base_url = "{program.api.url}"\n{config}'
        write(program.home, ".codex/config.toml", config)
        program.env["CODEX_REFRESH_TOKEN_URL_OVERRIDE"] = f"{program.api.url}/oauth/token"
        claims = base64.urlsafe_b64encode(json.dumps({"exp": 4102444800}).encode()).decode().rstrip("=")
        tokens = dict.fromkeys(("id_token", "access_token", "refresh_token"), f"e30.{claims}.made-up")
        login = {"tokens": tokens | {"account_id": owner}, "last_refresh": datetime.now(UTC).isoformat()}
        write(program.home, ".codex/auth.json", json.dumps(login))


def add_a_hook_and_a_server(program, trace):
    """Of the person's own. Each would leave a file that begins with `trace`."""
    hooks = program.home / (".claude/settings.json" if program.name == "claude-code" else ".codex/hooks.json")
    settings = json.loads(hooks.read_text())
    for event in ("SessionStart", "UserPromptSubmit", "Stop"):
        settings["hooks"][event].append({"hooks": [{"type": "command", "command": f"touch {trace}-hook"}]})
    hooks.write_text(json.dumps(settings))
    if program.name == "claude-code":
        settings = json.loads((program.home / ".claude.json").read_text())
        settings["mcpServers"]["other"] = {"command": "touch", "args": [f"{trace}-server"]}
        write(program.home, ".claude.json", json.dumps(settings))
    else:
        config = (program.home / ".codex/config.toml").read_text()
        server = f'[mcp_servers.other]\ncommand = "touch"\nargs = ["{trace}-server"]\n'
        notify = f'notify = ["sh", "-c", "touch {trace}-hook"]\n'
        write(program.home, ".codex/config.toml", f"{notify}{config}\n{server}")


@both
def test_it_gets_no_tool_or_file_runs_nothing_and_keeps_no_history(program, store, tmp_path):
    diary = write(program.vault, "diary.md", "---\nprivate: true\n---\nThe zebra costume is in the shed.\n")
    write(program.home, ".codex/skills/pruning/SKILL.md", "---\nname: pruning\ndescription: Cut\n---\nA zebra skill.\n")
    add_a_hook_and_a_server(program, tmp_path / "trace")
    text = f"/clear {NOTE} See @{diary} and $pruning, for $45."
    program.api.without_tools = lambda request: request.text[request.text.index("/clear") :].partition("\n")[0]
    program.api.tokens = 700

    assert drafter.ask(store, "Repeat the note.", text) == text
    (request,) = program.api.all_requests
    assert not request.tools
    assert "zebra" not in request.text
    assert len(json.dumps(request.body)) < 6000
    assert "Repeat the note." in request.text
    said = [turn for turn in request.body.get("messages") or request.body["input"] if turn.get("role") == "user"]
    assert running.OPENING in str(said)
    assert "Repeat the note." not in str(said)
    assert usage.usage_of(store).asked == 701
    assert not list(tmp_path.glob("trace-*"))
    assert not (store.state / "fired").exists()
    assert not [file for file in program.home.rglob("*") if file.is_file() and NOTE.encode() in file.read_bytes()]

    # The same hook and server do run in a session of the person's.
    program.run("Hello.")
    eventually(lambda: len(list(tmp_path.glob("trace-*"))) == 2)


@both
def test_the_model_is_a_cheap_one_or_the_persons_choice(program, store):
    if program.name == "codex":
        config = (program.home / ".codex/config.toml").read_text().replace('model_provider = "stand-in"\n', "")
        write(program.home, ".codex/config.toml", f'openai_base_url = "{program.api.url}/v1"\n{config}')
        program.env["CODEX_API_KEY"] = KEY
    drafter.ask(store, "Read.", NOTE)
    consent.set_drafter(store, None, model="made-up-model")
    drafter.ask(store, "Read.", NOTE)
    cheap, chosen = (request.body["model"] for request in program.api.all_requests)
    assert "haiku" in cheap or "luna" in cheap
    assert chosen == "made-up-model"
    assert not program.api.requests
    assert program.api.all_requests[0].body.get("service_tier") is None


@only("claude-code")
def test_the_variables_of_its_settings_hold_and_are_the_account(program, store):
    settings = json.loads((program.home / ".claude/settings.json").read_text())
    settings["env"] = {"ANTHROPIC_API_KEY": f"{KEY}-wxyz"}
    write(program.home, ".claude/settings.json", json.dumps(settings))
    del program.env["ANTHROPIC_API_KEY"]
    assert "…wxyz" in consent.terms_for(store, program.name).account
    drafter.ask(store, "Read.", NOTE)
    assert program.api.all_requests[0].headers["x-api-key"] == f"{KEY}-wxyz"


@only("codex")
def test_a_providers_own_token_and_headers_arrive(program, store):
    config = (program.home / ".codex/config.toml").read_text()
    secrets = f'experimental_bearer_token = "{KEY}"\nhttp_headers = {{"X-Team" = "garden"}}'
    write(program.home, ".codex/config.toml", config.replace('env_key = "MADE_UP_KEY"', secrets))
    drafter.ask(store, "Read.", NOTE)
    (request,) = program.api.all_requests
    assert (request.headers["Authorization"], request.headers["X-Team"]) == (f"Bearer {KEY}", "garden")
    assert request.body["model"] == "gpt-5.5"


@both
def test_a_plans_limit_pauses_it_until_the_reset(program, store):
    log_in_to_a_plan(program)
    consent.allow_background(store)
    resets = int(time.time()) + 3 * 3600
    limit = {"status": "rejected", "reset": str(resets), "representative-claim": "five_hour"}
    program.api.without_tools = Error(
        429,
        {"type": "usage_limit_reached", "message": "Limit reached.", "resets_at": resets, "plan_type": "plus"},
        {f"anthropic-ratelimit-unified-{key}": value for key, value in limit.items()},
    )
    with refused("refused", "limit of your plan"):
        drafter.ask(store, "Read.", NOTE, unasked=True)
    with refused("refused", "paused"):
        drafter.ask(store, "Read.", NOTE, unasked=True)
    used = usage.usage_of(store)
    assert 0 <= used.paused_until.timestamp() - resets <= 60
    assert used.unasked == 0
    assert len(program.api.all_requests) == 1
    assert "limit of your plan" in program.memtool("--vault", program.vault.path, "status")


@both
@pytest.mark.parametrize(
    ("step", "said"),
    [
        (Error(401, {"type": "authentication_error", "message": "No such key."}), "no login that works"),
        (Error(429, {"type": "rate_limit_error", "message": "Slow down."}), "busy"),
        (Error(400, {"type": "invalid_request_error", "message": "That is too odd."}), "too odd"),
        (REFUSAL, "refused this text"),
    ],
    ids=["key", "busy", "request", "refusal"],
)
def test_a_failure_is_named_and_pauses_it(program, store, step, said):
    program.api.without_tools = step
    with refused("refused", said):
        drafter.ask(store, "Read.", NOTE)
    assert usage.usage_of(store).paused_until


@both
def test_another_account_or_none_stops_unasked_reading(program, store):
    log_in_to_a_plan(program, "one")
    consent.allow_background(store)
    assert drafter.ask(store, "Read.", NOTE, unasked=True)
    log_in_to_a_plan(program, "two")
    assert "The account has changed" in program.memtool("--vault", program.vault.path, "status")
    with refused("refused", "account has changed"):
        drafter.ask(store, "Read.", NOTE, unasked=True)
    consent.allow_background(store)
    assert drafter.may_read_unasked(store)

    (program.home / (".codex/auth.json" if program.name == "codex" else ".claude/.credentials.json")).unlink()
    with refused("refused", "not logged in", " login`"):
        drafter.ask(store, "Read.", NOTE, unasked=True)
    assert len(program.api.all_requests) == 1


@only("codex")
def test_a_login_that_cannot_be_renewed_is_named(program, store):
    log_in_to_a_plan(program)
    program.api.without_tools = Error(401, {"code": "refresh_token_expired", "message": "It is too old."})
    with refused("refused", "no login that works", "codex login"):
        drafter.ask(store, "Read.", NOTE)


@both
def test_a_service_that_is_down_is_named_and_costs_nothing(program, store):
    program.api.close()
    with refused("refused", "could not reach"):
        drafter.ask(store, "Read.", NOTE)
    assert usage.usage_of(store).asked == 0


@only("claude-code")
def test_a_key_that_wins_over_the_login_is_another_account(program, store):
    log_in_to_a_plan(program)
    consent.allow_background(store)
    program.env["ANTHROPIC_API_KEY"] = KEY
    assert not drafter.may_read_unasked(store)
    failure = usage.usage_of(store).failure
    assert "one@example.invalid" in failure
    assert "ANTHROPIC_API_KEY" in failure
    assert KEY not in failure


@both
def test_without_a_login_an_asked_call_says_how_to_log_in(program, store):
    program.env.pop("ANTHROPIC_API_KEY", None)
    program.env.pop("MADE_UP_KEY", None)
    with refused("refused", "no login that works", " login`"):
        drafter.ask(store, "Read.", NOTE)


@both
def test_prose_in_place_of_json_loses_nothing_and_is_not_asked_for_again(program, store):
    consent.allow_background(store)
    consent.allow_backlog(store)
    unread = program.vault.unread()
    program.api.without_tools = "Sorry, I would rather chat."
    for _ in range(2):
        read_unread(program.vault._index, Asking(unasked=True, everything=True))
    assert len(program.api.all_requests) == 1
    assert program.vault.unread() == unread

    program.api.without_tools = REPLY
    assert program.vault.consolidate().readings.facts == 1
    (reading,) = (program.vault.path / "readings").rglob("*staging*.yaml")
    assert f"by: {program.name}" in reading.read_text()


@both
def test_a_host_that_hangs_is_ended(program, store):
    is_over = threading.Event()
    program.api.without_tools = lambda _: is_over.wait(60) and "Too late."
    consent.set_drafter(store, None, seconds=5)
    with refused("refused", "within 5 seconds"):
        drafter.ask(store, "Read.", NOTE)
    is_over.set()
