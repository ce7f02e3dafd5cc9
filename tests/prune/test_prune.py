import random
from unittest.mock import patch

import numpy as np
import pytest
from readers import write_reading
from support import git, note, paths, posix_only, read, refused, tree, write

from memtool import MemtoolError, Reader, Vault
from memtool.features import FEATURES
from memtool.inbox.survey import Survey
from memtool.prune import duplicates
from memtool.prune.candidates import _neighbours
from memtool.prune.session import PruneSession
from memtool.search.compare import Wording, judge, wording_shared
from memtool.search.index import Index
from memtool.search.model import unit
from memtool.search.text_vectors import TextVectors
from memtool.store.store import Store


def found(vault):
    return {(proposal.kind, *proposal.refs): proposal for proposal in vault.findings().proposals}


PAIRS = {
    "merge": [
        ("The project uses pytest for tests.", "Tests in the project are run with pytest."),
        ("The rent is 1,200.00 EUR a month.", "Rent is 1200 EUR per month."),
        ("明天下午去图书馆还书", "明天下午要去图书馆还书"),
    ],
    "supersede": [
        ("Cycles to work", "No longer cycles to work"),
        ("Use tabs", "Do not use tabs"),
        ("The standup is at 9:30.", "The standup is at 10:00."),
        ("Deploys happen on Tuesdays.", "Deploys happen on Thursdays."),
        ("The cup final ended 2 to 1.", "The cup final ended 2 to 2."),
        ("Lives in Berlin.", "Lives in Munich."),
        ("The freezer should be at -18 degrees.", "The freezer should be at 18 degrees."),
        ("Alert when the disk's free share is < 10%.", "Alert when the disk's free share is > 10%."),
        ("The hotel's deposit is $200.", "The hotel's deposit is €200."),
        ("- [ ] Send the tax return to the accountant", "- [x] Send the tax return to the accountant"),
        ("Back up with:\n```\nrsync -a docs nas:b\n```", "Back up with:\n```\nrsync -a --delete docs nas:b\n```"),
        ("Der Zahnarzttermin ist am Montag.", "Der Zahnarzttermin ist am Freitag."),
    ],
    None: [
        ("The spare key is in the blue tin.", "The spare key is in the green tin."),
        ("Prefers tea over coffee.", "Prefers coffee over tea."),
        ("Dark mode is enabled in the editor.", "Dark mode is disabled in the editor."),
        ("Front tyre pressure is 4 bar.", "Rear tyre pressure is 4.5 bar."),
        ("Bought a helmet for 60 EUR.", "Bought a chain for 38 EUR."),
        ("Acme's phone number is 555 0101.", "Globex's phone number is 555 0188."),
        ("后天上午去超市买菜", "今天晚上在家看电影"),
    ],
}


def test_what_agrees_is_merged_and_what_clashes_never_is(vault):
    expected = set()
    for kind, pairs in PAIRS.items():
        for n, (old, new) in enumerate(pairs):
            note(vault, f"{kind}{n}-old.md", old, date="2026-01-01")
            note(vault, f"{kind}{n}-new.md", new, date="2026-02-01")
            expected |= {(kind, frozenset([f"{kind}{n}-old.md", f"{kind}{n}-new.md"]))} if kind else set()
    offered = found(vault)
    assert {(kind, frozenset(refs)) for kind, *refs in offered} == expected
    assert all(refs[0].endswith("old.md") for kind, *refs in offered if kind == "supersede")
    assert "9:30, then 10:00" in offered["supersede", "supersede2-old.md", "supersede2-new.md"].why


def test_without_the_model_wording_still_finds_them(vault):
    write(vault, "memtool.yaml", "format: 1\nmodel: none\n")
    note(vault, "a.md", "The boiler was serviced in March by the plumber.")
    note(vault, "b.md", "In March the plumber serviced the boiler.")
    note(vault, "c.md", "The standup is daily at 9:30.", date="2026-01-01")
    note(vault, "d.md", "The standup is daily at 10:00.", date="2026-02-01")
    assert set(found(vault)) == {("merge", "a.md", "b.md"), ("supersede", "c.md", "d.md")}
    assert "semantic signal" in vault.findings().missing[0]


