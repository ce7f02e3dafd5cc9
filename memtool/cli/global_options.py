"""The options that stand before the command, and what they mean for the commands that it suggests."""

import re

from memtool.cli.commands import MODULES
from memtool.machine.locate import find_vault, program_for

# In backticks, on a line of its own, or in a list of next steps.
_SUGGESTED = r"(?m)((?:^ *|`|[:,] ))memtool (?=([a-z-]+))"


class GlobalOptions:
    vault: str | None = None
    yes: bool = False


global_options = GlobalOptions()


def with_vault_named(text: str) -> str:
    """The text with `--vault` in each command that it suggests, if without that they would act on another vault."""
    if not global_options.vault or "memtool " not in text:
        return text
    vault = find_vault(global_options.vault) or ""
    if find_vault() in (None, vault):
        return text

    def named(suggestion: re.Match[str]) -> str:
        needs_a_vault = suggestion[2] in MODULES and suggestion[2] not in ("init", "clone", "demo")
        return f"{suggestion[1]}{program_for(vault)} " if needs_a_vault else suggestion[0]

    return re.sub(_SUGGESTED, named, text)
