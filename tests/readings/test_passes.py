"""The drafter's reading: what it is given, what is kept of its reply, and what the person's edits make of that."""

import json
import re
import signal
import subprocess
from datetime import date

import pytest
from exports import Transcript, import_chat
from hosts import eventually, serving
from readers import TableDrafter, numbered
from support import MEMTOOL, git, note, posix_only, read, write

from memtool import Reader, Vault
from memtool.readings import consent, drafter
from memtool.readings.file import parse_reading
from memtool.readings.passes import Asking, read_unread

HOME = "# Home\n\n- Broadband: Corvo, router under the stairs\n- Bins go out on Tuesday\n"
DAY, PROVIDER, ASKED = "daily/2026-03-01.md", "my broadband provider", "Who is my broadband provider?"
TABLE = {"Corvo": PROVIDER, "Fennel": PROVIDER, "Tuesday": "my bin day"}


@pytest.fixture
def model(vault, tmp_path):
    write(vault, "home.md", HOME)
    write(vault, DAY, "- lunch with the team\n- fibre crew came, Fennel is live\n")
    return TableDrafter(tmp_path / "model").knows(TABLE).serves(vault)


def facts_of(vault, source):
    return parse_reading(source, (vault.path / f"readings/{source}.yaml").read_bytes()).facts


def present(vault):
    return [fact.says for fact in vault.recall(ASKED).facts[:1]]


def many_notes(vault, number):
    for n in range(number):
        write(vault, f"daily/2025-{n // 28 + 1:02}-{n % 28 + 1:02}.md", f"Entry {n}: " + "a rather long line " * 40)


def test_without_a_drafter_consolidate_says_that_nothing_was_read(vault, memtool):
    write(vault, "home.md", HOME)
    assert "No drafter may read here" in memtool("consolidate")


def test_text_is_read_once_and_an_edit_costs_its_line(vault, model, memtool):
    assert "3 facts in 2 sources" in memtool("consolidate")
    assert present(vault) == ["Fennel"]
    assert vault.recall(ASKED).unread == 0
    head = git(vault, "rev-parse", "HEAD")
    vault.consolidate()
    assert (len(model.prompts), git(vault, "rev-parse", "HEAD")) == (1, head)
    write(vault, "home.md", HOME.replace("Tuesday", "Friday").replace("\n", "\r\n"))
    vault.consolidate()
    assert model.lines_given(1) == ["Bins go out on Friday"]
    assert f"{PROVIDER}: Fennel" in model.prompts[1]
    assert [fact.quote for fact in facts_of(vault, "home.md")] == ["Corvo"]
    assert vault.unread().sources == 0


def test_a_deletion_a_rename_and_a_return_cost_nothing(vault, model):
    vault.consolidate()
    write(vault, "home.md", HOME.partition("- Bins")[0])
    git(vault, "mv", DAY, "2026-03-01.md")
    vault.consolidate()
    assert "Tuesday" not in read(vault, "readings/home.md.yaml")
    assert not (vault.path / "readings/daily").exists()
    text = read(vault, "2026-03-01.md")
    (vault.path / "2026-03-01.md").unlink()
    vault.consolidate()
    assert not (vault.path / "readings/2026-03-01.md.yaml").exists()
    write(vault, "2026-03-01.md", text)
    vault.consolidate()
    assert present(vault) == ["Fennel"]
    assert len(model.prompts) == 1


def test_a_note_with_nothing_to_read_counts_as_read(vault, model):
    write(vault, "snippet.md", "```\nls -l\n```\n")
    assert vault.consolidate().readings.left == 0
    assert vault.recall(ASKED).unread == 0


