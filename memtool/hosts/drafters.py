"""The hosts that serve as the drafter by their name alone."""

from memtool.hosts.claude_code_drafter import ClaudeCodeDrafter
from memtool.hosts.codex_drafter import CodexDrafter

DRAFTERS = {drafter.host.name: drafter for drafter in (ClaudeCodeDrafter(), CodexDrafter())}
