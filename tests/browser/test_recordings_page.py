"""Uploading, finding and deleting recordings."""

import re
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.actions import all_analysed, click
from tests.support.accessibility import serious_faults
from tests.support.cable import Cable
from tests.support.sweeps import write_sweeps

pytestmark = pytest.mark.browser

MIB = 1 << 20


@pytest.fixture
def cable(project, server, console_errors):
    """The project's page, reached through a cable."""
    with Cable(server) as cable:
        project.goto(cable.url + urlsplit(project.url).path)
        project.on("dialog", lambda dialog: dialog.accept())
        yield cable
        project.close()
    assert all("net::ERR_" in error for error in console_errors), console_errors
    console_errors.clear()


@pytest.fixture
def large(tmp_path):
    """Two pieces and a bit. It isn't audio, which spares the test an analysis."""
    path = tmp_path / "night.wav"
    path.write_bytes(np.random.default_rng(0).bytes(33 * MIB + 3))
    return path


def send_until_cut(page, cable, path):
    cable.cut_after(24 * MIB)
    page.locator("#files").set_input_files(path)
    expect(page.locator("#upload-list")).to_contain_text("No connection")


def reload_after_cut(page, cable):
    address = page.url
    page.goto("about:blank")
    cable.mend()
    page.goto(address)
    expect(page.locator("#upload-list")).to_contain_text("% was sent. Choose it again")


def assert_arrives(page, server, path):
    expect(page.locator("#upload-summary")).to_have_text("1 file uploaded")
    expect(page.locator("#recordings tr")).to_contain_text([path.name])
    newest = max((server.data / "audio").iterdir(), key=lambda file: file.stat().st_mtime_ns)
    is_the_same = newest.read_bytes() == path.read_bytes()
    assert is_the_same


def test_an_upload_goes_on_by_itself_after_a_dropped_connection(project, server, cable, large):
    send_until_cut(project, cable, large)
    assert 0.4 < project.locator("#upload-list progress").evaluate("bar => bar.value") < 1
    before = cable.sent
    cable.mend()
    assert_arrives(project, server, large)
    assert cable.sent - before < 18 * MIB


def test_an_upload_goes_on_after_a_reload(project, server, cable, large):
    send_until_cut(project, cable, large)
    reload_after_cut(project, cable)
    before = cable.sent
    project.locator("#files").set_input_files(large)
    assert_arrives(project, server, large)
    assert cable.sent - before < 18 * MIB


def test_a_file_that_differs_in_one_byte_is_not_joined_on(project, server, cable, large):
    send_until_cut(project, cable, large)
    reload_after_cut(project, cable)
    other = bytearray(large.read_bytes())
    other[5 * MIB] ^= 1
    large.write_bytes(other)
    project.locator("#files").set_input_files(large)
    assert_arrives(project, server, large)


def test_uploads_can_be_stopped_and_tried_again(project, server, cable, large):
    send_until_cut(project, cable, large)
    click(project, "Stop")
    expect(project.locator("#upload-summary")).to_have_text("1 file not sent")
    cable.mend()
    click(project, "Try again")
    assert_arrives(project, server, large)


def test_a_folder_is_sorted_filtered_and_partly_deleted(project, tmp_path):
    folder = tmp_path / "litter"
    for name, starts_s in [("pup10", [0.2]), ("pup2", [0.2, 0.5])]:
        write_sweeps(folder / f"{name}.wav", starts_s)
    (folder / "broken.wav").write_text("not audio")
    project.locator("#folder").set_input_files(folder)
    expect(project.locator("#totals")).to_have_text("2 analysed · 1 failed")
    project.locator("#files").set_input_files(folder / "pup2.wav")
    expect(project.locator("#upload-list")).to_contain_text("Same as litter/pup2.wav")
    names = project.locator("#recordings td.wide")
    expect(names).to_contain_text([re.compile("broken.wav.*audio"), "pup2", "pup10"])
    click(project, "Calls")
    expect(names).to_contain_text(["pup10", "pup2", "broken"])

    project.get_by_label("Select litter/pup2.wav").check()
    click(project, "Edit selected")
    project.get_by_label("Metadata name").fill("genotype")
    project.get_by_label("Metadata value").first.fill("KO")
    click(project, "Save")
    expect(project.locator("#recordings")).to_contain_text("genotype: KO")
    click(project, "More filters")
    project.locator('[name="meta.genotype"]').select_option("Not given")
    project.get_by_label("Part of a name").fill("PUP")
    expect(names).to_have_text(["litter/pup10.wav"])
    expect(project.locator("#selection")).to_be_hidden()
    assert urlsplit(project.url).query == "order=call_count&meta.genotype=&name=PUP"
    project.reload()
    expect(project.locator("#matching")).to_have_text("1 of 3 recordings")
    expect(project.locator('[name="meta.genotype"] :checked')).to_have_text("Not given")
    assert serious_faults(project) == []

    project.get_by_label("Select this page").check()
    click(project, "Delete selected")
    expect(project.locator("#ask")).to_contain_text("1 recording, with 500 kB of audio")
    click(project, "Delete recording")
    expect(project.locator("#no-matches")).to_be_visible()
    click(project, "Clear filters")
    expect(names).to_contain_text(["pup2", "broken"])


def test_each_role_sees_only_what_it_may_do(project, server, tmp_path):
    project.locator("#files").set_input_files(write_sweeps(tmp_path / "pup.wav"))
    all_analysed(project, 1)
    me, heir = server.api("browser"), server.api("heir")
    path = urlsplit(project.url).path.lstrip("/")
    link = me.post(f"{path}invitations/", json={"name": "Heir", "role": "owner"}).json()["link"]
    heir.post("invitations/accept/", json={"key": link.split("/")[-2]})
    [member] = heir.get(f"{path}members/?user=browser").json()["results"]
    changing = {"Choose files", "Edit", "Analyse all again", "Save settings"}
    deleting = {"Delete", "Delete project"}
    for role, allowed in [
        ("owner", changing | deleting),
        ("annotator", changing),
        ("viewer", set()),
    ]:
        assert heir.patch(f"members/{member['id']}/", json={"role": role}).ok
        project.reload()
        all_analysed(project, 1)
        shown = set(project.get_by_role("button").all_inner_texts())
        assert shown & (changing | deleting) == allowed