class TestVeto:
    def edit_reading(self, vault, pattern, new):
        path = f"readings/{DAY}.yaml"
        write(vault, path, re.sub(pattern, new, read(vault, path)))

    @pytest.mark.parametrize("quote", ["Fennel", "Fennel is live"])
    def test_a_deleted_fact_stays_deleted_however_the_model_quotes_it_again(self, vault, model, quote):
        vault.consolidate()
        self.edit_reading(vault, r"  - quote: Fennel\n(    .*\n)+", "")
        model.knows({quote: PROVIDER})
        for text in ("fibre crew came at nine, Fennel is live", "Fennel is live, they said"):
            write(vault, DAY, f"- {text}\n")
            vault.consolidate()
            assert model.lines_given()[-1] == text
            assert present(vault) == ["Corvo"]

    def test_a_correction_stays_and_is_the_person_s(self, vault, model):
        vault.consolidate()
        self.edit_reading(vault, "says: Fennel", "says: Fennel Fibre\n    note: checked")
        write(vault, DAY, "- fibre crew came at nine, Fennel is live\n")
        vault.consolidate()
        assert [(fact.says, fact.others) for fact in facts_of(vault, DAY)] == [("Fennel Fibre", {"note": "checked"})]
        assert vault.recall(ASKED).facts[0].read_by == "person"

    def test_a_broken_reading_is_not_overwritten(self, vault, model):
        vault.consolidate()
        place = write(vault, f"readings/{DAY}.yaml", "facts: [")
        write(vault, DAY, "- Fennel again\n")
        vault.consolidate()
        assert place.read_text() == "facts: ["
        assert len(model.prompts) == 1
        place.unlink()
        vault.consolidate()
        assert present(vault) == ["Fennel"]


class TestWhatIsGiven:
    def test_nothing_private_uncommitted_or_from_elsewhere(self, vault, model, tmp_path):
        note(vault, "health.md", "HIDDEN dose.", private="true")
        note(vault, "story.md", "HIDDEN dragon.", source="invented")
        write(vault, ".gitignore", "scratch.md\n")
        write(vault, "scratch.md", "HIDDEN scratch.")
        held = write(vault, "keys.md", "HIDDEN key: ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8")
        write(vault, "links.md", "See [[health]]. <!-- HIDDEN -->\n\n> HIDDEN paste\n\n~~HIDDEN~~ Fine.\n")
        vault.add_source(write(tmp_path / "other", "a.md", "HIDDEN elsewhere.").parent)
        vault.consolidate()
        assert "Fine." in model.lines_given()
        assert not re.search("HIDDEN|health", "".join(model.prompts))
        written = {place.name for place in (vault.path / "readings").rglob("*.yaml")}
        assert written == {"home.md.yaml", "2026-03-01.md.yaml", "links.md.yaml"}
        held.unlink()

    def test_a_batch_has_one_scope_and_is_shown_only_its_matters(self, vault, model):
        note(vault, "a.md", "Shop on 8081.", project="shop")
        note(vault, "b.md", "Blog on 8082.", project="blog")
        import_chat(vault, "Chat", "2026-05-02", "Mine is 8083.", "Noted.")
        model.knows(TABLE | {"8081": "shop port", "8082": "blog port", "8083": "chat port"})
        vault.consolidate()
        write(vault, "general.md", "Which port, then.")
        note(vault, "c.md", "Shop port moved.", project="shop")
        vault.consolidate()
        assert [set(re.findall(r"808\d", prompt)) for prompt in model.prompts] == [
            *(set(), {"8083"}, {"8082"}, {"8081"}),
            *(set(), {"8081"}),
        ]
        assert PROVIDER in model.prompts[-1]

    def test_of_a_log_the_person_s_turns_and_the_last_reply_to_each(self, vault, tmp_path, shop):
        model = TableDrafter(tmp_path / "model").serves(vault)
        talk = Transcript("one", str(shop)).person("Use cents.\n```\nPASTED\n```").agent("Let me look.").run("ls")
        talk.agent("Cents it is.").person("Sentence. " * 500).into(vault)
        vault.consolidate()
        assert model.lines_given()[:2] == ["Use cents.", "Cents it is."]
        assert len(model.lines_given()) < 250
        assert "PASTED" not in model.prompts[0]
        assert "[an assistant]\n2 Cents" in model.prompts[0]

    def test_names_borrowed_from_a_note_made_private_are_read_again(self, vault, model):
        model.knows({"Corvo": "provider at the clinic", "Fennel": "provider at the clinic"})
        vault.consolidate()
        note(vault, "home.md", HOME, private="true")
        model.knows(TABLE)
        vault.consolidate()
        assert model.lines_given(1) == ["fibre crew came, Fennel is live"]
        assert "clinic" not in model.prompts[1]
        (fact,) = Vault(vault.path, reader=Reader("coder")).recall(ASKED).facts
        assert (fact.matter, fact.earlier) == (PROVIDER, [])

    def test_a_new_name_near_a_matter_that_was_not_shown_is_asked_again(self, vault, model, monkeypatch):
        vault.consolidate()
        write(vault, "2026-04-01.md", "- bins emptied, then Quokka came\n- nothing else\n")
        model.knows({"Quokka": "my home broadband provider"})
        monkeypatch.setattr("memtool.readings.known.KnownMatters.near_batch", lambda *_: {})
        vault.consolidate()
        assert model.lines_given(2) == ["bins emptied, then Quokka came"]
        assert PROVIDER in model.prompts[2]


