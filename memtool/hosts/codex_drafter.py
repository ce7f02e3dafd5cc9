"""Codex as the drafter."""

import json
import os
import re
import tomllib
from datetime import datetime, timedelta
from pathlib import Path

from memtool.hosts.codex import Codex
from memtool.hosts.drafting import Failure, HostDrafter, Reply, Run, key_in, server_in, tokens_in
from memtool.hosts.values import Data, mapping, mappings, objects_with, parsed_object, text_in
from memtool.machine.state import read_disposable

_MODEL = "gpt-6-luna"
_OPTIONS = "--json --ephemeral --ignore-user-config --ignore-rules --skip-git-repo-check --sandbox read-only"
_FEATURES_OFF = (
    "hooks plugins apps memories shell_tool view_image multi_agent goals image_generation sleep_tool tool_suggest "
    "shell_snapshot unbounded_connection_retries"
)
_SETTINGS = {
    "approval_policy": "never",
    "web_search": "disabled",
    "model_reasoning_effort": "low",
    "project_doc_max_bytes": 0,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "agents.enabled": False,
    "skills.include_instructions": False,
    "skills.bundled.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "tools.update_plan.enabled": False,
}
_PERSONS_SETTINGS = "cli_auth_credentials_store forced_login_method chatgpt_base_url openai_base_url analytics"
"""What still holds of the person's settings, beside their provider. Others can start programs, as `notify` does."""
_PLAIN_MODEL: Data = {
    "tool_mode": None,
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "shell_type": "disabled",
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "default_service_tier": None,
}
"""A model's entry in the catalog brings tools that no setting takes away, and may choose a dearer tier."""
_RESET = r"again at (?:(\w{3}) (\d+)\w*, (\d{4}) )?(\d+:\d\d [AP]M)"


class CodexDrafter(HostDrafter):
    host: Codex = Codex()
    login = "codex login"

    def _config(self) -> Data:
        file = self.host.server_file
        try:
            return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
        except (OSError, ValueError) as error:
            # To go on without it could send the text to another provider than the person's.
            raise Failure(f"cannot read {file} ({error})", "Repair that file.", 0) from None

    def account(self, run: Run) -> str:
        config = self._config()
        name, provider = _provider_in(config)
        server = server_in(text_in(provider, "base_url") or text_in(config, "openai_base_url"))
        if variable := text_in(provider, "env_key"):
            return key_in(variable, os.environ[variable]) + server if os.environ.get(variable) else ""
        if name != "openai" and not provider.get("requires_openai_auth"):
            return f"your account at {name}{server}"
        if key := os.environ.get("CODEX_API_KEY"):
            return key_in("CODEX_API_KEY", key) + server
        done = run(["login", "status"])
        if done.status:
            return ""
        # Codex does not say whose login it is. The account's id is no token, and nothing else is taken from this file.
        owner = text_in(read_disposable(self.host.folder / "auth.json").get("tokens"), "account_id")
        kind = done.errors.strip().rpartition("\n")[2].removeprefix("Logged in using ")
        return f"the login of Codex ({kind}{f', account …{owner[-8:]}' if owner else ''}){server}"

    def ask(self, run: Run, instructions: Path, prompt: str, model: str) -> Reply:
        config, listed = self._config(), run(["debug", "models", "--bundled"])
        models = mappings(parsed_object(listed.output).get("models"))
        if not models:
            raise self.failed(listed.errors.strip() or "it lists no models")
        catalog = instructions.with_name("catalog.json")
        catalog.write_text(json.dumps({"models": [entry | _PLAIN_MODEL for entry in models]}), encoding="utf-8")
        name, provider = _provider_in(config)
        # Another provider need not have the cheap model.
        has_cheap_model = name == "openai" and any(entry.get("slug") == _MODEL for entry in models)
        model = model or (_MODEL if has_cheap_model else text_in(config, "model"))
        provider, variables = _without_keys(provider)
        settings = {key: config[key] for key in _PERSONS_SETTINGS.split() if key in config} | _SETTINGS
        settings |= {f"features.{feature}": False for feature in _FEATURES_OFF.split()}
        settings |= {"model_instructions_file": str(instructions), "model_catalog_json": str(catalog)}
        settings["model_provider"] = name
        if provider:
            settings["model_providers"] = {name: provider}
        if model:
            settings["model"] = model
        options = [word for key, value in settings.items() for word in ("-c", f"{key}={_toml(value)}")]
        done = run(["exec", *_OPTIONS.split(), *options, "-"], prompt, variables)

        events = list(objects_with(done.output, b'"type"'))
        last = {text_in(event, "type"): event for event in events}
        if "turn.completed" not in last:
            message = text_in(last.get("turn.failed", {}).get("error"), "message")
            raise self._failure(message or done.errors.strip() or f"status {done.status}")
        tokens = tokens_in(last["turn.completed"].get("usage"), "input_tokens", "output_tokens")
        items = [mapping(event.get("item")) for event in events if event.get("type") == "item.completed"]
        replies = [text_in(item, "text") for item in items if item.get("type") == "agent_message"]
        if not replies:
            raise self.refused(tokens)
        return Reply(replies[-1], tokens)

    def _failure(self, message: str) -> Failure:
        """The failure that a message tells of. Codex gives no code for one."""
        if "usage limit" in message:
            return self.limit_reached(message, _reset_in(message))
        if re.search(r"status:? 401|Missing environment variable|(?i:(?:log|sign) in again)", message):
            return self.not_logged_in(message)
        if re.search(r"status:? (?:429|5\d\d)|high demand|at capacity", message):
            return self.busy(message)
        if "error sending request" in message:
            return self.unreachable(message)
        return self.failed(message)


def _provider_in(config: Data) -> tuple[str, Data]:
    """The chosen provider's name, and its table if it is not built in."""
    name = text_in(config, "model_provider") or "openai"
    return name, mapping(mapping(config.get("model_providers")).get(name))


def _without_keys(provider: Data) -> tuple[Data, dict[str, str]]:
    """The provider with its token and headers moved into variables, since every user can see a command line."""
    provider, variables = dict(provider), {}
    if token := provider.pop("experimental_bearer_token", None):
        variables[provider.setdefault("env_key", "MEMTOOL_PROVIDER_KEY")] = str(token)
    for number, (header, value) in enumerate(mapping(provider.pop("http_headers", None)).items()):
        variable = f"MEMTOOL_PROVIDER_HEADER_{number}"
        variables[variable] = str(value)
        provider["env_http_headers"] = {header: variable} | mapping(provider.get("env_http_headers"))
    return provider, variables


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)


def _reset_in(message: str) -> float | None:
    """When a limit ends. Codex gives the local time to the minute, with the day unless that is today."""
    if not (match := re.search(_RESET, message)):
        return None
    day = " ".join(match.groups()[:3]) if match[1] else f"{datetime.now():%b %d %Y}"
    try:
        return (datetime.strptime(f"{day} {match[4]}", "%b %d %Y %I:%M %p") + timedelta(minutes=1)).timestamp()
    except ValueError:
        return None
