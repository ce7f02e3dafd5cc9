"""What a log keeps of a turn's text. Hooks import this, so it loads next to nothing."""

import re

from memtool.sessions.private_words import without_spans

MAX_TURN = 20_000
_UNPRINTABLE = "[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]"


def printable(text: str) -> str:
    return text if text.isprintable() else re.sub(_UNPRINTABLE, "\ufffd", text)


def as_logged(text: str) -> str:
    """The text without secrets and private spans, cut to length. Nothing reaches the disk in another form."""
    from memtool.text.secrets import redact

    text = without_spans(text)
    # The margin lets a secret that straddles the cut be recognised whole.
    redacted = redact(re.sub(r"\r\n?", "\n", text[: MAX_TURN + 8192]))[:MAX_TURN].strip()
    return printable(redacted) + (f"\n[cut: the turn had {len(text):,} characters]" if len(text) > MAX_TURN else "")