class TestTheCheck:
    def kept(self, vault, model, text, **fact):
        vault.consolidate()
        write(vault, "2026-05-04.md", text)
        model.replies("Here you are:\n```json\n" + json.dumps({"facts": [{"n": 1, **fact}, 7]}) + "\n```")
        assert not vault.consolidate().readings.failed
        return facts_of(vault, "2026-05-04.md")

    @pytest.mark.parametrize(
        "fact",
        [
            {"quote": "I owe Sam", "matter": "debt"},
            {"quote": "45", "matter": "fee"},
            {"quote": "...", "matter": "fee"},
            {"quote": "£45.50"},
            {"quote": "£45.50", "kind": "bribe"},
            {"quote": "£45.50", "kind": "paid", "amount": "450 GBP"},
            {"quote": "£45.50", "kind": "paid"},
            {"quote": "£45.50", "matter": "fee " * 40},
        ],
    )
    def test_a_fact_that_fails_is_dropped(self, vault, model, fact):
        assert self.kept(vault, model, "MOT £45.50 ...", **fact) == ()

    def test_the_source_s_spelling_is_kept_and_what_has_no_ground_goes(self, vault, model):
        claim = {"n": 9, "quote": "i'm on  5MG", "matter": "my dose", "says": "50 mg", "day": "2026-06-01"}
        (fact,) = self.kept(vault, model, "Now I’m on 5mg.", **claim)
        assert (fact.quote, fact.says, fact.day) == ("I’m on 5mg", "", None)

    @pytest.mark.parametrize("words", ["from Friday", "from 8 May", "from 8/5", "ab Freitag"])
    def test_a_day_that_the_statement_names_is_kept(self, vault, model, words):
        (fact,) = self.kept(vault, model, f"5mg {words}", quote="5mg", matter="my dose", day="2026-05-08")
        assert fact.day == date(2026, 5, 8)

    def test_only_the_person_s_words_give_a_rule(self, vault, model):
        log = import_chat(vault, "Chat", "2026-05-02", "Never push on Friday.", "Always trust me.")
        model.knows({words: {"kind": "rule", "matter": "pushing"} for words in ("Never push", "Always trust")})
        done = vault.consolidate()
        assert [fact.quote for fact in facts_of(vault, log)] == ["Never push"]
        assert done.readings.dropped == 1
        assert "person's own words" in " ".join(done.missing)


