import re

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from tests.browser.actions import (
    all_analysed,
    click,
    drag,
    exported,
    follow,
    press,
    saved,
    upload_and_open,
)
from tests.support.sweeps import write_sweeps

pytestmark = pytest.mark.browser


@pytest.fixture
def quiet(project, tmp_path):
    """The viewer, on a second of noise."""
    path = tmp_path / "quiet.wav"
    soundfile.write(path, np.random.default_rng(0).normal(0, 0.001, 250_000), 250_000)
    upload_and_open(project, path)
    expect(project.locator("#analysis-state")).to_contain_text("found no calls")
    return project


def test_the_first_account_can_try_the_simulated_demo(page, start_server):
    page.goto(start_server().setup_link)
    page.get_by_label("Username").fill("first")
    page.get_by_label("Password", exact=True).fill("a long passphrase")
    page.get_by_label("Password again").fill("a long passphrase")
    click(page, "Create account")
    page.get_by_role("button", name="Try the demo").first.click(timeout=180_000)
    expect(page.locator("h1 .mark")).to_have_text("Simulated")
    page.locator("#recordings a").first.click()
    expect(page.locator("#position")).to_contain_text("Call 1 of")
    click(page, "Sign out")
    expect(page.locator("h1")).to_have_text("Sign in")


def test_a_correction_to_a_real_recording_outlasts_a_reload_and_is_in_the_csv(shared, project):
    upload_and_open(project, shared / "data/usv/recordings/rec_1.wav")
    expect(project.locator("#position")).to_have_text(re.compile(r"Call 1 of \d\d"))
    before = [row["label"] for row in exported(project)]
    assert before[0] != "composite"
    project.keyboard.press("8")
    saved(project)
    project.goto(project.url.partition("?")[0])
    expect(project.locator("#call-label")).to_have_text("composite")
    assert [row["label"] for row in exported(project)] == ["composite", *before[1:]]


def test_a_box_is_drawn_moved_resized_deleted_and_restored(quiet):
    drag(quiet, (400, 300), (500, 400))
    [drawn] = exported(quiet)
    drag(quiet, (450, 350), (550, 350))
    [moved] = exported(quiet)
    assert float(moved["start_s"]) == pytest.approx(float(drawn["end_s"]), abs=0.002)
    drag(quiet, (602, 350), (700, 350))
    [resized] = exported(quiet)
    assert resized["start_s"] == moved["start_s"]
    assert float(resized["end_s"]) > float(moved["end_s"]) + 0.05
    with quiet.expect_response(re.compile("clip.wav")) as clip:
        quiet.keyboard.press("p")
    assert clip.value.ok
    quiet.keyboard.press("Delete")
    assert exported(quiet) == []
    quiet.keyboard.press("Control+z")
    assert exported(quiet) == [resized]


def test_edits_that_could_not_be_saved_are_shown_and_outlast_a_reload(quiet, console_errors):
    quiet.route("**/annotations/", lambda route: route.abort())
    drag(quiet, (400, 300), (500, 400))
    quiet.keyboard.press("6")
    expect(quiet.locator("#save-problem")).to_contain_text("Not saved")
    quiet.on("dialog", lambda dialog: dialog.accept())
    address = quiet.url
    quiet.goto("about:blank")
    quiet.unroute("**/annotations/")
    quiet.goto(address)
    saved(quiet)
    assert [row["label"] for row in exported(quiet)] == ["chevron"]
    assert all("ERR_FAILED" in error for error in console_errors)
    console_errors.clear()


def test_a_file_that_is_not_audio_shows_its_reason_and_can_be_deleted(project):
    file = {"name": "notes.wav", "mimeType": "audio/wav", "buffer": b"not audio at all"}
    project.locator("#files").set_input_files(file)
    expect(project.locator("#recordings .error")).to_contain_text("audio")
    click(project, "Delete")
    click(project, "Delete recording")
    expect(project.locator("#no-recordings")).to_be_visible()


