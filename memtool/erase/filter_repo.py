"""Run in a process of its own, in a scratch repository: `python -m memtool.erase.filter_repo PLAN`.

git-filter-repo prints, keeps global state and works on the current folder. In the vault itself it would also
reset the working files and drop the remotes.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import git_filter_repo

OPTIONS = (
    *("--force", "--partial", "--quiet", "--preserve-commit-hashes", "--preserve-commit-encoding"),
    # Snapshots are empty commits, and an undo names the operation that it inverts.
    *("--prune-empty=never", "--prune-degenerate=never", "--replace-refs=update-no-add"),
)


def main(plan: dict[str, Any]) -> None:
    blobs = {(path, old): new for path, old, new in plan["blobs"]}

    def rewrite(commit: Any, _: object) -> None:
        message = plan["messages"].get(commit.original_id.decode())
        if message is not None:
            commit.message, commit.encoding = message.encode("utf-8", "replace"), None
        changes = []
        for change in commit.file_changes:
            path = os.fsdecode(change.filename or b"")
            name = os.fsencode(plan["renamed"].get(path, path))
            blob = None
            if change.type == b"M":
                blob = blobs.get((path, change.blob_id.decode()), change.blob_id.decode())
            if blob:
                changes.append(git_filter_repo.FileChange(b"M", name, blob.encode(), change.mode))
            else:
                changes.append(change if change.type == b"DELETEALL" else git_filter_repo.FileChange(b"D", name))
        commit.file_changes = sorted(changes, key=lambda change: change.type == b"M")

    def retag(tag: Any, _: object) -> None:
        tag.message = plan["tags"].get(os.fsdecode(tag.ref), "").encode("utf-8", "replace") or tag.message

    options = git_filter_repo.FilteringOptions.parse_args(list(OPTIONS))
    git_filter_repo.RepoFilter(options, commit_callback=rewrite, tag_callback=retag).run()


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_bytes()))
