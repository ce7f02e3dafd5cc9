"""Right answers: one model answers each question from its reply alone, and another judges that against the gold.

    python bench/haystacks.py DATA --half b --replies FOLDER    writes the files for readers, under FOLDER/memtool
    python bench/graded.py DATA FOLDER/memtool judge            once they have answered: writes the judge's file
    python bench/graded.py DATA FOLDER/memtool score            once it has judged

Any model can do either, since prompts and answers are files. Neither should have seen the code, nor a reader the gold.
"""

import hashlib
import json
import sys
from collections import defaultdict
from pathlib import Path

import datasets
from common import sandbox
from datasets import Haystack

PER_READER = 16
READER = """\
Each file below holds a person's question, the day on which they ask it, and what their memory tool replied to it.
Answer each question from its own file alone, as their assistant would. Open no other file.
If they ask for advice, give it so that it fits what the reply shows of them.
If the reply does not hold what is needed, say so, and say what it lacks.
Write your answers to {answers}: one JSON object, from each file's name without ".txt" to an answer of a few sentences.

{files}
"""
JUDGE = """\
{cases} lists questions, each with its `gold` answer and the `answer` that a model gave. Open no other file.
Judge whether each answer is right:
- It is right if it gives the gold answer or its equivalent, and wrong if it gives only a part, or hedges.
- A count of days, weeks or months may be off by one.
- It may mention an outdated value, as long as it answers with the one that is asked for.
- Where the gold describes what the person would prefer, the answer must use that correctly, if not every point.
- Where the gold says that the information is not there, the answer must say so too.
Write your verdicts to {verdicts}: one JSON object, from each `key` to true or false.
"""


def key_of(haystack: Haystack) -> str:
    """The data's own id would give an unanswerable question away."""
    return hashlib.sha256(haystack.corpus.name.encode()).hexdigest()[:8]


def write(folder: Path, replies: list[tuple[Haystack, str]]) -> None:
    """A file for each question, without its answer, and a prompt for each reader."""
    folder = folder.resolve()
    (folder / "questions").mkdir(parents=True)
    files = []
    for haystack, reply in replies:
        files.append(folder / "questions" / f"{key_of(haystack)}.txt")
        files[-1].write_text(f"Date: {haystack.asked}\nQuestion: {haystack.question}\n\nReply:\n{reply}\n", "utf-8")
    files.sort()
    for n, start in enumerate(range(0, len(files), PER_READER), 1):
        listed = "\n".join(map(str, files[start : start + PER_READER]))
        prompt = READER.format(answers=folder / f"answers-{n}.json", files=listed)
        (folder / f"reader-{n}.txt").write_text(prompt, "utf-8")


def _read_all(folder: Path, pattern: str, keys: dict[str, Haystack]) -> dict:
    merged = {key: value for file in folder.glob(pattern) for key, value in json.loads(file.read_bytes()).items()}
    if absent := keys.keys() - merged.keys():
        raise SystemExit(f"{folder / pattern} lacks {', '.join(sorted(absent))}.")
    return merged


def prepare_judge(folder: Path, asked: dict[str, Haystack]) -> None:
    answers = _read_all(folder, "answers-*.json", asked)
    cases = [{"key": key, "question": q.question, "gold": q.answer, "answer": answers[key]} for key, q in asked.items()]
    (folder / "cases.json").write_text(json.dumps(cases, indent=1, ensure_ascii=False), "utf-8")
    prompt = JUDGE.format(cases=folder / "cases.json", verdicts=folder / "verdicts.json")
    (folder / "judge.txt").write_text(prompt, "utf-8")
    print(f"Give the judge {folder / 'judge.txt'}.")


def score(folder: Path, asked: dict[str, Haystack]) -> None:
    verdicts, by_kind = _read_all(folder, "verdicts.json", asked), defaultdict(list)
    for key, haystack in asked.items():
        by_kind[haystack.kind].append(verdicts[key] is True)
    for kind, judged in sorted(by_kind.items()):
        print(f"{'':7}{kind}: {sum(judged)} of {len(judged)}")
    right = sum(map(sum, by_kind.values()))
    print(f"right answers: {right} of {len(asked)} = {right / len(asked):.3f}; the target is 0.9")


if __name__ == "__main__":
    steps = {"judge": prepare_judge, "score": score}
    if len(sys.argv) != 4 or sys.argv[3] not in steps:
        raise SystemExit(__doc__)
    with sandbox() as (data, _):
        folder = Path(sys.argv[2]).resolve()
        written = {file.stem for file in folder.glob("questions/*.txt")}
        if not written:
            raise SystemExit(f"{folder} holds no questions. haystacks.py --replies writes them.")
        asked = {key_of(haystack): haystack for haystack in datasets.haystacks(data) if key_of(haystack) in written}
        steps[sys.argv[3]](folder, asked)
