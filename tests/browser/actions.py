"""What a user does on the pages."""

import csv
import re

from playwright.sync_api import expect

MARGIN = {"left": 56, "top": 6, "right": 14, "bottom": 28}  # Around the spectrogram, for its axes.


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


def point_at(page, seconds, kilohertz):
    """Move the mouse to a place on the spectrogram, and give its pixel."""
    shown = page.locator("#view-range")
    expect(shown).to_contain_text("In view")
    start, end, low, high = map(float, re.findall(r"[\d.]+", shown.inner_text()))
    canvas = page.locator("#spectrogram").bounding_box()
    width = canvas["width"] - MARGIN["left"] - MARGIN["right"]
    height = canvas["height"] - MARGIN["top"] - MARGIN["bottom"]
    x = canvas["x"] + MARGIN["left"] + width * (seconds - start) / (end - start)
    y = canvas["y"] + MARGIN["top"] + height * (high - kilohertz) / (high - low)
    page.mouse.move(x, y)
    return x, y


def sign_in(page, server, name):
    password = server.account(name)
    page.goto(server.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    click(page, "Sign in")
    expect(page.locator("h1")).to_have_text("Projects")


def new_project(page, server, name, profile):
    sign_in(page, server, "browser")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Kind of calls").select_option(profile)
    click(page, "Create project")
    expect(page.locator("h1")).to_have_text(name)
    return page
