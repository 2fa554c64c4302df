"""Simulated choruses of two invented frogs, which share a pitch and differ in pulse rate."""

from contextlib import nullcontext

import numpy as np
import soxr

from classifier.audio.reader import MemoryAudio
from classifier.frog.demo import SAMPLE_RATE_HZ, Voice, chorus
from classifier.frog.profile import PROFILE
from classifier.learning.training import Example, LabelledRecording, Training

SETTINGS = PROFILE.settings()
VOICES = {
    "buzz": Voice(2000, call_s=0.6, pause_s=0.6, pulse_hz=90),
    "trill": Voice(2000, call_s=0.6, pause_s=0.6, pulse_hz=18),
    "hoot": Voice(600, call_s=0.5, pause_s=0.6, pulse_hz=40),
}
COMPANIES = [(), ("buzz",), ("trill",), ("buzz", "trill")]


def pond(species=(), *, seed=0, duration_s=10.0):
    voices = [VOICES[name] for name in species]
    return chorus(voices, np.random.default_rng(seed), duration_s=duration_s)


def audio_of(samples, rate_hz=SAMPLE_RATE_HZ):
    return MemoryAudio(soxr.resample(samples, SAMPLE_RATE_HZ, rate_hz), rate_hz)


def recording(samples, examples, *, name="pond", rate_hz=SAMPLE_RATE_HZ, **metadata):
    audio = audio_of(samples, rate_hz)
    return LabelledRecording(
        name=name, open=lambda: nullcontext(audio), examples=examples, metadata=metadata
    )


def tagged_files(companies, *, duration_s=10.0, rates_hz=(SAMPLE_RATE_HZ,)):
    return [
        recording(
            pond(species, seed=seed, duration_s=duration_s),
            [Example(None, species)],
            name=f"{seed}.wav",
            rate_hz=rates_hz[seed % len(rates_hz)],
            site="creek" if seed % 3 else "dam",
        )
        for seed, species in enumerate(companies)
    ]


def train(recordings, method="tagger", **options):
    return PROFILE.train(recordings, Training(method=method, options=options), settings=SETTINGS)


def analyze(samples, model, *, rate_hz=SAMPLE_RATE_HZ, labels=None):
    audio = audio_of(samples, rate_hz)
    return PROFILE.analyze(audio, model=model, settings=SETTINGS, labels=labels)


def present(samples, model, **how):
    """The species reported in each clip."""
    clips = analyze(samples, model, **how).clips
    return [tuple(tag.label for tag in clip.tags if tag.present) for clip in clips]
