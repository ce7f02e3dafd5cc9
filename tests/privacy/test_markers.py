"""What marks a note as private, near misses included. All text is invented."""

import pytest
from diaries import SECRET, served
from support import paths, write

from memtool import Reader, Vault
from memtool.store.documents import Document


def test_tags_in_any_script_and_any_place(vault):
    tags = ["स्वास्थ्य", "สุขภาพ", "🔒", "santé", "健康", "health", "mental state"]
    write(vault, "memtool.yaml", f"format: 1\nrules: [{', '.join(f'{{tag: {t}, private: true}}' for t in tags)}]\n")
    exact = ["#स्वास्थ्य", "#สุขภาพ", "#🔒", "#sante\u0301", "(#health)", "[#health]", "| a |#health|", "#健康，今天"]
    exact += ["\n```\nx\n\t```\n#health\n```sh\ny\n```", "\n```\nx\n```.\n#health\n```sh\ny\n```"]
    exact += ["\n- ```\n  code\n  ```\n#health", "\n- ```\ncode\n```\n#health", "\n```\nnever closed\n#health"]
    exact += ["#[[mental state]]", "\ntags:: work, [[health]]"]
    near = [
        *(
            "#🔒\ufe0f",
            "#sante",
            "今天#健康很好",
            "＃health",
            '"#health"',
            "x,#health",
            "#health-notes",
        ),
        "Type ``` first,#health and `then` this",
    ]
    public = [
        *("#healthy", "[see](#health)", "[[#health]]", "[[Заметка#health]]", "example.org/a#health"),
        *("`#health`", "Type ``` first, then ` #health`", "\n```\n#health\n```"),
    ]
    for name, texts in {"exact": exact, "near": near, "public": public}.items():
        for n, text in enumerate(texts):
            write(vault, f"{name}{n}.md", f"Note {name} number {n} {text}\n")
    write(vault, "exact-toml.md", '+++\ntags = ["a", "health"]\n+++\nText.\n')
    assert sorted(paths(Vault(vault.path, reader=Reader("helper")).list())) == [f"public{n}.md" for n in range(8)]
    assert vault.show("exact0.md").tags == ["स्वास्थ्य"]
    reported = {
        problem.path for problem in vault.check().problems if "seems to have the private tag" in problem.message
    }
    assert reported == {f"near{n}.md" for n in range(len(near))}


def test_a_near_miss_of_the_marker_counts_and_is_reported(vault):
    exact = ["private:: true\n", "+++\nprivate = true\n+++\n", "private:: ture\n"]
    near = [
        *("- a block\n  private:: yes\n", "private: true\n---\n"),
        *("---\nprivat: true\n---\n", "---\npriavte: yes\n---\n", "---\nprivate：true\n---\n", "—\nprivate: true\n—\n"),
        *("---\nvisibility: private\n---\n", "---\nis_private: true\n---\n", "<!-- private: true -->\n", "#private\n"),
        *("Seen [private:: true] today.\n", "**Private:** yes\n", "---\nmeta:\n  private: true\n---\n"),
        *("Talk,#private\n", "Talk #private/health\n", "tags:: private\n", "- hi #[[private]]\n"),
        *("---\nprivate true\n---\n", "---\nprivate\n---\n", "---\nprivé: true\n---\n", "---\npublic: false\n---\n"),
        "---\nprivate: false\ntags: [private]\n---\n",
        *('A <private why="x">B</private>\n', "A \\<private\\>B\n", "A <privat>B\n", "A.\n<!--\nprivate\n-->\n"),
        *("PRIVATE\n", "@private\n", "--- \ntitle: A\n--- \n\n# Private \n", "---\nconfidential: true\n---\n"),
        *("A.\n<!-- private -->\n", "A. %% private %%\n", "A.\n> [!private]\n", "At 8. <private>Vesuvio.</private>\n"),
    ]
    public = [
        "---\nprivate:\n---\n",
        '- In the manifest:\n    ```json\n    "private": true\n    ```\n',
        '> ```json\n> "private": true\n> ```\n',
        "private:: false\n",
        "Private: the beach, and the road to it.\n",
        '```json\n"private": true\n```\n',
        "pirate: true\n",
        *("Levels:\n- private\n", "Use the `<private>` tag.\n", "Give it <private key>.\n", "So:\nsensitive = true\n"),
    ]
    for name, texts in {"exact": exact, "near": near, "public": public}.items():
        for n, text in enumerate(texts):
            write(vault, f"{name}{n}.md", f"{text}Note {name} number {n}.\n")
    assert set(paths(Vault(vault.path, reader=Reader("helper")).list())) == {
        f"public{n}.md" for n in range(len(public))
    }
    reported = {problem.path for problem in vault.check().problems if "no agent sees" in problem.message}
    assert reported == {f"near{n}.md" for n in range(len(near))}


