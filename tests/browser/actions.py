"""What a user does on the pages."""

import csv

from playwright.sync_api import expect


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page):
    expect(page.locator("#save-state")).to_have_text("Saved")


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def upload_and_open(page, path):
    page.locator("#files").set_input_files(path)
    expect(page.locator("#recordings .status")).to_have_text("Analysed")
    page.get_by_role("link", name=path.name).click()
    saved(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def all_analysed(page, count):
    expect(page.locator("#totals")).to_have_text(f"{count} analysed", timeout=90_000)


def new_project(page, server, name, profile):
    password = server.account("browser")
    page.goto(server.url)
    page.get_by_label("Username").fill("browser")
    page.get_by_label("Password").fill(password)
    click(page, "Sign in")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Kind of calls").select_option(profile)
    click(page, "Create project")
    expect(page.locator("h1")).to_have_text(name)
    return page
