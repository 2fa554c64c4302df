"""A small picture of a stretch of spectrogram."""

import io
from dataclasses import dataclass

import numpy as np

from classifier.audio.reader import Audio
from classifier.audio.stft import Stft, decibels

_STOPS = ((6, 8, 20), (84, 28, 108), (190, 56, 102), (250, 160, 66), (255, 252, 214))
_SHADES = 64
_BACKGROUND_PERCENTILE = 35  # Low, as a chorus may fill most of the picture.
_FLOOR_DB = 3  # Above the background.
_DEEPEST_DB = 70
_RANGE_DB = (18, 45)  # The loudest part sets the range within these, so that a faint call shows.
_DIMMED = 0.5


@dataclass(frozen=True)
class Frame:
    """What a picture shows. All but the subject's own time is dimmed."""

    start_s: float
    end_s: float
    subject_s: tuple[float, float]
    band_hz: tuple[float, float]
    channel: int
    pixels: tuple[int, int]


def thumbnail(audio: Audio, frame: Frame, *, window_s: float) -> bytes:
    """A PNG. What lies outside the audio, in time or in pitch, is dark."""
    from PIL import Image

    hop_s = max((frame.end_s - frame.start_s) / frame.pixels[0] / 2, window_s / 4)
    stft = Stft.timed(audio.sample_rate_hz, window_s=window_s, hop_s=hop_s)
    first, stop = (round(at / stft.frame_s) for at in (frame.start_s, frame.end_s))
    power = stft.read(audio, first, stop, channel=frame.channel, band=stft.band(*frame.band_hz))
    own_first, own_stop = (round(at / stft.frame_s) - first for at in frame.subject_s)
    subject = slice(max(own_first, 0), max(own_stop, own_first, 0) + 1)

    rows = round((frame.band_hz[1] - frame.band_hz[0]) / stft.bin_hz) + 1
    shades = np.zeros((len(power), max(rows, power.shape[1])), np.uint8)
    if power.any():
        level_db = decibels(power)
        background_db = np.percentile(level_db[power.any(axis=1)][::3], _BACKGROUND_PERCENTILE)
        # A filter or a lossy format may have emptied many of the bins.
        level_db -= max(background_db + _FLOOR_DB, level_db.max() - _DEEPEST_DB)
        shares = (level_db / np.clip(level_db[subject].max(initial=0), *_RANGE_DB)).clip(0, 1)
        shares[: subject.start] *= _DIMMED
        shares[subject.stop :] *= _DIMMED
        shades[:, : power.shape[1]] = shares * (_SHADES - 1)

    image = Image.fromarray(shades.T[::-1]).resize(frame.pixels, Image.Resampling.BILINEAR)
    places = np.linspace(0, _SHADES - 1, len(_STOPS))
    parts = [np.interp(range(_SHADES), places, part) for part in zip(*_STOPS, strict=True)]
    image.putpalette(np.array(parts, np.uint8).T.tobytes())
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