def test_a_memory_with_a_private_span_is_private_and_not_named_after_it(vault):
    saved = vault.remember("Dinner at 8. <private>The wombat year ends at Vesuvio.</private>")
    assert "It is private" in saved.missing[0]
    assert "vesuvio" not in saved.path + served(vault).lower()
    assert "Vesuvio" in vault.show(saved.path).text
    write(vault, "copy.md", "The wombat year ends at Vesuvio.\n")
    assert "Vesuvio" not in served(vault)


PROGRAM_TEXT = [
    "a.ts:4:7 - error TS2740: Type 'Row' is missing the following properties from type 'Cart': #private, add, sum",
    "  Type '{}' is missing the following properties from type 'Cart': add, #private",
    "Type Row is missing the following properties from type Cart: #private, add, and 2 more.",
    "Property '#private' is missing in type 'Row' but required in type 'Cart'.",
    "TypeError: Cannot read private member #private from an object whose class did not declare it",
    "Type Row lacks these members of Cart: #private, add".replace(" ", "\xa0"),
    *("return this.#private", "Why is cart.#private empty?", "class Cart {\n    #private;\n}", "class A { #private; }"),
    *("  #private = new Map()", "  #private: Map<string>;", "  #private() {", "if (#private in cart) go()"),
    '{\n  "name": "shop",\n  "private": true\n}',
]


def is_private(text):
    return Document.parse("note.md", text.encode()).private


@pytest.mark.parametrize("text", PROGRAM_TEXT)
def test_program_text_marks_nothing(text):
    assert not is_private(f"The build says:\n{text}\n")


@pytest.mark.parametrize("text", PROGRAM_TEXT)
@pytest.mark.parametrize("marked", ["{} #private", "#private {}", "{}\n#private", "- #private, it says {}"])
def test_a_tag_beside_program_text_counts(text, marked):
    assert is_private(marked.format(text.strip().replace("{\n", "Mine: {\n")))


@pytest.mark.parametrize(
    "text",
    [
        *("Saw the doctor.#private", "Saw the doctor.#private Next in May.", "Therapy #private; more tomorrow"),
        *("Topics: #private, sleep, stress", "Family members: Ann, Bo, #private", "Therapy #private;", "(#private)"),
        *("My blood type is A #private and rare", "#private: what Ann said", "#private (for now)", "'#private'"),
        *("My blood type 'A', #private", "TypeError: it broke for Ann, #private, #work"),
        *("My error: I told Bo #private stuff", '{\n"title": "A",\n"private": true\n}', 'So\n"private": true'),
    ],
)
def test_a_tag_among_punctuation_counts(text):
    assert is_private(text)


def test_a_real_marker_outweighs_what_only_looks_like_one(diary):
    write(diary, "chat.md", "Ask in the channel #health-checks.\n")
    write(diary, "schools.md", "Schools\n\n---\n\nPublic: free\nPrivate: 12,000 a year\n")
    assert "channel" not in served(diary)
    assert "12,000" not in served(diary)
    for path in ("chat.md", "schools.md"):
        diary.edit(path, header={"private": "false"})
    assert "channel" in served(diary)
    assert "12,000" in served(diary)


@pytest.mark.parametrize("typed", ["Dairy", "diarys", "~/notes/Diary", "Diary/**"])
def test_a_near_miss_of_a_folder_counts_and_is_reported(vault, typed):
    """Case 2 of `privacy/compare.py`."""
    write(vault, "memtool.yaml", f'format: 1\nmodel: none\nrules: [{{folder: "{typed}", private: true}}]\n')
    write(vault, "Diary/w.md", SECRET)
    assert "wombat" not in served(vault)
    assert "it may mean Diary" in " ".join(vault.status().missing)