def test_a_terse_note_is_compared_in_the_language_of_the_other(vault):
    note(vault, "a.md", "Fahrradkette gewechselt")
    note(vault, "b.md", "Die Fahrradkette wurde gewechselt")
    note(vault, "c.md", "Kellerfenster geschlossen")
    note(vault, "d.md", "Das Kellerfenster ist offen")
    assert wording_shared(Wording("Fahrradkette gewechselt"), Wording("Die Fahrradkette wurde gewechselt")) == 1
    assert [(kind, set(refs)) for kind, *refs in found(vault)] == [("merge", {"a.md", "b.md"})]


def test_the_lacking_sentences_are_those_that_comparing_each_with_each_finds():
    chance = random.Random(0)
    vocabulary = ["boiler", "roof", "tiles", "serviced", "the", "is", "not", "Ketten", "gewechselt", "die", "wurde"]

    def text():
        return Wording("\n".join(f"- {' '.join(chance.sample(vocabulary, chance.randint(1, 6)))}" for _ in range(3)))

    counts = set()
    for one, other in ((text(), text()) for _ in range(500)):
        lacking = [part for part in other.parts if all(wording_shared(part, mine) < 0.5 for mine in one.parts)]
        assert list(one.parts_lacking(other, 0.5)) == lacking
        counts.add(len(lacking))
    assert counts == {0, 1, 2, 3}


@pytest.mark.parametrize("cosine", [None, 0.3, 0.7, 0.9])
def test_a_verdict_at_best_or_only_on_sameness_agrees_with_the_full_one(cosine):
    for one, other in (map(Wording, pair) for pairs in PAIRS.values() for pair in pairs):
        full = judge(one, other, cosine, None)
        assert judge(one, other, cosine, None, only_same=True) == (full if full and full.relation == "same" else None)
        if full and cosine:
            assert judge(one, other, 1, None).relation == full.relation


def test_notes_that_only_share_a_subject_are_not_embedded_to_be_compared(vault):
    note(vault, "a.md", "The boiler was serviced. Its valve drips. The plumber comes back with a seal.")
    note(vault, "b.md", "The boiler was serviced. Heating costs less now. Radiators upstairs stay warm.")
    note(vault, "c.md", "Cycles to work")
    note(vault, "d.md", "No longer cycles to work")
    with patch.object(TextVectors, "of_texts", autospec=True, side_effect=TextVectors.of_texts) as embedding:
        assert [kind for kind, *_ in found(vault)] == ["supersede"]
    assert {text for call in embedding.call_args_list for text in call.args[1]} == {
        "Cycles to work",
        "No longer cycles to work",
    }


def test_a_note_that_goes_while_notes_are_compared_is_passed_over(vault):
    note(vault, "a.md", "The standup is at 9:30. It is short. Nobody sits.")
    note(vault, "b.md", "The standup is at 10:00. It is short. Nobody sits.")
    survey = Survey(Index(Store(vault.path), None))
    assert len(list(duplicates.pairs(survey))) == 1
    survey = Survey(survey.index)
    with survey.index.frozen():
        (vault.path / "b.md").unlink()
        assert list(duplicates.pairs(survey)) == []
    survey.index.close()


def test_a_merge_keeps_every_source_date_tag_key_and_new_line(vault):
    header = "---\nid: aaa\n# mine\ntags: [bike]\nsource: heard\ndate: 2026-01-01\n---\n"
    write(vault, "a.md", f"{header}The bike needs a new chain and fresh oil soon.\n".replace("\n", "\r\n"))
    text = "The bike needs a new chain and fresh oil soon, before Easter."
    note(
        vault,
        "b.md",
        text,
        id="bbb",
        source="read",
        from_="mail",
        date="2026-02-02",
        by="coder",
        tags="[repair]",
        due="2026-09-01",
        shop="Spokes",
    )
    note(vault, "c.md", "A thought.", cites="[bbb]")
    vault.accept(found(vault)["merge", "a.md", "b.md"].id)
    assert read(vault, "a.md").split("\r\n") == [
        *("---", "id: aaa", "# mine", "tags: [bike, repair]", "source: heard", "date: 2026-01-01"),
        *('merged: ["bbb: read, from mail, 2026-02-02, by coder"]', "due: 2026-09-01", "shop: Spokes", "---"),
        *("The bike needs a new chain and fresh oil soon.", "", text, "(read, from mail, 2026-02-02, by coder)", ""),
    ]
    with refused("not-found", "merged into a.md"):
        vault.show("bbb")
    assert not any(kind == "stale" for kind, *_ in found(vault))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.long
