"""Invented uses of tools, in three families."""

import json
import random
import sys
from datetime import UTC, datetime, timedelta

from support import write

from memtool import Reader, Vault

FAMILIES = {
    "file the invoice from this mail": ["parse_mail", "save_attachments", "pdf_text", "sum_column"],
    "fix the failing test": ["Grep", "Edit", "pytest", "git diff"],
    "sort my holiday photos": ["list_files", "read_exif", "make_folder", "move_file"],
}
INVOICE, CODE, PHOTOS = FAMILIES.values()


def some_uses(number, seed=0, families=FAMILIES, bridge="notify", hub=None):
    """A family's first two tools always go together. The bridge serves all but the code."""
    chance, found = random.Random(seed), []
    for _ in range(number):
        context, tools = chance.choice(list(families.items()))
        tools = tools[:2] + chance.sample(tools[2:], chance.randint(0, len(tools) - 2))
        tools += [bridge] * bool(bridge and "Grep" not in tools and chance.random() < 0.5) + [hub] * bool(hub)
        found.append({"context": context, "tools": tools})
    return found


def use(*tools, **more):
    return {"context": "something", "tools": list(tools), **more}


def mnest(vault, one, other):
    return next((mnest for mnest in vault.executors(one).executors[0].mnests if mnest.name == other), None)


def short_lived(vault, half_life=100):
    text = (vault.path / "memtool.yaml").read_text()
    write(vault, "memtool.yaml", f"{text}\nmnestome: {{half_life: {half_life}, cycle: {half_life}}}\n")


def script(vault, name, body, manifest="takes: {}\ngives: {}\n", approved=True):
    write(vault, f"mnestome/executors/{name}.py", f"import json, sys\ngiven = json.load(sys.stdin)\n{body}\n")
    write(vault, f"mnestome/executors/{name}.yaml", f"purpose: A test.\n{manifest}")
    if approved:
        vault.approve(name)


def drafter_that_says(memtool, folder, reply):
    """What it is asked is kept in `asked.txt`."""
    keep = f"open({str(folder / 'asked.txt')!r}, 'w').write(sys.stdin.read())"
    place = write(folder, "drafter.py", f"import sys\n{keep}\nprint({json.dumps(reply)})\n")
    memtool("drafter", f'"{sys.executable}" "{place}"')


class Workshop:
    """Invented coding sessions, one a day, which are imported as Claude Code's transcripts."""

    def __init__(self, vault, folder):
        self.vault, self.folder, self.days = vault, folder, 0

    def work(self, *sessions, project="shop"):
        """Each session maps prompts to their calls. A call is a command, with `!` before it if it failed, or a tool."""
        batch = self.folder / f"transcripts-{self.days}"
        for session in sessions:
            self.days += 1
            records = [
                {
                    "type": kind,
                    "uuid": f"{self.days}-{n}",
                    "sessionId": f"session-{self.days}",
                    "cwd": f"/home/someone/{project}",
                    "timestamp": (datetime(2026, 1, 1, 12, tzinfo=UTC) + timedelta(self.days - 1, n)).isoformat(),
                    "message": {"role": kind, "content": content},
                }
                for n, (kind, content) in enumerate(self._turns(session))
            ]
            write(batch, f"{self.days:04}.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))
        self.vault.import_from(batch)

    def _turns(self, session):
        for prompt, calls in session.items():
            yield "user", prompt
            for n, call in enumerate(calls):
                is_failure, own_id = call[0] == "!", f"{self.days}-{prompt}-{n}"
                name, given = ("Bash", {"command": call.lstrip("!")}) if isinstance(call, str) else call
                yield "assistant", [{"type": "text", "text": f"Step {n}."}]
                yield "assistant", [{"type": "tool_use", "id": own_id, "name": name, "input": given}]
                said = "Exit code 1" if is_failure else "ok"
                yield "user", [{"type": "tool_result", "tool_use_id": own_id, "content": said, "is_error": is_failure}]
            yield "assistant", [{"type": "text", "text": "Done."}]

    def agent(self, project="shop"):
        return Vault(self.vault.path, reader=Reader("claude-code", project))

    def commands(self, request="", project="shop", **more):
        with self.agent(project) as agent:
            return [executor.command or executor.name for executor in agent.suggest(request, **more).executors]

    def routines(self, project="shop"):
        with self.agent(project) as agent:
            return [line.split("`")[1] for line in agent.wake().routines]
