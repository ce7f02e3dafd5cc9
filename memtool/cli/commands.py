"""Every command by purpose, with its module. So `--help` loads nothing, and a command only its own module."""

import shutil
import textwrap

from memtool.cli.output import say

GROUPS = {
    "Everyday": {
        "remember": ("memories", "Save a memory."),
        "recall": ("recall", "Find the passages that answer a question."),
        "show": ("memories", "Print one memory, and where it came from."),
        "list": ("memories", "List memories, newest first."),
        "edit": ("memories", "Change a memory."),
        "forget": ("memories", "Remove a memory."),
        "undo": ("history", "Take back one operation."),
        "prune": ("prune", "Tidy up, one key for each finding."),
        "view": ("exchange", "See it all in your browser."),
        "sync": ("syncing", "Exchange work with your other machines."),
        "status": ("status", "Show what needs attention."),
    },
    "Starting": {
        "demo": ("upkeep", "Watch it work on an invented vault."),
        "init": ("upkeep", "Make a vault of a folder."),
        "clone": ("syncing", "Set up your vault on another machine."),
        "import": ("exchange", "Bring in another tool's memory."),
        "connect": ("connecting", "Give an agent this memory."),
        "disconnect": ("connecting", "Take it away again."),
        "export": ("exchange", "Write the memories for other tools."),
    },
    "Tidying": {
        "inbox": ("inbox", "Show the proposals that wait for you."),
        "accept": ("inbox", "Make a proposal's change."),
        "reject": ("inbox", "Say no to a proposal."),
        "promote": ("inbox", "Move a rule into the charter."),
        "verify": ("inbox", "Record that a memory is still true."),
        "drafter": ("inbox", "Name a command that drafts wordings."),
    },
    "Totals": {
        "ledger": ("ledgers", "Keep the total on one topic."),
        "consolidate": ("ledgers", "Bring the ledgers up to date."),
    },
    "Correcting an agent": {
        "correct": ("register", "File a correction."),
        "performing": ("register", "Interrupt an agent that puts on an act."),
        "register": ("register", "Show the failure modes."),
        "claims": ("register", "List a text's unmarked claims."),
    },
    "History": {
        "log": ("history", "Show who changed what, and why."),
        "snapshot": ("history", "Name the present state."),
        "rollback": ("history", "Go back to a snapshot."),
    },
    "Sessions": {
        "wake": ("sessions", "Print a session's briefing."),
        "handoff": ("sessions", "Leave a handoff for the next session."),
        "manifest": ("sessions", "List what there is, and its token cost."),
        "sessions": ("sessions", "List the session logs."),
        "injected": ("sessions", "Show what hooks gave to agents."),
        "mute": ("sessions", "Never offer a memory on a prompt."),
        "capture": ("choices", "Choose what is recorded."),
        "project": ("choices", "Name a project, or choose its vault."),
        "budget": ("choices", "Limit an agent's tokens."),
        "library": ("library", "Keep long texts, read in passages."),
        "say": ("library", "Write to an autonomous agent."),
    },
    "Learning from tools": {
        "suggest": ("mnestome", "Suggest the tools for a request."),
        "traces": ("mnestome", "Find the families of tools."),
        "run": ("executors", "Run a script."),
        "executor": ("executors", "List, read and approve scripts."),
        "record": ("mnestome", "Log which tools were used together."),
        "want": ("mnestome", "Record that a tool was missing."),
        "synt": ("mnestome", "Propose a new executor."),
        "fuse": ("mnestome", "Make one executor of two."),
        "defuse": ("mnestome", "Take a fusion back."),
        "age": ("mnestome", "Report what has fallen out of use."),
        "freeze": ("mnestome", "Stop decay and the ager."),
        "defrost": ("mnestome", "Resume them."),
    },
    "Looking after it": {
        "check": ("upkeep", "Name what is damaged or untidy."),
        "index": ("upkeep", "Fetch the model, and finish the vectors."),
        "source": ("upkeep", "Read folders that another program keeps."),
        "eval": ("measure", "Measure recall on your own questions."),
        "helpful": ("measure", "Add such a question."),
        "watch": ("connecting", "Keep the index warm."),
        "serve": ("connecting", "Run the MCP server. Hosts start it."),
        "hook": ("connecting", "Handle a hook's event. Hosts run it."),
    },
}
MODULES = {name: module for group in GROUPS.values() for name, (module, _) in group.items()}
_OPTIONS = {
    "--vault DIR": "Else MEMTOOL_VAULT, the one you are in, or your default.",
    "--yes, -y": "Take the default answer to every question.",
    "--version": "Print the version.",
    "--install-completion": "Set up completion in your shell.",
}


def say_help() -> None:
    width = max(shutil.get_terminal_size().columns, 30)

    def row(name: str, text: str, column: int) -> None:
        first, *rest = textwrap.wrap(text, max(width - column - 2, 8))
        say((f"  {name:{column}}", "cyan"), first, *(f"\n  {'':{column}}{line}" for line in rest))

    say(("Usage:", "bold"), " memtool [OPTIONS] COMMAND ...\n")
    say(textwrap.fill("An agent's memory, as markdown in a git repository that you own.", width))
    for title, group in GROUPS.items():
        say("\n", (title, "bold"))
        for name, (_, text) in group.items():
            row(name, text, 13)
    say("\n", ("Options", "bold"))
    for name, text in _OPTIONS.items():
        row(name, text, 22)
    say("\n", textwrap.fill("Start with `memtool demo`. `memtool COMMAND --help` has options and an example.", width))
