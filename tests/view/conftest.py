import shutil
from pathlib import Path

import pytest

from memtool.machine.locate import offer_as_default


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def as_default(rough):
    """Makes the test's vault the default one, whose commands need no `--vault`."""
    offer_as_default(str(rough.path), True)


@pytest.fixture
def opened(browser):
    """Fails on any error in the page, and on any request beyond the page itself."""
    page, troubles = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or troubles.append(request.url))

    def open_at(vault, place="", width=1280):
        page.set_viewport_size({"width": width, "height": 720})
        page.goto("about:blank")
        page.goto(f"{Path(vault if isinstance(vault, str) else vault.view().path).as_uri()}#{place}")
        return page

    yield open_at
    page.close()
    assert troubles == []
