"""A recording as something to look at and listen to."""

from collections.abc import Iterator
from contextlib import contextmanager

from annotator.models import Recording
from annotator.services.recordings import open_recording
from classifier.audio.playback import audible_clip
from classifier.audio.reader import Audio
from classifier.audio.tiles import FIRST_STORED_LEVEL, Spectrogram
from classifier.calls import Segment

MAX_SAMPLES_PER_REQUEST = 1 << 28
"""A request builds the missing pyramid of a recording up to this long; a longer one needs a job."""


def prepare(recording: Recording) -> None:
    """Store each channel's zoomed-out levels, so that they open at once."""
    with open_recording(recording) as audio:
        for channel in range(1, audio.channels + 1):
            _spectrogram(recording, audio, channel).build_pyramid()


@contextmanager
def open_spectrogram(
    recording: Recording, *, channel: int = 1, fft_size: int | None = None
) -> Iterator[Spectrogram]:
    with open_recording(recording) as audio:
        yield _spectrogram(recording, audio, channel, fft_size)


def must_wait(spectrogram: Spectrogram, *, level: int) -> bool:
    """Whether a tile of this level is too much work for a request until `prepare` has run."""
    return (
        level >= FIRST_STORED_LEVEL
        and spectrogram.lacks_pyramid
        and spectrogram.audio.frames > MAX_SAMPLES_PER_REQUEST
    )


def clip(recording: Recording, segment: Segment, *, slowdown: float, heterodyne_hz: float) -> bytes:
    with open_recording(recording) as audio:
        return audible_clip(audio, segment, slowdown=slowdown, heterodyne_hz=heterodyne_hz)


def _spectrogram(
    recording: Recording, audio: Audio, channel: int, fft_size: int | None = None
) -> Spectrogram:
    window_s = recording.project.analyzer.window_s
    return Spectrogram(
        audio, window_s=window_s, cache=recording.cache_folder, channel=channel, fft_size=fft_size
    )
