"""How often the prompt hook offers a memory that nobody wanted, and how often it offers the right one.

python bench/offers.py DATA
"""

import shutil
from pathlib import Path
from statistics import mean

import datasets
from common import sandbox
from figures import Table

from memtool import Reader, Vault
from memtool.briefing import offers
from memtool.sessions.spooled import open_index
from memtool.store.shipped import shipped

OFFERS = Table("Prompts that get an offer", are_shares=True)
COLUMNS = {True: "with the model", False: "without"}


def offered(folder: Path, prompts: list[str], with_model: bool) -> list[set[str]]:
    index, reader = open_index(folder), Reader("agent", "shop")
    chosen = (offers.choose(index, reader, offers.Asked(prompt, with_model, None), set()) for prompt in prompts)
    return [{hit.path for hit, _ in hits} for hits in chosen]


def main() -> None:
    lines = Path(__file__).with_name("prompts.txt").read_text(encoding="utf-8").splitlines()[1:]
    prompts = [line.replace("\\n", "\n").replace("\\t", "\t") for line in lines]
    with sandbox() as (data, scratch):
        folders = {"example": shipped("vault")} | {folder.name: folder for folder in sorted(data.glob("vaults/*/"))}
        for name, folder in folders.items():
            shutil.copytree(folder, scratch / name, copy_function=shutil.copyfile)
            for copied in (scratch / name, *(scratch / name).rglob("*/")):
                copied.chmod(0o755)
            Vault(Vault.init(scratch / name).path).index()
        datasets.many_notes(data, 2000).build(scratch / "2,000 chat notes")
        print(f"{len(prompts)} everyday prompts. Every offer counts as irrelevant, even in a vault about code.")
        for name in (*folders, "2,000 chat notes"):
            for with_model, column in COLUMNS.items():
                offers_made = offered(scratch / name, prompts, with_model)
                OFFERS.add(f"everyday prompts: {name}", mean(map(bool, offers_made)), column, most=0.05)

        corpora = [datasets.observations(talk) for talk in datasets.conversations(data)]
        for corpus in corpora:
            corpus.build(scratch / corpus.name)
        for with_model, column in COLUMNS.items():
            rows = []
            for corpus in corpora:
                offers_made = offered(scratch / corpus.name, [text for text, _ in corpus.questions], with_model)
                rows += [bool(paths & gold) for paths, (_, gold) in zip(offers_made, corpus.questions, strict=True)]
            OFFERS.add("LoCoMo's questions that get a gold note", mean(rows), column, least=0)


if __name__ == "__main__":
    main()
