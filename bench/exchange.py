"""Importing a 500 MB export, and viewing 10,000 notes."""

import json
import random
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

from common import MEMTOOL, medians, peak_megabytes, sandbox, target
from datasets import many_notes

from memtool import Vault


def large_import(data: Path, scratch: Path) -> None:
    """Nearly all of it is speech, which is the hard case: a real export is mostly metadata, which is dropped."""
    texts, chance, written, n = list(many_notes(data, 5000).notes.values()), random.Random(0), 0, 0
    archive = zipfile.ZipFile(scratch / "export.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("conversations.json", "w", force_zip64=True) as file:
        while written < 500e6:
            nodes = {}
            for turn in range(40):
                message = {"author": {"role": ("user", "assistant")[turn % 2]}, "create_time": 1.7e9 + 900 * n + turn}
                message["content"] = {"content_type": "text", "parts": [" ".join(chance.sample(texts, 6))]}
                nodes[f"{n}-{turn}"] = {"parent": f"{n}-{turn - 1}", "message": message}
            record = {"conversation_id": str(n), "current_node": f"{n}-39", "mapping": nodes}
            written += file.write(f"{',' if n else '['}{json.dumps(record)}".encode())
            n += 1
        file.write(b"]")
    vault, began = Vault.init(scratch / "imported").path, time.perf_counter()
    megabytes = peak_megabytes([*MEMTOOL, "--vault", vault, "import", scratch / "export.zip"])
    logs = len(list(Path(vault).glob("sessions/**/*.md")))
    said = f"{logs:,} of {n:,} conversations in {time.perf_counter() - began:.0f} s, with a peak of {megabytes:.0f} MB"
    target(f"Import of 500 MB: {said} (under 400)", megabytes < 400 and logs == n)


def large_view(data: Path, scratch: Path) -> None:
    from playwright.sync_api import sync_playwright

    with many_notes(data, 10_000).build(scratch / "viewed") as vault:
        vault.index()

    def run(*arguments: object) -> None:
        subprocess.run([*MEMTOOL, "--vault", scratch / "viewed", *arguments], capture_output=True, check=True)

    ours, theirs = medians(
        3, lambda _: run("view", "-o", scratch / "a.html"), lambda n: run("recall", f"Who ran {n} miles?")
    )
    target(f"view of 10,000 notes: {ours / theirs:.1f}x a cold recall (at most 5x)", ours <= 5 * theirs)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        (loading,) = medians(3, lambda _: page.goto((scratch / "a.html").as_uri()))
        page.keyboard.press("/")
        (typing,) = medians(9, lambda n: page.keyboard.press("the paintings"[n].replace(" ", "Space")))
        target(f"it loads in {loading:.0f} ms, and a key in the search takes {typing:.0f} ms (under 50)", typing < 50)


if __name__ == "__main__":
    with sandbox() as (data, scratch):
        for part in (large_import, large_view):
            if part.__name__ in sys.argv or len(sys.argv) == 2:
                part(data, scratch)
