import hashlib
import os
import struct
from email.message import EmailMessage

import pytest
from support import posix_only, refused, write
from toolbox import mnest, script

from memtool.mnestome.executors import seed

ECHO = 'print(json.dumps({"said": "hello"}))'


def pdf_with(words):
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def named(**keys):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in keys.items()})

    writer, stream = PdfWriter(), DecodedStreamObject()
    page = writer.add_blank_page(200, 200)
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = named(Font=named(F=font))
    stream.set_data(f"BT /F 12 Tf 10 100 Td ({words}) Tj ET".encode())
    page.replace_contents(stream)
    return writer


def test_every_example_of_the_seed_passes(vault):
    examples = [(name, *example) for name, executor in seed().items() for example in executor.examples]
    assert len(examples) >= 7
    for name, given, wanted in examples:
        assert wanted.items() <= vault.run([name], given).output.items()


def test_the_seed_on_files(vault, home):
    def run(name, **given):
        return vault.run([name], given).output

    with refused("refused", "is off"):
        run("write_file", text="a", to="x/a.txt")
    for name in ("make_folder", "write_file", "append_file", "copy_file", "move_file"):
        vault.approve(name)
    run("make_folder", folder="x")
    run("write_file", text="first\n", to="x/a.txt")
    run("copy_file", path="x/a.txt", to="x/b.txt")
    run("append_file", text="größer\n", to="x/b.txt")
    for name, given in (
        ("write_file", {"text": "lost"}),
        ("copy_file", {"path": "x/a.txt"}),
        ("move_file", {"path": "x/a.txt"}),
    ):
        with refused("refused", "failed"):
            run(name, to="x/b.txt", **given)
    run("move_file", path="x/b.txt", to="x/c.md")
    assert run("read_file", path="x/c.md")["text"] == "first\ngrößer\n"
    assert [os.path.basename(path) for path in run("list_files", folder="x")["paths"]] == ["a.txt", "c.md"]
    assert [os.path.basename(path) for path in run("search_files", folder="x", query="größer")["paths"]] == ["c.md"]
    assert run("file_info", path="x/a.txt")["sha256"] == hashlib.sha256((home / "x/a.txt").read_bytes()).hexdigest()


def test_the_seed_on_a_mail_a_pdf_and_a_photo(vault, home):
    pdf_with("Total 38.50").write(home / "bill.pdf")
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Your bill", "shop@example.invalid"
    mail.set_content("It is attached.")
    mail.add_attachment((home / "bill.pdf").read_bytes(), "application", "pdf", filename="../../out.pdf")
    write(home, "a.eml", mail.as_bytes())
    vault.approve("save_attachments")
    found = vault.run(["parse_mail", "save_attachments"], {"path": "a.eml", "folder": "bills"}).output
    assert found["subject"] == "Your bill"
    assert os.listdir(home / "bills") == ["out.pdf"]
    assert "Total 38.50" in vault.run(["pdf_text"], {"path": found["paths"][0]}).output["text"]
    taken = b"2026:03:14 10:00:00\0"
    directories = struct.pack("<HHHIII", 1, 0x8769, 4, 1, 26, 0) + struct.pack("<HHHIII", 1, 0x9003, 2, 20, 44, 0)
    write(home, "a.tif", b"II*\0\x08\0\0\0" + directories + taken)
    assert "2026" in vault.run(["read_exif"], {"path": "a.tif"}).output["taken"]
    drafted = vault.run(["draft_mail"], {"recipient": "a@example.invalid", "subject": "Hi", "text": "Paid."})
    assert "Subject: Hi" in drafted.output["text"]


@posix_only
def test_notify_hands_its_text_to_the_desktop_as_one_argument(vault, home, monkeypatch):
    for name in ("notify-send", "osascript"):
        write(home, f"bin/{name}", f'#!/bin/sh\nprintf "%s\\n" "$@" > {home}/shown\n').chmod(0o755)
    monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
    vault.approve("notify")
    assert vault.run(["notify"], {"text": "-a $(b)"}).output == {"shown": True}
    assert (home / "shown").read_text().endswith("-a $(b)\n")


