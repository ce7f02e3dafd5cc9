"""How much redaction finds, and how much it spoils.

python bench/redaction.py [DATA [first|second]] [--list]

The forms in invented/secret-forms/ are invented, and were written by a model that had not seen the rules. Sets A to C
were worked with, and set D was not. They are stored compressed and encoded, so that no scanner takes their made-up
values for leaks. With DATA, the turns of one half of the real transcripts are redacted too: by default the second, as
the first was worked with.
--list prints each miss and each redaction in a transcript, for a reader to judge.
"""

import base64
import json
import re
import sys
import zlib
from pathlib import Path
from unittest.mock import patch

from common import sandbox
from figures import SHARES
from shapes import unpacked_transcripts

from memtool.exchange.transcripts import sessions_in
from memtool.hosts.claude_code import ClaudeCode
from memtool.text import secrets

FORMS = Path(__file__).parent / "invented/secret-forms"
TO_KEEP = {
    "hashes": r"\b(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{7,64}\b(?!-)",
    "ids": r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?:toolu|msg|req)_\w{20,}",
    "paths and addresses": r"(?<![\w.~/-])[\w.~-]*(?:/[\w.-]+){2,}",
}
PIECE = 8
is_listing = "--list" in sys.argv
arguments = [argument for argument in sys.argv[1:] if argument != "--list"]


def is_gone(secret: str, text: str, redacted: str) -> bool:
    """No eight characters of it may be left, unless they stand elsewhere in the text too."""
    elsewhere = text.replace(secret, "\0")
    pieces = (secret[start : start + PIECE] for start in range(max(1, len(secret) - PIECE + 1)))
    return not any(piece in redacted and piece not in elsewhere for piece in pieces)


def score(file: Path) -> None:
    gone, kept, stopped = [], [], []
    for line in zlib.decompress(base64.b85decode("".join(file.read_text().split()))).splitlines():
        form = json.loads(line)
        redacted = secrets.redact(form["text"])
        own_gone = [is_gone(secret, form["text"], redacted) for secret in form.get("secrets", ())]
        own_kept = [wanted in redacted for wanted in form.get("keep", ())]
        gone, kept = gone + own_gone, kept + own_kept
        stopped += [] if own_gone else [secrets.new_secret(form["text"]) is not None]
        if is_listing and not all(own_gone + own_kept):
            print(f"  {'missed' if not all(own_gone) else 'spoilt'}: {redacted!r}")
    print(f"{file.stem}: {sum(kept)} of {len(kept)} harmless values kept")
    print(f"{file.stem}: {sum(stopped)} of {len(stopped)} harmless texts would be refused as notes")
    SHARES.add(f"secrets redacted: {file.stem}", sum(gone) / len(gone), least=0.98)


def turns_of(folder: Path, half: str) -> list[str]:
    """Each text once, as a log would hold it without redaction."""
    sessions = [[json.loads(line) for line in file.read_bytes().splitlines()] for file in folder.rglob("*.jsonl")]
    sessions.sort(key=lambda records: min(record["timestamp"] for record in records if "timestamp" in record))
    middle, texts = len(sessions) // 2, []
    with patch.object(secrets, "redact", str):
        for records in sessions[:middle] if half == "first" else sessions[middle:]:
            *_, session = sessions_in(ClaudeCode(), records, "")
            texts += [turn.text for turn in getattr(session, "turns", ())]
    return list(dict.fromkeys(texts))


def measure(texts: list[str]) -> None:
    redactions = [(text, secret) for text in texts for secret in secrets.find_secrets(text)]
    print(f"{len(redactions)} redactions in {len(texts):,} turns of {sum(map(len, texts)):,} characters")
    for text, secret in redactions if is_listing else ():
        print(f"  {text[max(0, secret.start - 60) : secret.start]!r} then {secret.text[:60]!r}")
    pairs = [(text, secrets.redact(text)) for text in texts]
    for name, pattern in TO_KEEP.items():
        kept = [value in redacted for text, redacted in pairs for value in re.findall(pattern, text)]
        SHARES.add(f"{name} that redaction keeps", sum(kept) / len(kept), least=0.995)


with sandbox(needs_data=bool(arguments)) as (data, scratch):
    for stored in sorted(FORMS.glob("*.b85")):
        score(stored)
    if arguments:
        measure(turns_of(unpacked_transcripts(data, scratch), "".join(arguments[1:])))
