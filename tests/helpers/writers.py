"""Eight writers at once: three terminals, two MCP servers, two hosts' hooks and an editor."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

from hosts import Host
from machines import all_text
from support import Terminal, git, read, write


def write_at_once(vault, project, times):
    """How many writes were acknowledged and are there once, after every writer has written so many `times`."""
    shared = vault.remember("A list that all add to.").path
    write(vault, "diary.md", "A diary.\n")

    def terminal(words):
        for n, text in enumerate(words):
            Terminal(vault.path)(
                *(("edit", shared, "--append", text) if n % 2 else ("remember", text, "--title", "Same"))
            )

    def server(words):
        with Host(vault, project).serving() as agent:
            for text in words:
                agent.call("remember", text=text, source="inferred")

    def hooks(words):
        host = Host(vault, project)
        for n, text in enumerate(words, 1):
            host.prompt(text)
            if n % 10 == 0:
                host.end()
                host = host.another()

    def editor(words):
        for text in words:
            os.replace(write(vault, ".diary.md.swp", f"{read(vault, 'diary.md')}{text}\n"), vault.path / "diary.md")
            time.sleep(0.5)

    writers = [terminal] * 3 + [server] * 2 + [hooks] * 2 + [editor]
    words = [[f"Writer {w} says {n} apples." for n in range(times)] for w in range(len(writers))]
    with ThreadPoolExecutor(len(writers)) as pool:
        list(pool.map(lambda writer, own: writer(own), writers, words))
    vault.traces(), vault.snapshot()
    lines = [line.removeprefix("> ") for line in all_text(vault).splitlines()]
    wrong = {text: lines.count(text) for own in words for text in own if lines.count(text) != 1}
    assert not wrong, wrong
    assert vault.check().ok
    assert git(vault, "status", "--porcelain") == git(vault, "fsck", "--no-dangling") == ""
    return sum(map(len, words))
