"""Drives Firefox through Marionette, its own remote protocol. Playwright needs a newer one than Debian has."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

PREFERENCES = {
    # Firefox takes a free port, and writes its number into the profile.
    "marionette.port": 0,
    # Keeps Firefox from calling its maker's services.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
}
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
"""The key under which WebDriver gives an element's id."""
ENTER, ESCAPE, RIGHT, DOWN = "\ue007", "\ue00c", "\ue014", "\ue015"


def eventually(look):
    """What `look` gives, once that is something."""
    for _ in range(1200):
        if found := look():
            return found
        time.sleep(0.05)
    raise TimeoutError("Firefox did not get there.")


class Firefox:
    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self.ask("WebDriver:NewSession")
        self.ask("WebDriver:SetTimeouts", implicit=10_000)

    def _receive(self):
        """The next message. Each is its length, a colon, and JSON."""
        length = b"".join(iter(lambda: self.stream.read(1).rstrip(b":"), b""))
        return json.loads(self.stream.read(int(length)))

    def ask(self, command, **parameters):
        message = json.dumps([0, 0, command, parameters]).encode()
        self.stream.write(b"%d:%b" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    def open(self, address):
        for url in ("about:blank", address):
            self.ask("WebDriver:Navigate", url=url)
        self.evaluate("void addEventListener('error', event => document.body.dataset.error = event.message)")

    def evaluate(self, expression):
        return self.ask("WebDriver:ExecuteScript", script=f"return {expression}", args=[])

    def texts(self, selector):
        """The text of all that matches. Fails if a script on the page has failed."""
        assert self.evaluate("document.body.dataset.error") is None
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(found => found.innerText)")

    def click(self, selector):
        element = self.ask("WebDriver:FindElement", using="css selector", value=selector)
        self.ask("WebDriver:ElementClick", id=element[ELEMENT])

    def press(self, keys):
        strokes = [{"type": motion, "value": key} for key in keys for motion in ("keyDown", "keyUp")]
        self.ask("WebDriver:PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@contextmanager
def started(program, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    port_file = profile / "MarionetteActivePort"
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    # Without this, Firefox ignores that Marionette turns its remote settings off.
    with subprocess.Popen(command, env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}) as process:
        try:
            port = int(eventually(lambda: port_file.exists() and port_file.read_text()))
            with socket.create_connection(("127.0.0.1", port), timeout=120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
