import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.audio.reader import MemoryAudio
from classifier.audio.tiles import FIRST_STORED_LEVEL, Spectrogram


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


@settings(max_examples=20)
@given(
    length=st.integers(1, 1_500_000),
    rate_hz=st.sampled_from([8000, 22_050, 44_100]),
    amplitude=st.sampled_from([0, 1e-6, 1]),
)
def test_tiles_of_any_recording_cover_it_once_and_zooming_out_loses_no_peak(
    length, rate_hz, amplitude
):
    audio = MemoryAudio(amplitude * np.random.default_rng(length).uniform(-1, 1, length), rate_hz)
    with tempfile.TemporaryDirectory() as cache:
        spectrogram = Spectrogram(audio, window_s=0.016, cache=Path(cache))
        levels = [
            np.concatenate([spectrogram.tile(level, at) for at in range(count)])
            for level in range(spectrogram.levels)
            if (count := spectrogram.tile_count(level))
        ]
    assert len(levels[0]) == spectrogram.frames
    assert spectrogram.tile_count(len(levels) - 1) == 1
    for level, (finer, coarser) in enumerate(pairwise(levels), start=1):
        assert coarser.shape == (-(-len(finer) // 2), spectrogram.stft.bins)
        if level not in (1, FIRST_STORED_LEVEL):  # These two use fewer windows.
            pairs = np.maximum.reduceat(finer, np.arange(0, len(finer), 2))
            assert np.abs(coarser.astype(int) - pairs).max() <= 1


@pytest.mark.parametrize("fft_size", [250, 1000, 2000])
def test_another_fft_size_shows_a_call_in_the_same_place_and_stores_no_pyramid(tmp_path, fft_size):
    samples = np.random.default_rng(0).normal(0, 0.001, 5_000_000)
    samples[20_000:22_500] += 0.1 * np.sin(0.4 * np.pi * np.arange(2500)) * np.hanning(2500)
    audio = MemoryAudio(samples, 250_000)
    spectrogram = Spectrogram(audio, window_s=0.002, cache=tmp_path, fft_size=fft_size)
    greys = spectrogram.tile(0, 0).astype(int)
    columns, rows = np.nonzero(greys == greys.max())
    assert (columns.mean() + 0.5) * spectrogram.stft.frame_s == pytest.approx(0.085, abs=0.0005)
    assert rows.mean() * spectrogram.stft.bin_hz == pytest.approx(50_000)
    assert spectrogram.tile_count(FIRST_STORED_LEVEL) == 0
