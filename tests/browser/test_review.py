import io

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from tests.browser.actions import click, drag, follow, press
from tests.support.accessibility import serious_faults
from tests.support.lab import sweeps
from tests.support.uploads import analysed_calls

pytestmark = pytest.mark.browser


class Review:
    """The open project's Review tab, and the same user's way in over REST."""

    def __init__(self, page, server, files):
        self.page, self.api = page, server.api("browser")
        self.project = f"projects/{page.url.split('/')[4]}/"
        self.recordings = [self.add(*file) for file in files]
        self.tiles = page.locator("#cards > li > button")
        follow(page, "Review")

    def add(self, genotype, content):
        file = {"file": (f"{genotype}-pup.wav", content)}
        path = f"recordings/{self.api.post(f'{self.project}recordings/', files=file).json()['id']}/"
        analysed_calls(self.api, path)
        self.api.patch(path, json={"metadata": {"genotype": genotype}})
        return path

    def shows(self, *captions):
        expect(self.page.locator("#cards")).to_have_attribute("aria-busy", "false")
        expect(self.tiles.locator("strong")).to_have_text(list(captions))

    def stored(self):
        expect(self.page.locator("#saving")).to_have_text("Saved")
        every = {"status": ["proposed", "confirmed", "rejected"]}
        cards = self.api.get(f"{self.project}review/", params=every).json()["results"]
        return [" ".join([card["status"], *card["labels"]]) for card in cards]

    def choose(self, name, value):
        self.page.locator(f"[name='{name}']").select_option(value)

    def middle(self, index):
        box = self.tiles.nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def review(project, server):
    """Of four simulated upward calls, two from each genotype."""
    files = [(name, sweeps((0.2, 0.5), seed=seed)) for seed, name in enumerate(("KO", "WT"))]
    review = Review(project, server, files)
    review.shows(*["upward"] * 4)
    return review


def test_calls_are_selected_judged_and_undone_by_mouse_and_keys(review):
    page = review.page
    drag(page, review.middle(0), review.middle(1))
    expect(page.locator("#chosen")).to_have_text("2 of 4 selected")
    click(page, "flat")
    press(page, "ArrowRight", "Shift+ArrowRight", "Delete")
    assert review.stored() == ["confirmed flat"] * 2 + ["rejected upward"] * 2
    assert serious_faults(page) == []
    press(page, "Control+z", "Control+z", "ArrowLeft", "Space", "6", "Shift+C")
    assert review.stored() == ["confirmed upward"] * 2 + ["confirmed chevron", "confirmed upward"]
    review.tiles.nth(2).dblclick()
    page.wait_for_url(f"**/{review.recordings[1]}?*call=*")


def test_the_address_holds_filters_pages_and_likeness(review):
    page = review.page
    review.choose("meta.genotype", "WT")
    expect(review.tiles).to_contain_text(["WT-pup.wav"] * 2)
    page.goto(f"{page.url}&page_size=1")
    review.shows("upward")
    expect(page.get_by_label("Genotype")).to_have_value("WT")
    press(page, "0", "n")
    page.wait_for_url("**cursor=*")
    review.shows("upward")
    expect(page.locator("#nextPage")).to_be_disabled()
    page.go_back()
    review.shows("flat")
    press(page, "m")
    expect(page.locator("#context")).to_contain_text("most like it")
    review.choose("label", "short")
    click(page, "Back to all")
    expect(page.locator("#nothing")).to_have_text("No call passes these filters.")


def test_a_newer_change_is_shown_and_a_failed_save_is_retried(review, console_errors):
    page = review.page
    first = analysed_calls(review.api, review.recordings[0])[0]
    review.api.patch(f"annotations/{first['id']}/", json={"label": "short"})
    page.context.set_offline(True)
    press(page, "Control+a", "0", "Control+a", "6")
    expect(page.locator("#saving")).to_contain_text("Trying again")
    page.context.set_offline(False)
    assert review.stored() == ["confirmed short"] + ["confirmed chevron"] * 3
    review.shows("short", *["chevron"] * 3)
    expect(page.locator("#refusals")).to_contain_text("Not applied to 1 call")
    press(page, "Control+z")
    assert review.stored() == ["confirmed short"] + ["confirmed flat"] * 3
    assert all("ERR_INTERNET_DISCONNECTED" in error for error in console_errors)
    console_errors.clear()


def test_two_operators_label_a_sample_blind_and_see_their_agreement(review, server):
    page = review.page
    click(page, "Draw a sample")
    page.get_by_label("Name", exact=True).fill("Check")
    press(page, "Enter")
    page.get_by_label("Label independently").check()
    review.choose("blind", "2")
    review.shows(*["to label"] * 4)
    query = page.url.partition("?")[2]

    other = server.api("second")
    invited = review.api.post(
        f"{review.project}invitations/", json={"name": "S", "role": "annotator"}
    )
    other.post("invitations/accept/", json={"key": invited.json()["link"].split("/")[-2]})
    cards = other.get(f"{review.project}review/?{query}").json()["results"]
    verdicts = [
        {"id": card["id"], "status": "confirmed", "labels": [label]}
        for card, label in zip(cards, ("flat", "flat", "chevron", "chevron"), strict=True)
    ]
    [sample] = other.get(f"{review.project}samples/").json()["results"]
    opinions = {"sample": sample["id"], "independent": True, "verdicts": verdicts}
    assert other.post(f"{review.project}review/verdicts/", json=opinions).ok

    page.reload()
    review.shows(*["to label"] * 4)
    assert "pup.wav" not in page.content()
    press(page, "0", "0", "6", "0")
    click(page, "See the agreement")
    expect(page.locator("#pairs")).to_contain_text("Cohen's kappa 0.50")
    expect(page.locator(".differences strong")).to_have_text(["flat", "chevron"])
    assert serious_faults(page) == []
    assert review.stored() == ["proposed upward"] * 4


def test_clips_get_several_species_or_none(pond, server):
    file = io.BytesIO()
    soundfile.write(file, np.random.default_rng(0).normal(0, 0.01, 480_000), 16_000, format="WAV")
    review = Review(pond, server, [("Pond", file.getvalue())])
    review.shows(*["to label"] * 3)
    one, two = (label["name"] for label in review.api.get(review.project).json()["labels"][:2])
    review.tiles.nth(0).click()
    review.tiles.nth(1).click(modifiers=["Shift"])
    press(pond, "1", "2", "Escape", "1", "ArrowRight", "Delete")
    assert review.stored() == [f"confirmed {one} {two}", f"confirmed {two}", "rejected"]
    assert serious_faults(pond) == []
    review.choose("label", one)
    review.shows(f"{one}, {two}")
    pond.wait_for_function("() => document.querySelector('#cards img').naturalWidth > 0")
