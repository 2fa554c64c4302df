"""Who sees and may do what: blind operators, viewers, and users of screen readers."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import drag, follow, point_at, press, sign_in
from tests.support.accessibility import serious_faults

pytestmark = pytest.mark.browser


def test_a_blind_link_hides_the_name_and_then_the_model_s_guess(pup):
    page = pup.open("?blind=1")
    assert "knockout" not in page.content()
    expect(page.locator("#scores")).to_be_visible()
    proposed = pup.calls()
    pup.open("?blind=2")
    expect(page.locator("#call-label")).to_have_text("Unlabelled")
    expect(page.locator("#scores-title")).to_be_hidden()
    expect(page.locator("#labels .state:not(:empty)")).to_have_count(0)
    press(page, "Enter", "s", "j")
    drag(page, point_at(page, 0.22, 67), point_at(page, 0.3, 67))
    assert pup.calls() == proposed  # Nothing confirms a guess that wasn't seen.
    press(page, "7", "ArrowLeft")
    expect(page.locator("#call-history")).to_have_text(re.compile("^Labelled short"))
    press(page, "Control+z")
    expect(page.locator("#call-label")).to_have_text("Unlabelled")
    assert pup.calls("label", "status")[0] == (proposed[0]["label"], "proposed")
    expect(page).to_have_url(re.compile("blind=2"))


def test_a_blind_link_hides_when_and_where_frogs_were_recorded(night):
    expect(night.open().locator("#clip-time")).to_have_text("2024-11-03 19:30:00")
    page = night.open("?blind=1")
    expect(page.locator("#clip-time")).to_have_text("0:00 to 0:10")
    assert "DAM_" not in page.content()


def test_a_viewer_can_look_and_listen_but_not_change(pup, night, server):
    for shown in (pup, night):
        offer = {"name": "Onlooker", "role": "viewer"}
        link = shown.api.post(f"{shown.project}invitations/", json=offer).json()["link"]
        key = link.rstrip("/").rpartition("/")[2]
        assert server.api("onlooker").post("invitations/accept/", json={"key": key}).ok
    page, writes = pup.page, []
    page.context.clear_cookies()
    sign_in(page, server, "onlooker")
    page.on("request", lambda request: request.method == "GET" or writes.append(request.url))
    for shown in (night, pup):
        shown.open()
        press(page, "1", "Enter", "n", "Delete", "s", "j", "r", "ArrowRight")
        expect(page.locator("#position")).to_contain_text("2 of 3")
        page.locator("#labels button").first.click(force=True)
        drag(page, (400, 200), (500, 250))
        edits = re.compile("Accept|Reject|Split|Undo|No frogs|Mark as")
        expect(page.get_by_role("button", name=edits)).to_have_count(0)
    page.mouse.click(*point_at(page, 0.82, 67))
    expect(page.locator("#position")).to_have_text("Call 3 of 3")
    with page.expect_response(re.compile("clip.wav")):
        press(page, "p")
    follow(page, "Study")
    follow(page, "Models")
    expect(page.locator("#versions")).to_contain_text("Starter")
    expect(page.get_by_role("button")).to_have_text(["Sign out", "Starter"])
    assert writes == []


def test_the_keys_are_listed_and_axe_finds_no_serious_fault(pup, night, server):
    page = pup.page
    for shown, keys in ((pup, ["Enter"]), (night, ["1", "."])):
        press(shown.open(), *keys)
        assert serious_faults(page) == []
        press(page, "?")
        for title in (
            "Next call",
            "Previous",
            "Accept",
            "Reject",
            "Play",
            "Split",
            "Merge",
            "Redo",
        ):
            expect(page.locator("#keys").get_by_text(title).first).to_be_visible()
        assert serious_faults(page) == []
        shown.calls()
        for tab, content in (("labels", "#labels tr"), ("models", "#label-counts dt")):
            page.goto(f"{server.url}/{shown.project}{tab}/")
            expect(page.locator(content).first).to_be_visible()
            assert serious_faults(page) == []
    page.context.clear_cookies()
    page.goto(server.url)
    expect(page.locator("h1")).to_have_text("Sign in")
    assert serious_faults(page) == []
