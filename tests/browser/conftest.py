"""A real Chromium, whose console must stay free of errors."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.actions import new_project


# Not for the whole session: Django refuses queries while Playwright's event loop is running.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH (on Debian: apt-get install chromium)")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def console_errors():
    """A test that causes errors on purpose checks and clears them."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, console_errors):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and console_errors.append(line.text))
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        yield page


@pytest.fixture
def project(page, server):
    return new_project(page, server, "Pups <b>P7</b>", "mouse")


@pytest.fixture
def pond(page, server):
    return new_project(page, server, "Pond", "frog")
