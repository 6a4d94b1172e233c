import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("GENELINK_CHROMIUM") or shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium: put it on the PATH, or name it in GENELINK_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def tab(browser, server):
    """The test fails if a script does, if the policy blocks anything, or on an outside request."""
    tab, faults = browser.new_page(), []

    def note_message(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    def note_request(request):
        if not request.url.startswith((server.url, "file:", "blob:", "data:")):
            faults.append(request.url)

    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", note_message)
    tab.on("request", note_request)
    yield tab
    tab.close()
    assert not faults
