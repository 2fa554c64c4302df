import io
import re

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from tests.browser.actions import click, point_at, press, saved
from tests.support.waiting import wait_for

pytestmark = pytest.mark.browser

NOISE_REDNESS = """() => {
  const canvas = document.getElementById("spectrogram");
  const { data } = canvas.getContext("2d").getImageData(70, 20, 60, 60);
  return data.filter((_, at) => at % 4 === 0).reduce((sum, red) => sum + red) / 3600;
}"""


def numbers(locator):
    return [float(number) for number in re.findall(r"-?[\d.]+", locator.inner_text())]


def heard(page, key):
    """The length and the loudest frequency of what a key plays."""
    expect(page.locator("#play")).to_have_text("Play view")
    with page.expect_response(re.compile("clip.wav")) as response:
        press(page, key)
    sound, rate_hz = soundfile.read(io.BytesIO(response.value.body()))
    seconds = len(sound) / rate_hz
    return seconds, np.abs(np.fft.rfft(sound)).argmax() / seconds


def test_the_cursor_gives_time_frequency_and_level(pup):
    page = pup.open()
    point_at(page, 0.52, 67.5)
    expect(page.locator("#cursor")).to_contain_text("dB over noise")
    seconds, kilohertz, decibels = numbers(page.locator("#cursor"))
    assert seconds == pytest.approx(0.52, abs=0.002)
    assert kilohertz == pytest.approx(67.5, abs=0.5)
    assert decibels > 30


def test_colours_contrast_fft_size_and_channel_change_the_picture(show, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.001, (250_000, 2))
    noise[:, 1] += 0.1 * np.sin(2 * np.pi * 0.24 * np.arange(250_000))
    soundfile.write(tmp_path / "stereo.wav", noise, 250_000)
    page = show(tmp_path / "stereo.wav", "mouse").open("?channel=1")
    expect(page.locator("#spectrogram")).to_have_attribute("aria-busy", "false")
    page.get_by_label("Colours").select_option(label="Black on white")
    wait_for(lambda: 200 < page.evaluate(NOISE_REDNESS) < 254)
    usual = page.evaluate(NOISE_REDNESS)
    page.get_by_label("Contrast").press("End")
    wait_for(lambda: page.evaluate(NOISE_REDNESS) < usual - 3)
    with page.expect_response(re.compile("channel=2&fft_size=2048")):
        page.get_by_label("Channel").select_option("2")
        page.get_by_label("FFT size").select_option("2048")
    point_at(page, 0.5, 60)
    expect(page.locator("#cursor")).to_contain_text(re.compile(r" [4-7]\d(\.5)? dB"))


def test_the_address_brings_back_the_whole_view(pup):
    page = pup.open()
    press(page, "ArrowRight", "z", "ArrowUp")
    page.get_by_label("FFT size").select_option("256")
    page.get_by_label("Colours").select_option("sea")
    page.get_by_label("How to play").select_option("shifted")
    expect(page).to_have_url(re.compile("listen=shifted"))
    view = page.locator("#view-range").inner_text()
    page.reload()
    expect(page.locator("#view-range")).to_have_text(view)
    expect(page.locator("#position")).to_have_text("Call 2 of 3")
    for label, value in {"FFT size": "256", "Colours": "sea", "How to play": "shifted"}.items():
        expect(page.get_by_label(label)).to_have_value(value)


def test_a_link_opens_a_call_or_a_moment_and_survives_nonsense(pup):
    third = pup.calls()[2]["id"]
    position = pup.page.locator("#position")
    for query, text in {
        f"?call={third}": "Call 3 of 3",
        "?t=0.52": "Call 2 of 3",
        "?t=0.4": "3 calls",
        "?t=x&from=9&to=1&low=-5&high=1e999&channel=7&fft=3&colors=no&blind=9": "Call 1 of 3",
    }.items():
        pup.open(query)
        expect(position).to_have_text(text)
    pup.api.delete(f"annotations/{third}/")
    expect(pup.open(f"?call={third}").locator("#toast")).to_contain_text("was rejected")


def test_a_link_opens_a_frog_clip_or_call_and_the_address_follows(night):
    call = next(call for call in night.calls() if call["start_s"] > 11)
    page = night.open(f"?call={call['id']}")
    expect(page.locator("#position")).to_have_text("Clip 2 of 3")
    expect(page.locator("#measurements")).to_contain_text(f"{call['start_s']:.4f} s")
    night.open("?t=25")
    expect(page.locator("#position")).to_have_text("Clip 3 of 3")
    press(page, "ArrowLeft", "+")
    expect(page).to_have_url(re.compile("t=10&from=12.5&to=17.5"))
    page.reload()
    saved(page)
    expect(page.locator("#view-range")).to_contain_text("12.5000 to 17.5000 s")


def test_a_box_is_heard_as_recorded_slowed_and_shifted(pup):
    box = {"start_s": 0.21, "end_s": 0.22, "low_hz": 60_000, "high_hz": 69_000, "label": "flat"}
    drawn = pup.api.post(f"{pup.path}annotations/", json=box).json()
    page = pup.open(f"?call={drawn['id']}")
    seconds, hertz = heard(page, "p")
    assert seconds == pytest.approx(0.1, abs=0.001)
    assert 6100 < hertz < 6800
    page.get_by_label("How to play").select_option(label="Heterodyne")
    seconds, hertz = heard(page, "p")
    assert seconds == pytest.approx(0.01, abs=0.001)
    assert 3000 < hertz < 10_000
    page.get_by_label("How to play").select_option(label="As recorded")
    assert heard(page, "Space")[0] == pytest.approx(1, abs=0.001)


def test_the_playhead_keeps_to_the_sound_s_own_clock(pup):
    page = pup.open("?from=0.2&to=1&listen=20")
    page.evaluate("""() => {
      const start = AudioBufferSourceNode.prototype.start;
      AudioBufferSourceNode.prototype.start = function () {
        const { context } = this, began = context.currentTime;
        window.secondsHeard = () => context.currentTime - context.outputLatency - began;
        start.call(this);
      };
    }""")
    press(page, "Space")
    expect(page.locator("#playing")).to_have_text(re.compile(r"0\.(2[5-9]|[3-9])"))
    shown, heard_s = page.evaluate("""() => new Promise((resolve) => requestAnimationFrame(() =>
      resolve([document.getElementById("playing").textContent, secondsHeard()])))""")
    assert float(shown.split()[1]) == pytest.approx(0.2 + heard_s / 20, abs=0.01)
    click(page, "Stop")
    expect(page.locator("#playing")).to_be_empty()
