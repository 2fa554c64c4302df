"""Clips that people can hear. A browser resamples whatever it plays, which erases ultrasound."""

import io

import numpy as np
import scipy.fft
import soundfile
import soxr

from classifier.arrays import Floats
from classifier.audio.reader import Audio
from classifier.calls import Segment
from classifier.errors import AudioError

CLIP_RATE_HZ = 44_100
MAX_CLIP_S = 120
MAX_SOURCE_SAMPLES = 1 << 23

_FADE_SAMPLES = 128
_PEAK = 0.7


def audible_clip(audio: Audio, segment: Segment, *, slowdown: float) -> bytes:
    """A WAV file of the segment's band, `slowdown` times slower and lower, at an even loudness."""
    rate_hz = audio.sample_rate_hz
    start = round(min(max(segment.start_s, 0), audio.duration_s) * rate_hz)
    stop = round(min(max(segment.end_s, 0), audio.duration_s) * rate_hz)
    if stop <= start:
        raise AudioError("There is no audio in that stretch of the recording.")
    longest_s = min(MAX_CLIP_S / slowdown, MAX_SOURCE_SAMPLES / rate_hz)
    if stop - start > longest_s * rate_hz + 1:
        raise AudioError(f"At this speed, up to {longest_s:.3g} s can be played at a time.")

    samples = audio.read(start, stop, channel=segment.channel or 1)
    samples = _band_pass(samples, rate_hz, segment.low_hz or 0, segment.high_hz or rate_hz)
    clip = soxr.resample(samples, rate_hz / slowdown, CLIP_RATE_HZ)
    fade = np.linspace(0, 1, min(_FADE_SAMPLES, len(clip) // 2))
    clip[: len(fade)] *= fade
    clip[::-1][: len(fade)] *= fade
    if peak := np.abs(clip).max(initial=0):
        clip *= _PEAK / peak

    wav = io.BytesIO()
    soundfile.write(wav, clip, CLIP_RATE_HZ, "PCM_16", format="WAV")
    return wav.getvalue()


def _band_pass(samples: Floats, rate_hz: float, low_hz: float, high_hz: float) -> Floats:
    size = scipy.fft.next_fast_len(len(samples), real=True)
    spectrum = scipy.fft.rfft(samples - samples.mean(), size)
    frequencies_hz = scipy.fft.rfftfreq(size, 1 / rate_hz)
    spectrum[(frequencies_hz < low_hz) | (frequencies_hz > high_hz)] = 0
    passed: Floats = scipy.fft.irfft(spectrum, size)[: len(samples)]
    return passed
