import numpy as np
import pytest

from classifier.audio.reader import MemoryAudio
from classifier.audio.tiles import Spectrogram


@pytest.mark.parametrize(("rate_hz", "window_s"), [(250_000, 0.002), (16_000, 0.032)])
def test_a_short_call_in_the_last_tile_shows_in_place_at_every_level(tmp_path, rate_hz, window_s):
    samples = np.random.default_rng(0).normal(0, 0.001, 5_000_003)
    start, length = 4_990_000, round(2.5 * window_s * rate_hz)
    samples[start : start + length] += 0.1 * np.sin(np.pi / 2 * np.arange(length))
    spectrogram = Spectrogram(MemoryAudio(samples, rate_hz), window_s=window_s, cache=tmp_path)
    peaks = []
    for level in range(spectrogram.levels):
        tiles = [spectrogram.tile(level, index) for index in range(spectrogram.tile_count(level))]
        greys = np.concatenate(tiles)
        column, row = np.unravel_index(greys.argmax(), greys.shape)
        column_samples = spectrogram.stft.hop << level
        assert len(greys) == spectrogram.columns(level)
        assert start - column_samples <= column * column_samples <= start + length
        assert row == pytest.approx(spectrogram.stft.size / 4, abs=1)
        peaks.append(int(greys.max()))
    assert max(peaks) - min(peaks) <= 2