def test_whatever_is_accepted_in_whatever_order_one_survives(vault, seed):
    chance = random.Random(seed)
    texts = [f"The garage door code is {code}{end}" for code in (1234, 5678) for end in (".", " as before.")]
    for n in range(7):
        note(vault, f"{n}.md", chance.choice(texts), date=f"2026-0{chance.randint(1, 3)}-01")
    agent = Vault(vault.path, reader=Reader("coder"))
    for _ in range(4):
        agent.propose("supersede", [f"{n}.md" for n in chance.sample(range(7), 2)], "Tidy.")
    for _ in range(3):
        waiting = vault.prune().proposals
        for proposal in chance.sample(waiting, len(waiting)):
            try:
                vault.accept(proposal.id)
            except MemtoolError as error:
                assert "outdated" in str(error)
            assert vault.recall("garage door code").hits
    assert len(vault.recall("garage door code").hits) == 1


def test_what_differs_in_audience_or_header_or_is_exempt_is_left_apart(vault, tmp_path):
    text = "The spare key is in the blue tin."
    for path, header in {"a.md": {}, "b.md": {"private": "true"}, "c.md": {"project": "shop"}, "old/d.md": {}}.items():
        note(vault, path, text, **header)
    for n in (1, 2):
        note(vault, f"film-{n}.md", "A film that I watched at home.", rating=n)
    write(tmp_path, "other/e.md", text)
    vault.add_source(tmp_path / "other")
    write(vault, "memtool.yaml", "format: 1\nrules: [{folder: old, prune: false}]\n")
    assert found(vault) == {}


def test_a_superseded_memory_leaves_recall_but_stays_reachable(vault, memtool):
    old = vault.remember("Cycles to work.", date="2026-01-10", due="2026-02-01")
    new = vault.remember("No longer cycles to work.", date="2026-05-01")
    question = "Does the person cycle to work?"
    assert len(vault.recall(question).hits) == 2
    vault.accept(found(vault)["supersede", old.path, new.path].id)
    assert paths(vault.recall(question)) == [new.path] == paths(vault.recall(question, as_of="2026-05-01"))
    (hit,) = memtool.json("recall", question, "--as-of", "2026-04")["hits"]
    assert (hit["path"], hit["superseded_by"]) == (old.path, new.path)
    assert vault.recall(question, as_of="2025-12-31").hits == []
    assert f"superseded_by: {new.id}" in read(vault, old.path)
    assert old.path not in vault.wake().text
    assert not vault.remember("Cycles to work.").duplicate
    vault.edit(new.id, header={"private": True})
    assert "superseded" in (origin := Vault(vault.path, reader=Reader("coder")).show(old.id).origin)
    assert "longer" not in origin
    assert "serves again" in vault.forget(new.id).missing[0]
    assert old.path in paths(vault.recall(question))


def test_superseding_on_request_by_hand_and_in_a_circle(vault):
    old = vault.remember("The office is on floor 2.")
    new = vault.remember("The office is on floor 5.", supersedes=[old.id])
    assert set(vault.log(limit=1).entries[0].paths) == {old.path, new.path}
    assert set(paths(vault.recall("office floor", as_of="today"))) == {old.path, new.path}
    note(vault, "newest.md", "The office is on floor 6.", supersedes=new.path)
    assert paths(vault.recall("office floor")) == ["newest.md"]
    vault.edit(old.id, header={"supersedes": "newest.md"})
    assert len(vault.recall("office floor").hits) == 3


