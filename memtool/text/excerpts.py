"""A text on one line of a given width. Hooks import this, so it loads nothing."""


def one_line(text: str, width: int = 0) -> str:
    """The text on one line, cut at a word unless that would cost half of it: some scripts have no spaces."""
    line = " ".join(text.split())
    if not 0 < width < len(line):
        return line
    space = line.rfind(" ", width // 2, width)
    return line[: space if space > 0 else width - 1] + "…"
