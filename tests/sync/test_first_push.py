"""The first sync with a remote says what goes, and does not go where strangers can read."""

import os

import pytest
from git_servers import AUTHORIZATION, LOGIN, git_daemon, give_certificate, http_server
from machines import all_objects, bare, clone
from support import git, posix_only, refused, write

from memtool.git import anonymous
from memtool.watch.syncs import Syncs

ASKS_FOR_LOGIN = (401, {"WWW-Authenticate": 'Basic realm="git"'})


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("GIT_SSL")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server(remote):
    with http_server(remote.parent) as running:
        yield running


def send_login_with_every_request(vault):
    git(vault, "config", "http.extraHeader", f"Authorization: {AUTHORIZATION}")


def test_it_says_what_goes_once_for_each_remote(vault, host, remote, home, tmp_path):
    vault.remember("The scan came back.", private=True)
    write(vault, ".gitignore", "kept-here.md\n")
    write(vault, "kept-here.md", "---\nprivate: true\n---\nNever sent.\n")
    host.prompt("Rename the cart.")
    host.another(home).prompt("Draft a letter.")
    first = vault.sync(remote).first_push
    assert (first.private_notes, first.logs, first.public) == (1, {"": 1, "shop": 1}, False)
    assert "1 private note and the session logs and handoffs of no project (1), shop (1)" in first.text
    assert vault.sync().first_push is None
    assert vault.sync(remote).first_push is None
    assert vault.sync(bare(tmp_path / "usb.git")).first_push


@pytest.mark.long
def test_without_a_terminal_the_answer_says_it(rough, memtool, remote, tmp_path):
    rough.remember("The scan came back.", private=True)
    assert "1 private note" in " ".join(memtool("sync", "--remote", remote).split())
    assert memtool.json("sync", "--remote", bare(tmp_path / "usb.git"))["first_push"]["private_notes"] == 1


@posix_only
def test_a_terminal_asks_and_a_no_changes_nothing(rough, memtool, remote):
    status, shown = memtool.on_terminal("sync", "--remote", remote, typed=b"n\n", after=b"[Y/n]")
    assert status == 1
    assert "private" in shown
    assert all_objects(remote) == ""
    assert git(rough, "remote") == ""
    assert memtool.on_terminal("sync", "--remote", remote, typed=b"y\ny\n", after=b"[Y/n]")[0] == 0
    assert rough._store.local("sync")["sessions"] is True
    assert git(remote, "rev-parse", "main") == git(rough, "rev-parse", "HEAD")


def test_the_watcher_makes_no_first_push(laptop, desktop, remote):
    def let_the_watcher_sync():
        syncs = Syncs(desktop._store)
        syncs.tick(last=True)
        syncs.finish()

    with desktop._store.changing_local("sync") as noted:
        noted["every"] = 15
    desktop.remember("The scan came back.")
    let_the_watcher_sync()
    assert "scan" not in all_objects(remote)
    assert "once yourself" in desktop.status().sync.failure
    desktop.sync()
    desktop.remember("The kiln is lit.")
    let_the_watcher_sync()
    assert "kiln" in all_objects(remote)


