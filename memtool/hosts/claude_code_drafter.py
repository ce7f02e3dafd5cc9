"""Claude Code as the drafter."""

import os
from pathlib import Path

from memtool.hosts.claude_code import ClaudeCode
from memtool.hosts.drafting import Failure, HostDrafter, Reply, Run, key_in, server_in, tokens_in
from memtool.hosts.values import Data, mapping, objects_with, parsed_object, text_in
from memtool.machine.state import read_disposable

_MODEL = "haiku"
_COUNTS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class ClaudeCodeDrafter(HostDrafter):
    host: ClaudeCode = ClaudeCode()
    login = "claude auth login"

    def account(self, run: Run) -> str:
        done = run(["auth", "status"])
        status = parsed_object(done.output)
        if "loggedIn" not in status:
            raise self.failed(done.errors.strip() or "it does not say who is logged in")
        if not status["loggedIn"]:
            return ""
        # A watcher inherits the settings' variables from the host, and a terminal does not. Both must see one account.
        variables = os.environ | mapping(read_disposable(self.host.hooks_file).get("env"))
        if (provider := text_in(status, "apiProvider")) not in ("", "firstParty"):
            payer = f"your account at {provider}"
        elif source := text_in(status, "apiKeySource"):
            payer = key_in(source, text_in(variables, source))
        elif email := text_in(status, "email"):
            organisation = text_in(status, "orgName", "orgId")
            payer = f"the Claude plan of {email}" + (f" ({organisation})" if organisation else "")
        else:
            payer = f"the login of Claude Code ({text_in(status, 'authMethod')})"
        return payer + server_in(text_in(variables, "ANTHROPIC_BASE_URL"))

    def ask(self, run: Run, instructions: Path, prompt: str, model: str) -> Reply:
        arguments = ["-p", *self.host.sealing_options([]), "--model", model or _MODEL, "--effort", "low"]
        # Only the stream of events says when a limit resets.
        arguments += ["--system-prompt-file", str(instructions), "--output-format", "stream-json", "--verbose"]
        done = run(arguments, prompt, {"CLAUDE_CODE_MAX_RETRIES": "0"})
        events = {text_in(event, "type"): event for event in objects_with(done.output, b'"type"')}
        if not (result := events.get("result")):
            raise self.failed(done.errors.strip() or f"status {done.status}")
        if result.get("is_error"):
            raise self._failure(result, mapping(events.get("rate_limit_event", {}).get("rate_limit_info")))
        return Reply(text_in(result, "result"), tokens_in(result.get("usage"), *_COUNTS))

    def _failure(self, result: Data, limit: Data) -> Failure:
        message = text_in(result, "result", "subtype")
        error, status = result.get("api_error"), result.get("api_error_status")
        if error == "usage_limit_reached":
            resets = limit.get("resetsAt")
            return self.limit_reached(message, resets if isinstance(resets, int | float) else None)
        if error == "no_credential" or status == 401:
            return self.not_logged_in(message)
        if status in (429, 529):
            return self.busy(message)
        if status is None and "connect" in message.lower():
            return self.unreachable(message)
        if result.get("stop_reason") == "refusal":
            return self.refused(tokens_in(result.get("usage"), *_COUNTS))
        return self.failed(message)
