"""What a log keeps of a turn, from a hook or a transcript. Hooks import this, so it loads next to nothing."""

import re
from typing import Any

from memtool.text.patches import PATCH_TOOLS, files_in
from memtool.text.quote import TAG
from memtool.text.remarks import ERROR, REFUSED

MAX_TURN = 20_000
GEMINI_EXIT = r"(?m)^Exit Code: -?[1-9]\d*$(?:\n(?:Signal|Background|Process Group|</).*)*\s*\Z"
"""How Gemini CLI ends the result of a command that failed."""
_UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]"
# What hosts and memtool put into a user turn that the person never said.
_TAGS = (
    f"{TAG}|system-reminder|task-notification|local-command-\\w+|bash-std\\w+|command-message|hook_context|hook_prompt"
    "|environment_context|user_instructions|tool_result|function_results|ide_\\w+|teammate-message|agent-notification"
)
# A tag that is never closed counts only on a line of its own: within a sentence, the person is talking about it.
_NOT_SAID = rf"(?sm)<({_TAGS})(?:\s[^<>]*)?>.*?</\1>|^<(?:{_TAGS})>$.*"
_IDE_PREAMBLE = r"(?s)\A# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request[^:\n]*:"
_SLASH_COMMAND = r"(?s)<command-name>(.*?)</command-name>\s*(?:<command-args>(.*?)</command-args>)?"
_TEXT_PARTS = ("text", "input_text", "output_text")
_TARGETS = ("file_path", "filePath", "notebook_path", "path", "pattern", "url", "query")
_NOT_FOUND = (
    r"command not found: ([\w.+-]{1,60})|(?:^|[\s:])([\w.+-]{1,60}): command not found(?!: )"
    r"|sh: \d+: ([\w.+-]{1,60}): not found|'([\w.+-]{1,60})' is not recognized"
)
_SCANNED = 100_000
_LONGEST_TARGET = 400


def text_in(data: Any, *keys: str) -> str:
    return next((data[key] for key in keys if isinstance(data, dict) and isinstance(data.get(key), str)), "")


def joined_text(content: Any) -> str:
    """Of a message's content, which is text or a list of parts."""
    parts = [each for each in content if isinstance(each, dict)] if isinstance(content, list) else []
    texts = (text_in(each, "text") for each in parts if each.get("type", "text") in _TEXT_PARTS)
    return content if isinstance(content, str) else "\n\n".join(filter(None, texts))


def persons_part(prompt: str) -> str:
    """As they typed it: without what the host put around it. A slash command with no words of theirs is nothing."""
    said = prompt[:_SCANNED].lstrip()
    if "<" in said:
        said = re.sub(_NOT_SAID, "", said).lstrip()
    if said.startswith("<command-name>"):
        said = re.sub(_SLASH_COMMAND, lambda found: f"{found[1]} {found[2]}" if found[2] else "", said)
    elif said.startswith("<bash-input>"):
        said = "!" + said.rstrip().removeprefix("<bash-input>").removesuffix("</bash-input>")
    elif "## My request" in said:
        said = re.sub(_IDE_PREAMBLE, "", said)
    return (said + prompt[_SCANNED:]).strip()


def command_in(given: Any) -> str:
    words = given.get("command") if isinstance(given, dict) else None
    if isinstance(words, list) and words:
        import shlex

        # Codex gives a command as its words, mostly a shell with the line as its last.
        is_shell = len(words) == 3 and str(words[0]).endswith("sh") and str(words[1]).endswith("c")
        return str(words[-1]) if is_shell else shlex.join(map(str, words))
    return text_in(given, "command", "cmd")


def patch_in(given: Any) -> str:
    return given if isinstance(given, str) else text_in(given, "patchText", "input") or command_in(given)


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def as_logged(text: str) -> str:
    """Secrets are redacted here, before anything reaches the disk."""
    from memtool.text.secrets import redact

    # The margin lets a secret that straddles the cut be recognised whole.
    kept = redact(re.sub(r"\r\n?", "\n", text[: MAX_TURN + 8192]))[:MAX_TURN].strip()
    return printable(kept) + (f"\n[cut: the turn had {len(text):,} characters]" if len(text) > MAX_TURN else "")


def call_line(tool: str, given: Any, failed: bool, results: list[Any]) -> str:
    """The tool and what it was aimed at. Of its result, only how it ended is kept."""
    from memtool.text.secrets import redact

    tool = tool[:100] or "a tool"
    command = command_in(given)
    if tool in PATCH_TOOLS:
        target = redact(", ".join(files_in(patch_in(given)))[:4096])
    else:
        target = "" if "memtool" in tool else redact((command or text_in(given, *_TARGETS))[:4096]).strip()
        target = _joined(target) if command else target
    first = target.partition("\n")[0][:_LONGEST_TARGET]
    absent = _absent_program(target, results)
    remarks = (
        (" …" if first != target else "")
        + (" (failed)" if failed else "")
        + (f" (not found: {absent})" if absent else "")
    )
    ending = _ending(output_in(results), bool(command)) if failed else ""
    return tool + (f": {first}" if first else "") + remarks + (f"\n{ending}" if ending else "")


def output_in(results: list[Any]) -> str:
    """Hosts give a result as text, or as several texts by name."""
    parts = (each for result in results for each in (result.values() if isinstance(result, dict) else [result]))
    return "\n".join(each for each in parts if isinstance(each, str) and each)


def error_in(output: str) -> str:
    from memtool.sessions.error_lines import telling_line
    from memtool.text.secrets import redact

    return redact(telling_line(output))


def _ending(output: str, is_command: bool) -> str:
    from memtool.sessions.error_lines import fingerprint_of_error
    from memtool.sessions.responses import refusal_in

    if refusal_in(output) is not None:
        return REFUSED
    line = error_in(output) if is_command else ""
    return ERROR + fingerprint_of_error(line) if line else ""


def _joined(command: str) -> str:
    """Each line may be another program. A here-document is content, and stays on lines of its own."""
    script, *rest = re.split(r"(?=<<)", command.replace("\\\n", " "), maxsplit=1)
    lines = (line.strip() for line in script.split("\n") if line.strip() and not line.lstrip().startswith("#"))
    return " ".join(["; ".join(lines), *rest])


def _absent_program(command: str, results: list[Any]) -> str:
    """It must stand in the command, or this is only a file that tells of such an error."""
    output = output_in(results)
    text = f"{output[:2000]}\n{output[-2000:]}"
    for found in re.finditer(_NOT_FOUND, text) if "not found" in text or "not recognized" in text else ():
        name = next(filter(None, found.groups()))
        if re.search(rf"(?<![^\s;&|(]){re.escape(name)}(?![^\s;&|)])", command):
            return str(name)
    return ""
