import io

import numpy as np
import pytest
import soundfile

from classifier.audio.playback import audible_clip
from classifier.audio.reader import MemoryAudio
from classifier.calls import Segment
from classifier.errors import AudioError

AUDIO = MemoryAudio(np.sin(2 * np.pi * 70_000 * np.arange(500_000) / 250_000), 250_000)


def test_ten_times_slower_is_ten_times_longer_and_lower():
    clip, rate_hz = soundfile.read(io.BytesIO(audible_clip(AUDIO, Segment(0, 0.1), slowdown=10)))
    assert len(clip) == rate_hz
    assert np.abs(np.fft.rfft(clip)).argmax() == 7000


@pytest.mark.parametrize("segment", [Segment(3, 4), Segment(1, 0), Segment(0, 2)])
def test_an_empty_or_overlong_clip_is_refused(segment):
    with pytest.raises(AudioError):
        audible_clip(AUDIO, segment, slowdown=100)


@pytest.mark.parametrize("tuned_hz", [65_000, 75_000])
def test_a_heterodyne_keeps_the_length_and_gives_the_distance_from_its_tuning(tuned_hz):
    wav = audible_clip(AUDIO, Segment(0, 1), heterodyne_hz=tuned_hz)
    clip, rate_hz = soundfile.read(io.BytesIO(wav))
    assert len(clip) == rate_hz
    assert np.abs(np.fft.rfft(clip)).argmax() == pytest.approx(5000, abs=1)


def test_ultrasound_as_recorded_is_silent_and_not_amplified_residue():
    clip, _ = soundfile.read(io.BytesIO(audible_clip(AUDIO, Segment(0, 0.1, 60_000, 80_000))))
    assert np.abs(clip).max() < 0.02
