"""The one short-time Fourier transform."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from classifier.arrays import Floats
from classifier.audio.reader import Audio

SILENCE = 1e-30
"""Stands in for a power of zero wherever one is divided by or turned into decibels."""

_BATCH_SAMPLES = 1 << 17  # A batch of windowed frames stays in the processor's cache.
_QUICK_SIZES = (2 * 3 * 5 * 7 * 11) ** 24  # An FFT is quick if its size divides this.
_READ_SAMPLES = 1 << 19

# Once glibc has freed one block this large, it keeps freed memory for reuse. Otherwise it hands
# each spectrogram back to the system, and fetching it again takes up to a quarter of an analysis.
np.empty(31 << 20, np.uint8)


def decibels(power: Floats) -> Floats:
    return 10 * np.log10(np.maximum(power, SILENCE))


@dataclass(frozen=True)
class Stft:
    """A grid of frames over a recording. Frame `i` stands for samples `i * hop` to `(i + 1) * hop`,
    and its window is centred on them. A full-scale sine has a power of 1, which is 0 dB.
    """

    sample_rate_hz: float
    size: int
    hop: int
    hamming: bool = False
    """The papers use a Hamming window. Otherwise it is a Hann, which leaks less far."""

    @classmethod
    def timed(
        cls, sample_rate_hz: float, *, window_s: float, hop_s: float, hamming: bool = False
    ) -> "Stft":
        """A grid of about the same resolution in seconds and hertz at any sample rate."""
        sizes = count(max(round(window_s * sample_rate_hz), 8))
        size = next(size for size in sizes if _QUICK_SIZES % size == 0)
        return cls(sample_rate_hz, size, max(round(hop_s * sample_rate_hz), 1), hamming)

    @property
    def frame_s(self) -> float:
        return self.hop / self.sample_rate_hz

    @property
    def bin_hz(self) -> float:
        return self.sample_rate_hz / self.size

    @property
    def bins(self) -> int:
        return self.size // 2 + 1

    @cached_property
    def window(self) -> Floats:
        shape = (np.hamming if self.hamming else np.hanning)(self.size + 1)[:-1]
        window: Floats = (shape * 2 / shape.sum()).astype(np.float32)
        return window

    def frame_count(self, samples: int) -> int:
        """Frames that cover so many samples, the last partial one included."""
        return -(-samples // self.hop)

    def band(self, low_hz: float, high_hz: float) -> slice:
        """The bins between two frequencies, clamped to Nyquist."""
        first = min(max(round(low_hz / self.bin_hz), 0), self.bins)
        return slice(first, min(max(round(high_hz / self.bin_hz) + 1, first), self.bins))

    def read(
        self, audio: Audio, first: int, stop: int, *, channel: int = 1, band: slice = slice(None)
    ) -> Floats:
        """Power of frames `first` to `stop`, as (frames, bins). Outside the audio is silence."""
        power = np.zeros((stop - first, len(range(self.bins)[band])), np.float32)
        lead = (self.size - self.hop) // 2
        reach = self.size // self.hop + 1
        last = min(stop, self.frame_count(audio.frames) + reach)
        step = max(_READ_SAMPLES // max(self.hop, self.size), 1)
        for at in range(max(first, -reach), last, step):
            rows = power[at - first : min(at + step, last) - first]
            start = at * self.hop - lead
            length = (len(rows) - 1) * self.hop + self.size
            self._transform(audio.read(start, start + length, channel=channel), band, rows)
        return power

    def power(self, samples: Floats, *, band: slice = slice(None)) -> Floats:
        """Power of each whole window in `samples`, the first starting at its first sample."""
        frames = max((len(samples) - self.size) // self.hop + 1, 0)
        power = np.empty((frames, len(range(self.bins)[band])), np.float32)
        if frames:
            self._transform(samples, band, power)
        return power

    def _transform(self, samples: Floats, band: slice, power: Floats) -> None:
        frames = sliding_window_view(samples, self.size)[:: self.hop]
        window = self.window * self.size  # Makes up for the transform's norm.
        batch = max(_BATCH_SAMPLES // self.size, 1)
        for at in range(0, len(frames), batch):
            # With this norm NumPy stays in float32 and is as quick as SciPy, whose import alone
            # takes as long as a minute and a half of analysis.
            spectra = np.fft.rfft(frames[at : at + batch] * window, norm="forward")
            rows = power[at : at + batch]
            np.square(np.abs(spectra[:, band], out=rows), out=rows)
