"""forget --erase: the preview, the question, and the act."""

import sys
from typing import TYPE_CHECKING

import typer

from memtool.cli.context import given, has_terminal, open_vault
from memtool.cli.output import report, say, write
from memtool.store.errors import count

if TYPE_CHECKING:
    from memtool.erase.erasing import Erased

_LISTED = 12


def erase(ref: str | None, project: str | None, passage: str | None, reason: str, yes: bool, as_json: bool) -> None:
    vault = open_vault()
    if not (yes or given.yes):
        preview = vault.erase(ref, project=project, passage=passage)
        report(preview, as_json, _erased)
        if as_json or not has_terminal():
            say("Nothing was erased. To go ahead without a terminal, add --yes.", error=True)
            raise typer.Exit(1)
        write("", sys.stdout, flush=True)
        if (
            typer.prompt('This cannot be undone. Type "erase" to go ahead', "", show_default=False, err=True).strip()
            != "erase"
        ):
            say("Nothing was erased.")
            raise typer.Exit(1)
    report(vault.erase(ref, project=project, passage=passage, confirm=True, reason=reason), as_json, _erased)


def _erased(done: "Erased") -> None:
    from memtool.store.text import one_line

    extent = f"{count(done.versions, 'version')}, and traces in {count(done.commits, 'commit')}"
    say((f"{'Erased' if done.erased else 'This would erase'} a {done.what}: {extent}.", "bold"))
    lists = {
        "Gone from the files and from all history, under these names:": done.paths,
        "Taken out of memtool's own files, past and present:": done.scrubbed,
        "These words are cut out wherever those files have them:": [one_line(words, 76) for words in done.words],
        "Left alone, though its words, name or origin stand there:": done.stays,
    }
    for title, paths in lists.items():
        if paths:
            say(title)
            for path in paths[:_LISTED]:
                say((f"   {path}", "cyan"))
            if len(paths) > _LISTED:
                say((f"   and {len(paths) - _LISTED:,} more; --json lists all", "dim"))
    if not done.erased:
        say("Later commits get new hashes and lose their signatures, and git's reflog is emptied.")