def test_settings_are_saved(project):
    project.get_by_label("Hold time (ms)").fill("25")
    click(project, "Save settings")
    expect(project.locator("#settings-state")).to_contain_text("Saved")
    project.reload()
    expect(project.get_by_label("Hold time (ms)")).to_have_value("25")


def test_time_and_frequency_zoom_separately_and_pan(quiet):
    shown = quiet.locator("#view-range")
    expect(shown).to_have_text("In view: 0.0000 to 1.0000 s, 0.0 to 125.0 kHz")
    click(quiet, "Zoom time in")
    expect(shown).to_have_text("In view: 0.2500 to 0.7500 s, 0.0 to 125.0 kHz")
    quiet.keyboard.press("ArrowUp")
    expect(shown).to_contain_text("0.2500 to 0.7500 s, 31.3 to 93.8 kHz")
    quiet.keyboard.down("Shift")
    drag(quiet, (100, 300), (900, 300))
    quiet.keyboard.up("Shift")
    expect(shown).to_contain_text("0.0000 to 0.5000 s, 31.3 to 93.8 kHz")
    quiet.mouse.wheel(0, 2000)
    expect(shown).to_contain_text("0.0000 to 1.0000 s, 31.3 to 93.8 kHz")


def test_undo_makes_a_corrected_call_a_proposal_again(project, tmp_path):
    upload_and_open(project, write_sweeps(tmp_path / "pup.wav"))
    before = exported(project)
    press(project, "8", "Control+z")
    expect(project.locator("#call-status")).to_have_text("Proposed")
    assert exported(project) == before


def test_a_dropped_folder_is_uploaded_at_its_true_speed(project, tmp_path):
    write_sweeps(tmp_path / "litter/day 7/pup.wav", slowed=10)
    expect(project.locator("#no-recordings")).to_be_visible()
    project.get_by_label("Slowed down").click()  # Input reaches a page only once it is painted.
    press(project, "1", "0")
    data = {"items": [], "files": [str(tmp_path / "litter")], "dragOperationsMask": 1}
    session = project.context.new_cdp_session(project)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 400, "y": 500, "data": data})
    all_analysed(project, 1)
    expect(project.locator("#recordings")).to_contain_text("litter/day 7/pup.wav")
    expect(project.locator("#recordings")).to_contain_text("250 kHz")
    click(project, "Delete project")
    with project.expect_navigation():
        project.locator("#ask-yes").click()
    expect(project.locator("h1")).to_have_text("Projects")


def test_a_label_is_renamed_and_merged(project, tmp_path):
    upload_and_open(project, write_sweeps(tmp_path / "pup.wav", [0.2]))
    press(project, "8")
    saved(project)
    project.go_back()
    follow(project, "Labels")
    project.get_by_label("Name of flat").fill("level")
    press(project, "Tab")
    expect(project.locator("#label-state")).to_have_text("Saved level.")
    project.locator("tr", has_text="1 call").get_by_role("button", name="Merge").click()
    project.get_by_label("Merge into").select_option(label="level")
    project.locator("#ask-yes").click()
    expect(project.locator("#labels tr")).to_have_count(9)
    assert [row["label"] for row in exported(project)] == ["level"]


def test_a_selection_is_analysed_again_and_a_factor_is_corrected(project, tmp_path):
    paths = [write_sweeps(tmp_path / f"{at}.wav", [at], slowed=10) for at in (0.2, 0.4)]
    project.locator("#files").set_input_files(paths)
    expect(project.get_by_role("link", name=".wav")).to_have_count(2)
    expect(project.locator(".status.queued, .status.analyzing")).to_have_count(0)
    row = project.locator("tr", has_text="0.2.wav")
    row.get_by_role("button", name="Analyse again").click()
    project.get_by_label("Times that the file is slowed down").fill("10")
    press(project, "Enter")
    expect(row).to_contain_text("250 kHz")
    project.get_by_label("Select 0.4.wav").check()
    click(project, "Analyse selected again")
    with project.expect_response(lambda reply: reply.request.method == "POST") as queued:
        click(project, "Analyse")
    assert queued.value.json() == {"count": 1}
