"""Inviting, joining, resetting, tokens and the API's docs, as people do them."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import click, follow
from tests.support.accessibility import serious_faults
from tests.support.command import callbox
from tests.support.server import Api

pytestmark = pytest.mark.browser


@pytest.fixture
def guest(browser, console_errors):
    """A page in somebody else's browser."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: console_errors.append(str(error)))
        yield page


def secret(page, title):
    return page.get_by_role("textbox", name=title).input_value()


def choose_password(page, password, action):
    page.get_by_label("Password", exact=True).fill(password)
    page.get_by_label("Password again").fill(password)
    click(page, action)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_viewer_is_invited_joins_is_reset_and_is_removed(project, guest):
    follow(project, "Team")
    project.get_by_label("Who is it for?").fill("Vi <b>")
    project.get_by_label("Their role").select_option("viewer")
    click(project, "Make invitation link")
    expect(project.locator("#invitations")).to_contain_text("Vi <b>")
    assert serious_faults(project) == []

    guest.goto(secret(project, "Invitation link for Vi <b>"))
    assert serious_faults(guest) == []
    guest.get_by_label("Username").fill("vi")
    choose_password(guest, "croaks at dusk", "Create account and join")
    guest.get_by_role("link", name="Pups <b>P7</b>").click()
    expect(guest.get_by_text("You are a viewer").first).to_be_visible()
    follow(guest, "Labels")
    expect(guest.get_by_label("Name of flat")).to_be_disabled()
    expect(guest.get_by_role("button")).to_have_text(["Sign out"])
    follow(guest, "Team")
    expect(guest.get_by_role("button")).to_have_text(["Sign out", "Leave"])

    project.reload()
    project.get_by_label("Role of vi").select_option("annotator")
    expect(project.locator("#team-state")).to_have_text("vi is now annotator.")
    click(project, "Reset password")
    link = secret(project, "Password link for vi")
    guest.context.clear_cookies()
    guest.goto(link)
    choose_password(guest, "whistles at dawn", "Set password")
    guest.goto(project.url)
    expect(guest.locator("#members")).to_contain_text("vi (you)Annotator")

    click(project, "Remove")
    click(project, "Remove member")
    expect(project.locator("#members tr")).to_have_count(1)
    assert guest.reload().status == guest.goto(link).status == 404


def test_an_account_gets_a_password_makes_tokens_and_tries_the_api(page, server):
    server.token("tess")
    printed = callbox("reset-password", "tess", "--url", server.url, "--data", server.data)
    page.goto(printed.stdout.strip())
    choose_password(page, "croaks at dusk", "Set password")
    follow(page, "tess")
    page.get_by_label("Current password").fill("croaks at dusk")
    page.get_by_label("New password", exact=True).fill("whistles at dawn")
    page.get_by_label("New password again").fill("whistles at dawn")
    click(page, "Change password")
    expect(page.locator("#password-state")).to_contain_text("Changed.")

    page.get_by_label("What is it for?").fill("laptop")
    click(page, "Create token")
    api = Api(server.url, secret(page, "Token for laptop"))
    assert api.get("account/").json()["username"] == "tess"
    assert serious_faults(page) == []
    click(page, "Revoke")
    click(page, "Revoke token")
    expect(page.locator("#token-table")).to_be_hidden()
    assert api.get("account/").status_code == 401

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    follow(page, "REST API")
    operation = page.locator("#operations-tokens-post_tokens")
    operation.get_by_role("button").first.click()
    click(page, "Try it out")
    click(page, "Execute")
    expect(operation.locator(".live-responses-table")).to_contain_text('"key"')
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