def test_a_sync_that_failed_was_not_the_first(laptop, tmp_path):
    other = bare(tmp_path / "other.git")
    hook = write(other, "hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    with refused("git"):
        laptop.sync(other)
    hook.unlink()
    assert laptop.sync().first_push


@pytest.mark.long
def test_a_public_remote_needs_insisting(rough, memtool, server, remote):
    url = f"http://{server.address}/remote.git"
    memtool("sync", "--remote", url, "--yes", code=1)
    assert "--allow-public" in memtool.errors
    assert all_objects(remote) == ""
    assert git(rough, "remote") == ""
    assert memtool.json("sync", "--remote", url, "--allow-public")["first_push"]["public"] is True
    assert memtool.json("sync")["synced"]


@pytest.mark.parametrize("address", ["http://{}/moved/remote.git", f"http://{LOGIN}@{{}}/remote.git"])
def test_neither_a_redirect_nor_a_login_hides_that_it_is_public(laptop, server, remote, address):
    with refused("refused", "can be read without credentials") as refusal:
        laptop.sync(address.format(server.address))
    assert LOGIN not in str(refusal.value)
    assert laptop.sync().remote == str(remote)


def test_a_remote_that_turns_public_is_refused_from_the_next_day(rough, server, remote, monkeypatch):
    server.for_strangers = ASKS_FOR_LOGIN
    send_login_with_every_request(rough)
    rough.sync(f"http://{server.address}/remote.git")
    server.for_strangers = None
    rough.remember("The scan came back.")
    monkeypatch.setenv("MEMTOOL_NOW", "2031-01-01T09:00:00+00:00")
    for _ in range(2):
        with refused("refused", "can be read without credentials"):
            rough.sync()
    assert "scan" not in all_objects(remote)
    rough.sync(allow_public=True)
    monkeypatch.setenv("MEMTOOL_NOW", "2031-01-02T09:00:00+00:00")
    assert rough.sync().synced
    assert "scan" in all_objects(remote)


def test_a_clone_of_a_public_remote_and_a_public_push_address_are_refused(laptop, server, tmp_path):
    url = f"http://{server.address}/remote.git"
    with clone(url, tmp_path / "second") as second, refused("refused", "can be read without credentials"):
        second.sync()
    git(laptop, "config", "remote.origin.pushurl", url)
    with refused("refused", "can be read without credentials"):
        laptop.sync("origin")


@posix_only
def test_a_git_daemon_is_public(rough, remote):
    with git_daemon(remote.parent) as address, refused("refused", "can be read without credentials"):
        rough.sync(f"git://{address}/remote.git")


@pytest.mark.long
@pytest.mark.parametrize("kept_in", ["url", "helper", "header", "netrc", "askpass", "environment", "rewriting"])
def test_the_persons_credentials_do_not_make_a_private_remote_look_public(rough, server, home, monkeypatch, kept_in):
    server.for_strangers = ASKS_FOR_LOGIN
    url, with_login = f"http://{server.address}/remote.git", f"http://{LOGIN}@{server.address}/remote.git"
    user, password = LOGIN.split(":")
    if kept_in == "url":
        url = with_login
    elif kept_in == "helper":
        write(home, ".git-credentials", f"http://{LOGIN}@{server.address}\n")
        git(rough, "config", "--global", "credential.helper", f"store --file={home.as_posix()}/.git-credentials")
    elif kept_in == "header":
        send_login_with_every_request(rough)
    elif kept_in == "netrc":
        write(home, ".netrc", f"machine 127.0.0.1 login {user} password {password}\n")
    elif kept_in == "askpass":
        script = write(home, "ask", f"#!/bin/sh\ncase $1 in User*) echo {user};; *) echo {password};; esac\n")
        script.chmod(0o755)
        monkeypatch.setenv("GIT_ASKPASS", str(script))
    elif kept_in == "environment":
        monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'http.extraHeader=Authorization: {AUTHORIZATION}'")
    else:
        git(rough, "config", "--global", f"url.{with_login}.insteadOf", url)
    assert rough.sync(url).first_push.public is False


@pytest.mark.parametrize("answer", [(403, {}), (404, {}), (302, {"Location": "/login"}), (200, {}, b"<p>Hello.</p>\n")])
def test_other_ways_of_turning_a_stranger_away(rough, server, answer):
    server.for_strangers = answer
    send_login_with_every_request(rough)
    assert rough.sync(f"http://{server.address}/remote.git").first_push.public is False


def test_a_server_that_gives_a_stranger_no_clear_answer_needs_insisting(rough, server):
    server.for_strangers, url = (503, {}), f"http://{server.address}/remote.git"
    send_login_with_every_request(rough)
    with refused("refused", "could not tell"):
        rough.sync(url)
    assert rough.sync(url, allow_public=True).first_push.public is None


@pytest.fixture
def ssh(home, remote, monkeypatch):
    """In place of ssh: it knows the host `work` as 127.0.0.1, and runs git in the folder of the repositories."""
    script = f"""#!/bin/sh
for last; do :; done
if [ "$1" = -G ]; then [ "$last" = work ] && echo hostname 127.0.0.1; exit 0; fi
cd {remote.parent} && eval "$(echo "$last" | sed "s,'/,',")"
"""
    write(home, "bin/ssh", script).chmod(0o755)
    monkeypatch.setenv("PATH", f"{home}/bin{os.pathsep}{os.environ['PATH']}")


@posix_only
def test_an_ssh_address_is_judged_by_its_https_twin(rough, server, ssh, tmp_path):
    git(rough, "config", "http.proxy", f"http://{server.address}")
    git(rough, "config", "http.sslCAInfo", give_certificate(server))
    with refused("refused", "https://127.0.0.1/remote.git can be read without credentials"):
        rough.sync("git@work:remote.git")
    server.for_strangers = ASKS_FOR_LOGIN
    assert rough.sync("git@work:remote.git").first_push.public is False
    server.for_strangers = (503, {})
    bare(tmp_path / "other.git")
    assert "could not tell" in rough.sync("ssh://git@127.0.0.1:2222/other.git").first_push.text
    assert set(server.asked_for) == {"127.0.0.1:443"}


@posix_only
@pytest.mark.parametrize(
    ("address", "twin"),
    [
        ("git@example.org:me/memory.git", "https://example.org/me/memory.git"),
        ("example.org:/srv/memory", "https://example.org/srv/memory"),
        ("ssh://git@example.org:2222/me/memory.git", "https://example.org/me/memory.git"),
        ("git+ssh://git@[::1]/memory.git", "https://[::1]/memory.git"),
        ("gcrypt::git@example.org:memory.git", None),
        ("s3://bucket/memory", None),
    ],
)
def test_the_twin_of_an_address(ssh, address, twin):
    assert anonymous.https_twin(address) == twin