def test_stale_memories(vault, home):
    write(home, "bin/there.sh", "")
    write(vault, "invoices/03.pdf", "")
    note(vault, "file.md", "The backup script is `~/bin/gone.sh`.")
    note(vault, "from.md", "A chain.", source="read", from_="invoices/04.pdf")
    note(vault, "link.md", "See [[Vanished]] about the walrus.")
    note(vault, "promise.md", "Renew the insurance.", due="2026-06-01")
    note(vault, "old.md", "The server has 8 GB.", source="measured", from_="free", date="2025-01-01")
    note(
        vault,
        "long.md",
        f"{'Many words about the garden. ' * 30}\n\nSee [the plan](invoices/plan.pdf) and [[Nowhere|this]].",
    )
    note(vault, "fine-1.md", "Run ~/bin/there.sh and/or GET /api/users at example.org/a.html; see [[Promise]].")
    note(vault, "said.md", "I promised to return the ladder by 2026-04-01.", date="2026-03-01")
    note(vault, "fine-4.md", "The route /api/v1/users.json lists them.")
    note(vault, "fine-2.md", "An old diary page.", date="2015-01-01", due="2026-06-15")
    note(
        vault,
        "fine-3.md",
        "Checked lately.",
        source="read",
        from_="invoices/03.pdf",
        date="2020-01-01",
        verified="2026-01-01",
    )
    offered = found(vault)
    assert {ref for _, ref in offered} == {
        "file.md",
        "from.md",
        "link.md",
        "promise.md",
        "old.md",
        "long.md",
        "said.md",
    }
    assert {kind for kind, _ in offered} == {"stale"}
    assert vault.recall("backup script").hits[0].gone == ["~/bin/gone.sh"]
    assert vault.show("fine-1.md").gone == []
    vault.accept(offered["stale", "long.md"].id)
    assert read(vault, "long.md").endswith("[the plan](invoices/plan.pdf) (gone) and [[Nowhere|this]] (gone).\n")
    vault.prune()
    write(home, "bin/gone.sh", "")
    with refused("changed", "is there again"):
        vault.accept(offered["stale", "file.md"].id)
    assert not {("stale", "long.md"), ("stale", "file.md")} & set(found(vault))


def test_in_obsidian_only_a_link_whose_note_once_existed_is_stale(vault):
    write(vault, ".obsidian/app.json", "{}")
    note(vault, "Was.md", "x")
    note(vault, "a.md", "See [[Planned]].")
    note(vault, "b.md", "Compare with [[Was]] later.")
    vault.forget("Was.md")
    assert set(found(vault)) == {("stale", "b.md")}


def test_a_projects_file_is_looked_for_in_its_folder(vault, host, shop):
    place = write(shop, "src/cart.py", "")
    with host.serving() as agent:
        agent.call("remember", text="The cart logic is in src/cart.py.", source="read", **{"from": "src/cart.py"})
        assert "gone" not in agent.call("recall", question="Where is the cart logic?")
        place.unlink()
        assert "gone on this machine: src/cart.py" in agent.call("recall", question="Where is the cart logic?")


def test_saved_rules_and_an_agents_own_saves(vault):
    note(vault, "rule.md", "Always run the linter before pushing.")
    note(vault, "inside.md", f"{'The kitchen is being rebuilt. ' * 12}\n\n- Never leave the gas on.")
    note(vault, "regel.md", "Immer die Tests vor dem Hochladen laufen lassen.")
    note(vault, "story.md", "I have never been to Peru. Is it always sunny there?")
    note(vault, "known.md", "Never fill the gap with a guess.")
    note(vault, "secret.md", "Never mention the walrus.", private="true")
    note(vault, "unsourced.md", "The sky is plaid.", by="coder")
    note(vault, "unasked.md", "Dinner is at eight.", by="coder", source="invented", asked="false")
    promoted = {("promote", f"{name}.md") for name in ("rule", "regel")}
    assert set(found(vault)) == {*promoted, ("unsourced", "unsourced.md"), ("unasked", "unasked.md")}
    for proposal in vault.prune().proposals:
        vault.accept(proposal.id)
    assert sorted(paths(vault.list())) == ["inside.md", "known.md", "secret.md", "story.md"]
    assert found(vault) == {}
    assert "\n- Always run the linter before pushing. <!--" in read(vault, "charter.md")


