"""The history of one file."""

from memtool.git.run import Git
from memtool.store.operations import IMPORT, Operation


def changes_to(git: Git, path: str, *shown: str) -> list[tuple[Operation, str]]:
    """Each operation on a file under any of its names, the newest first, with what git's `shown` options print."""

    def log(*options: str) -> list[tuple[Operation, str]]:
        _, *parts = git.text("log", *options, *shown, "--format=%x00%B%x00", "--", path).split("\0")
        messages, outputs = parts[::2], parts[1::2]
        return [
            (Operation.from_message("", message), output) for message, output in zip(messages, outputs, strict=True)
        ]

    # Following renames goes through all of history, which takes seconds. Most files began under their present name.
    under_this_name = log("--remove-empty")
    if under_this_name and under_this_name[-1][0].name in ("remember", IMPORT):
        return under_this_name
    # A short note that is renamed and much extended at once has little but its header left to be known by.
    return log("--follow", "--find-renames=10%")