class TestFailureAndCost:
    @pytest.mark.parametrize("reply", ["I cannot help with that.", '{"facts": [{"n": 1, "quote": "Cor', '{"a": 1}'])
    def test_a_useless_reply_loses_nothing_and_is_not_retried(self, vault, model, memtool, reply):
        many_notes(vault, 25)
        model.replies(reply)
        assert "JSON" in memtool("consolidate", code=1)
        assert len(model.prompts) == 1
        assert not (vault.path / "readings").exists()
        model.knows(TABLE)
        assert vault.consolidate().readings.left == 0
        assert present(vault) == ["Fennel"]
        assert "Corvo" in model.prompts[-1]

    def test_the_cap_takes_the_newest_and_all_takes_the_rest(self, vault, model, memtool):
        many_notes(vault, 6)
        consent.set_drafter(vault._store, None, cap=2500)
        assert "consolidate --all" in memtool("consolidate")
        assert re.findall(r"Entry \d", model.prompts[0]) == ["Entry 4", "Entry 5"]
        memtool("consolidate", "--all")
        assert vault.unread().sources == 0

    def test_a_drafter_of_the_old_release_is_given_nothing(self, vault, model):
        vault._store.save_local("drafter", {"command": model.command, "seconds": 120})
        vault.consolidate()
        assert model.prompts == []

    def test_unasked_it_takes_a_yes_and_the_backlog_one_of_its_own(self, vault, model, monkeypatch):
        def unasked():
            return vault._index.run(lambda: read_unread(vault._index, Asking(unasked=True, everything=True))).sources

        assert unasked() == 0
        monkeypatch.setenv("MEMTOOL_NOW", "2026-06-15T18:00:00+00:00")
        consent.allow_background(vault._store)
        monkeypatch.setenv("MEMTOOL_NOW", "2026-06-15T19:00:00+00:00")
        import_chat(vault, "Old", "2026-05-02", "An imported word.", "Noted.")
        vault.remember("Broadband is Quokka.")
        assert unasked() == 1
        assert model.lines_given() == ["Broadband is Quokka."]
        consent.allow_backlog(vault._store)
        assert unasked() == 3
        assert drafter.tokens_left(vault._store) < drafter.CAP

    @posix_only
    @pytest.mark.long
    @pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
    def test_a_pass_that_is_stopped_holds_nothing_up_and_goes_on(self, vault, model, tmp_path, how):
        many_notes(vault, 25)
        waiting = tmp_path / "waiting"
        hangs = f"if [ -e {model.folder}/0000.prompt ]; then touch {waiting}; sleep 5; else {model.command}; fi"
        consent.set_drafter(vault._store, hangs)
        with subprocess.Popen([*MEMTOOL, "consolidate"], cwd=vault.path, stderr=subprocess.PIPE) as running:
            eventually(waiting.exists)
            vault.remember("Saved meanwhile.")
            assert present(vault) == ["Corvo"]
            assert "reading already" in " ".join(vault.consolidate().missing)
            running.send_signal(how)
            assert b"Traceback" not in running.communicate()[1]
        model.serves(vault)
        assert vault.consolidate().readings.left == 0
        assert len(model.lines_given()) == len(set(model.lines_given())) == 31

    @posix_only
    def test_what_becomes_private_while_the_model_reads_gets_no_reading(self, vault, model):
        consent.set_drafter(vault._store, f"{model.command}; echo '#private' >> {vault.path}/home.md")
        vault.consolidate()
        assert not (vault.path / "readings/home.md.yaml").exists()
        assert Vault(vault.path, reader=Reader("coder")).recall(ASKED).facts == []


@pytest.mark.long
def test_the_connected_agent_reads_batch_by_batch(vault, shop):
    write(vault, "home.md", HOME)
    note(vault, "blog.md", "HIDDEN blog.", project="blog")
    Transcript("one", str(shop)).person("We are on Fennel.").into(vault)
    with serving(vault, shop, "--agent", "claude-code") as agent:
        told = agent.portal.call(agent.client.get_prompt, "read").messages[0].content.text
        assert "not the batch" in agent.call("propose", kind="reading", refs=["old"], text="{}", why="read", fails=True)
        for quote in ("Corvo", "Fennel"):
            lines = numbered(re.sub(r"(?m)^> ?", "", told))
            facts = [{"n": n, "quote": quote, "matter": PROVIDER, "says": quote} for n, line in lines if quote in line]
            assert "HIDDEN" not in told
            reply = {"refs": re.findall(r'refs \["(\w+)"', told), "text": json.dumps({"facts": facts})}
            told = agent.call("propose", kind="reading", why="read", **reply)
        assert "Kept 1 fact" in told
        assert "nothing unread" in told
        assert '"my broadband provider: Fennel" (as read by claude-code)' in agent.call("recall", question=ASKED)
