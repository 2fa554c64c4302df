"""Boxes named after the species whose dominant frequency fits: suggestions, never presence."""

from collections.abc import Iterator, Sequence

import numpy as np

from classifier.audio.reader import Audio
from classifier.audio.stft import Stft
from classifier.calls import Call, Segment
from classifier.frog.clips import Sound, clip_spans, read_mono
from classifier.frog.paper.events import TOLERANCE_HZ, find_events
from classifier.frog.settings import MEASUREMENT_NAMES, WINDOW_S
from classifier.labels import LabelSpec

_LOWEST_HZ = 100  # Below this, wind outweighs any call.
_OWN_POWER = 0.01  # Of the dominant frequency's, for another to belong in a box drawn in time only.


def find_candidates(sound: Sound, labels: Sequence[LabelSpec], *, channel: int) -> Iterator[Call]:
    """The paper's events in one clip, in order of time. None if no species has a frequency."""
    listed_hz = [label.dominant_hz for label in labels if label.dominant_hz]
    if not listed_hz:
        return
    for event in find_events(sound.samples, sound.sample_rate_hz, dominant_hz=listed_hz):
        if sound.in_focus(event.start_s) and event.start_s < event.end_s:
            box = Segment(
                sound.start_s + event.start_s, sound.start_s + event.end_s, channel=channel
            )
            yield _candidate(box, (event.low_hz, event.high_hz), event.dominant_hz, labels)


def describe_box(audio: Audio, box: Segment, labels: Sequence[LabelSpec], *, channel: int) -> Call:
    """Name a drawn box after the loudest frequency in it."""
    stft = Stft.timed(audio.sample_rate_hz, window_s=WINDOW_S, hop_s=WINDOW_S / 2)
    channel = box.channel or channel
    spectrum = np.zeros(stft.bins)
    for span in clip_spans(box.start_s, box.end_s):
        samples = read_mono(audio, span, channel=channel)
        spectrum += stft.power(np.pad(samples, stft.size // 2)).sum(axis=0)
    nyquist_hz = audio.sample_rate_hz / 2
    low_hz = _LOWEST_HZ if box.low_hz is None else box.low_hz
    band = stft.band(min(low_hz, nyquist_hz - stft.bin_hz), box.high_hz or nyquist_hz)
    power, bin_hz = spectrum[band], (np.arange(stft.bins) * stft.bin_hz)[band]
    own_hz = bin_hz[power >= _OWN_POWER * power.max()]
    edges_hz = (
        max(float(own_hz[0]) - stft.bin_hz / 2, 0) if box.low_hz is None else box.low_hz,
        box.high_hz or min(float(own_hz[-1]) + stft.bin_hz / 2, nyquist_hz),
    )
    located = Segment(box.start_s, box.end_s, channel=channel)
    return _candidate(located, edges_hz, float(bin_hz[power.argmax()]), labels)


def _candidate(
    box: Segment, edges_hz: tuple[float, float], dominant_hz: float, labels: Sequence[LabelSpec]
) -> Call:
    gaps_hz = {
        label.name: abs(label.dominant_hz - dominant_hz) for label in labels if label.dominant_hz
    }
    nearest = sorted(gaps_hz, key=gaps_hz.__getitem__) or [label.name for label in labels]
    fitting = [name for name in nearest if gaps_hz.get(name, np.inf) <= TOLERANCE_HZ]
    measurements = (1000 * (box.end_s - box.start_s), dominant_hz, edges_hz[1] - edges_hz[0])
    return Call(
        start_s=box.start_s,
        end_s=box.end_s,
        low_hz=edges_hz[0],
        high_hz=edges_hz[1],
        channel=box.channel or 1,
        label=nearest[0] if nearest else "",
        confidence=None,
        scores={name: 1 / len(fitting) for name in fitting},
        measurements=dict(zip(MEASUREMENT_NAMES, measurements, strict=True)),
    )