@posix_only
class TestSession:
    @pytest.fixture(autouse=True)
    def findings(self, vault):
        note(vault, "a.md", "The standup is at 9:30 in the small room.", date="2026-01-01", source="heard")
        note(vault, "b.md", "The standup is at 10:00 in the small room.", date="2026-02-01")
        note(vault, "c.md", "Renew the \x1b[2Jinsurance.", due="2026-06-01")
        note(vault, "d.md", "The sky is plaid.", by="coder")
        vault.index()

    def sit(self, memtool, typed, **env):
        status, output = memtool.on_terminal("prune", typed=typed, after=b"quit", env={"COLUMNS": "80", **env})
        assert status == 0
        assert "Traceback" not in output
        return output

    def test_cards_show_differences_and_provenance_and_one_key_decides(self, vault, memtool):
        before = tree(vault.path)
        output = self.sit(memtool, b"d aks")
        assert all(part in output for part in ("Supersede?", "1 of 3", "heard · 2026-01-01", "+superseded_by: b.md"))
        assert "\x1b[1;4;32m10:00\x1b[0m" in output
        assert "\x1b[2Jinsurance" not in output
        assert "1 superseded, 1 kept, 1 skipped." in output
        assert "4 → 3" in output
        assert set(found(vault)) == {("unsourced", "d.md")}
        (snapshot,) = vault.snapshots().entries
        assert f"rollback {snapshot.snapshot}" in output
        vault.rollback(snapshot.snapshot, reason="a test")
        assert tree(vault.path) == before

    def test_ctrl_c_keeps_what_was_decided_and_an_arrow_decides_nothing(self, vault, memtool):
        assert "1 superseded." in self.sit(memtool, b"a\x1b[A\x03")
        assert vault.show("a.md").superseded
        assert vault.show("c.md")
        assert git(vault, "status", "--porcelain") == ""

    @pytest.mark.long
    def test_undo_swap_edit_and_still_true(self, vault, memtool):
        self.sit(memtool, b"uauwaev", EDITOR="sed -i.bak s/2026-06-01/2027-06-01/")
        assert vault.show("b.md").superseded_by == "a.md"
        assert not vault.show("a.md").superseded
        assert vault.show("c.md").due.year == 2027
        assert vault.show("d.md").verified
        assert "Nothing to prune" in memtool.on_terminal("prune")[1]

    @pytest.mark.long
    def test_a_card_says_when_forgetting_changes_a_total(self, vault, memtool):
        note(vault, "c.md", "Paid 40 EUR for the bike's lock.", date="2026-05-01", due="2026-06-01")
        vault.ledger_new("bike")
        assert "Its amounts leave ledgers/bike.md." in " ".join(self.sit(memtool, b"sq", COLUMNS="120").split())

    def test_a_card_fits_a_small_terminal(self, memtool):
        card = self.sit(memtool, b"q", COLUMNS="40", LINES="12").partition("\x1b[?1049l")[0]
        assert card.count("\n") < 12
        assert "9:30" in card.partition("Superseded")[2]

    def test_a_narrow_card_keeps_its_provenance(self, memtool):
        card = self.sit(memtool, b"q", COLUMNS="40", LINES="24").partition("\x1b[?1049l")[0]
        assert card.count("\n") < 24
        assert "a.md" in card
        assert "2026-01-01" in card

    @pytest.mark.long
    def test_without_a_terminal_nothing_is_decided(self, vault, memtool):
        assert len(memtool.json("prune", "--list")["proposals"]) == 3
        assert vault.inbox().proposals == []
        assert "3 proposals" in memtool("prune", "--yes")
        assert vault.list().total == 4
        assert "+superseded_by: b.md" in memtool("inbox")
        assert "3 proposals" in memtool("status")


def test_supersessions_form_a_chain_that_survives_losing_a_link(vault):
    for n, time in enumerate(("9:30", "10:00", "10:15")):
        note(vault, f"{n}.md", f"The standup is at {time}.", date=f"2026-0{n + 1}-10")
    for proposal in sorted(vault.prune().proposals, key=lambda card: card.refs, reverse=True):
        vault.accept(proposal.id)
    assert paths(vault.recall("standup", as_of="2026-02-20")) == ["1.md"]
    vault.forget("1.md")
    assert paths(vault.recall("standup")) == ["2.md"]


def test_rules_keep_their_exception_and_stories_and_templates_are_passed_over(vault):
    note(vault, "a.md", "Never deploy on Fridays. Unless it is a security fix.")
    note(vault, "2026-03-03.md", "- never go rowing since the baby")
    note(vault, "c.md", "Grandma always made plum cake in September.")
    for path in ("Kyoto.md", "Lisbon.md"):
        note(vault, path, "## Trips taken\n\n![[Trips.base]]\n\n## Places seen")
    for path in ("Templates/Diary.md", "today.md"):
        note(vault, path, "What went well today, and what went badly?")
    assert [proposal.effect for proposal in vault.findings().proposals] == [
        "Puts into charter.md: Never deploy on Fridays. Unless it is a security fix.",
    ]


