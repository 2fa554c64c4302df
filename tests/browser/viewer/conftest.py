"""Recordings that are put in place over REST, and a page that is signed in already."""

import pytest

from tests.browser.actions import saved, sign_in
from tests.support.chorus import write_chorus
from tests.support.sweeps import write_sweeps
from tests.support.waiting import wait_for

OPERATOR = "operator"


class Shown:
    """An analysed recording in a project of its own."""

    def __init__(self, page, server, path, profile):
        self.page, self.api = page, server.api(OPERATOR)
        project = self.api.post("projects/", json={"name": "Study", "profile": profile}).json()
        self.project = f"projects/{project['id']}/"
        self.path = self.add(path)
        self.url = f"{server.url}/{self.path}"

    def add(self, file):
        files = {"file": (file.name, file.read_bytes())}
        recording = self.api.post(f"{self.project}recordings/", files=files).json()
        path = f"recordings/{recording['id']}/"
        wait_for(lambda: self.api.get(path).json()["status"] == "analyzed")
        return path

    def open(self, query=""):
        self.page.goto(self.url + query)
        saved(self.page)
        return self.page

    def calls(self, *fields):
        """As the server has them once the page has saved: whole, or only these fields."""
        if self.page.url.startswith(self.url):
            saved(self.page)
        calls = self.api.get(f"{self.path}annotations/").json()["results"]
        return [tuple(call[name] for name in fields) for call in calls] if fields else calls


@pytest.fixture(scope="session")
def session_cookies():
    return []


@pytest.fixture
def show(page, server, session_cookies):
    if not session_cookies:
        sign_in(page, server, OPERATOR)
        session_cookies += page.context.cookies()
    page.context.add_cookies(session_cookies)
    return lambda path, profile: Shown(page, server, path, profile)


@pytest.fixture
def pup(show, tmp_path):
    """Three calls of 40 ms that rise from 55 to 80 kHz."""
    return show(write_sweeps(tmp_path / "knockout.wav", (0.2, 0.5, 0.8)), "mouse")


@pytest.fixture
def night(show, tmp_path):
    return show(write_chorus(tmp_path / "DAM_20241103_193000.wav", ["4", "14", ""]), "frog")
