"""How often the prompt hook offers a memory that nobody wanted, and how often it offers the right one.

python bench/offers.py DATA
"""

import shutil
from pathlib import Path
from statistics import mean

import datasets
from common import sandbox, target

from memtool import Reader, Vault
from memtool.briefing import offers
from memtool.sessions.spooled import open_index
from memtool.store.shipped import shipped


def offered(folder: Path, prompts: list[str], with_model: bool) -> list[set[str]]:
    index, reader = open_index(folder), Reader("agent", "shop")
    chosen = (offers.choose(index, reader, offers.Asked(prompt, with_model, None), set()) for prompt in prompts)
    return [{hit.path for hit, _ in hits} for hits in chosen]


def main() -> None:
    lines = Path(__file__).with_name("prompts.txt").read_text(encoding="utf-8").splitlines()[1:]
    prompts = [line.replace("\\n", "\n").replace("\\t", "\t") for line in lines]
    with sandbox() as (data, scratch):
        folders = {"example": shipped("vault")} | {each.name: each for each in sorted(data.glob("vaults/*/"))}
        for name, folder in folders.items():
            shutil.copytree(folder, scratch / name, copy_function=shutil.copyfile)
            for each in (scratch / name, *(scratch / name).rglob("*/")):
                each.chmod(0o755)
            Vault(Vault.init(scratch / name).path).index()
        datasets.many_notes(data, 2000).build(scratch / "2,000 chat notes")
        print(f"{len(prompts)} everyday prompts. Every offer counts as irrelevant, even in a vault about code.")
        for name in (*folders, "2,000 chat notes"):
            for with_model in (True, False):
                got = [
                    p for p, paths in zip(prompts, offered(scratch / name, prompts, with_model), strict=True) if paths
                ]
                share = len(got) / len(prompts)
                target(
                    f"{name}, {'with' if with_model else 'without'} the model: {share:.1%} <= 5% {got}", share <= 0.05
                )

        corpora = [datasets.observations(talk) for talk in datasets.conversations(data)]
        for corpus in corpora:
            corpus.build(scratch / corpus.name)
        for with_model in (True, False):
            rows = []
            for corpus in corpora:
                found = offered(scratch / corpus.name, [text for text, _ in corpus.questions], with_model)
                rows += [
                    (bool(paths), bool(paths & gold)) for paths, (_, gold) in zip(found, corpus.questions, strict=True)
                ]
            anything, right = (mean(column) for column in zip(*rows, strict=True))
            how = "with" if with_model else "without"
            print(f"questions with an answer, {how} the model: {anything:.0%} get an offer, {right:.0%} a gold note")


if __name__ == "__main__":
    main()