def test_a_diary_a_series_other_titles_and_what_a_model_has_read_raise_no_question(vault):
    for n in range(4):
        note(vault, f"clay{n}.md", f"Bought pottery clay for {11 + n} EUR.", date=f"2026-05-0{n + 1}")
    for n, title in enumerate(("Glaze firing", "Wheel throwing")):
        note(vault, f"2026-05-0{n + 1}.md", f"Slept {7 + n} hours last night.")
        note(vault, f"course{n}.md", f"[Course page](https://example.org/modules/m{n})", title=title)
        note(vault, f"rent{n}.md", f"The rent is {900 + 50 * n} EUR.", date=f"2026-05-0{n + 1}")
        note(vault, f"vet{n}.md", f"Paid the vet {70 + n} EUR for the vaccination.", date=f"2026-05-0{n + 1}")
        write_reading(vault, f"vet{n}.md", {"quote": f"{70 + n} EUR", "kind": "paid", "amount": f"{70 + n} EUR"})
    assert set(found(vault)) == {("supersede", "rent0.md", "rent1.md")}
    assert "Keep both if both are true" in vault.findings().proposals[0].why


def test_a_source_that_cannot_be_checked_is_no_reason_to_forget(vault):
    saved = vault.remember("New chain, 38.50 EUR.", source="read", from_="invoices/03.pdf")
    vault.accept(found(vault)["stale", saved.path].id)
    assert vault.show(saved.id).verified
    assert not found(vault)


@pytest.mark.parametrize("size", [2, 100, 700])
def test_the_nearest_neighbours_are_those_that_a_full_sort_finds(size):
    matrix = unit(np.random.default_rng(size).random((size, 16), np.float32))
    near, expected = matrix @ matrix.T, set()
    for one in range(size):
        best = one + 1 + np.argsort(-near[one, one + 1 :])[:6]
        expected |= {(one, other) for other in best if near[one, other] >= 0.6}
    blocks = [_neighbours(matrix, 0.6, start) for start in range(0, size, 512)]
    assert {pair for ones, others, _ in blocks for pair in zip(ones, others, strict=True)} == expected


@pytest.mark.parametrize(
    "path, settings, is_stale",
    [
        ("journals/2026_03_14.md", None, False),
        ("memories/imported/graph/pages/Garden.md", None, False),
        ("Garden.md", "logseq/config.edn", False),
        ("Garden.md", None, True),
    ],
)
def test_a_logseq_page_exists_by_being_linked(vault, path, settings, is_stale):
    write(vault, path, "- Planted the [[Quince]].\n")
    if settings:
        write(vault, settings, "{}\n")
    assert ("[[Quince]]" in str(vault.prune())) == is_stale
    assert vault.verify(path).ok != is_stale


def test_a_card_tells_apart_two_paths_of_which_one_is_part_of_the_other(vault):
    note(vault, "key.md", "The spare key is in the blue tin.", date="2026-01-01")
    note(vault, "copy-of-key.md", "The spare key is in the blue tin.", date="2026-02-01")
    card = PruneSession(vault._index, FEATURES).card()
    assert card.effect == "Keeps the first with every source and date, and removes the second."


@pytest.mark.parametrize("locale, kind", [("de-DE", "merge"), ("en-GB", "supersede")])
def test_a_number_is_read_by_the_locale_as_in_a_ledger(vault, locale, kind):
    write(vault, "memtool.yaml", f"format: 2\nlocale: {locale}\n")
    write(vault, "a.md", "Die Miete für die Wohnung beträgt 1.200 Euro.\n")
    write(vault, "b.md", "Die Miete für die Wohnung beträgt 1200 Euro.\n")
    (card,) = (card for card in vault.findings().proposals if len(card.refs) == 2)
    assert card.kind == kind
    vault.accept(card.id)
    assert read(vault, vault.recall("Miete").hits[0].path).count("Euro") == 1