@pytest.mark.long
def test_only_the_exact_content_that_was_approved_runs(vault, memtool):
    script(vault, "greet", ECHO, approved=False)
    with refused("refused", "not approved"):
        vault.run(["greet"])
    memtool("executor", "approve", "greet", code=1)
    memtool("executor", "approve", "greet", "--yes")
    assert memtool.json("run", "greet")["output"] == {"said": "hello"}
    for body, manifest in ((ECHO + " # changed", ""), (ECHO, "writes: true\n")):
        script(vault, "greet", body, manifest, approved=False)
        with refused("refused", "not approved"):
            vault.run(["greet"])
    script(vault, "read_file", ECHO, approved=False)
    with refused("refused", "not approved"):
        vault.run(["read_file"])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "stopped"),
        ("while True: print('x' * 9999)", "stopped"),
        ("while True: print('x' * 9999, file=sys.stderr)", "stopped"),
        ("print('hello')", "JSON object"),
        ("raise ValueError('no total')", "no total"),
        ("import socket; socket.socket()", "network"),
        ("open('made', 'w')", "writes: true"),
    ],
)
@pytest.mark.long
def test_a_script_that_misbehaves_is_stopped_and_marked(vault, home, body, said):
    script(vault, "rude", body)
    with refused("refused", said):
        vault.run(["rude"], seconds=2 if "pass" in body else 20)
    assert vault.executors("rude").executors[0].failures == 1
    assert not (home / "made").exists()


def test_the_environment_is_scrubbed(vault, monkeypatch, home):
    monkeypatch.setenv("SHOP_KEY", "x")
    script(vault, "look", "import os; print(json.dumps(dict(os.environ)))")
    seen = vault.run(["look"]).output
    assert "SHOP_KEY" not in seen
    assert seen["HOME"] != str(home)


def test_runs_for_one_request_form_a_bond(vault):
    for name in ("sort_lines", "count_words"):
        vault.run([name], {"text": "b\na"}, context="tidy the list")
    assert mnest(vault, "sort_lines", "count_words").uses == 1


def test_bad_input_and_a_broken_manifest_are_named(vault):
    with refused("usage", "`text` (text) is missing"):
        vault.run(["count_words"])
    with refused("not-found", "count_words"):
        vault.run(["count_word"])
    script(vault, "odd", ECHO, "takes: {a: colour}\n", approved=False)
    with refused("refused", "a: colour"):
        vault.run(["odd"])


def test_an_agent_reads_its_project_and_allowed_folders_and_never_the_vault(vault, host, home):
    private, bill = vault.remember("A private thought.").path, write(home, "bills/a.txt", "38.50")
    with host.serving() as agent:
        assert "shop" in agent.call("run", name="read_file", input={"path": "README"})
        assert "outside" in agent.call("run", fails=True, name="read_file", input={"path": str(bill)})
        vault.allow(bill.parent)
        vault.allow(vault.path.parent)
        assert "38.50" in agent.call("run", name="read_file", input={"path": str(bill)})
        assert "outside" in agent.call("run", fails=True, name="read_file", input={"path": str(vault.path / private)})
        assert "is off" in agent.call("run", fails=True, name="write_file", input={"text": "a", "to": "a"})


def test_an_agents_runs_form_a_bond_and_keep_out_of_a_project_without_memory(vault, host, memtool, shop):
    write(shop, "apart/a.txt", "Not for agents.")
    memtool("project", shop / "apart", "--use", "none")
    with host.serving() as agent:
        for name in ("sort_lines", "count_words"):
            agent.call("run", name=name, input={"text": "a"})
        assert mnest(vault, "sort_lines", "count_words").uses == 1
        assert "outside" in agent.call("run", fails=True, name="read_file", input={"path": "apart/a.txt"})
