"""Small labelled recordings of plain whistles, under a lab's own names."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from classifier.audio.reader import MemoryAudio
from classifier.calls import Segment
from classifier.learning.training import Example, LabelledRecording, Training
from tests.support.whistles import MOUSE, RATE, add_whistle, hiss

SHAPES_KHZ = {
    "rise": [55, 75],
    "fall": [80, 60],
    "high": [95, 95],
    "flat": [60, 60],
    "harmonics": [70, 90, 70],
    "squeak": [40, 35],
    "nothing": None,
}
_STEP_S = 0.12


def recording(shapes, *, seed=0, labels=None, **metadata):
    """A whistle of each shape, labelled with its name unless `labels` gives it other ones."""
    rng = np.random.default_rng(seed)
    samples = hiss(0.4 + _STEP_S * len(shapes), seed=seed)
    examples = []
    for at, shape in enumerate(shapes):
        start_s, duration_ms = 0.2 + at * _STEP_S, rng.uniform(25, 45)
        if SHAPES_KHZ[shape]:
            add_whistle(samples, start_s, duration_ms, np.add(SHAPES_KHZ[shape], rng.normal()))
        segment = Segment(start_s, start_s + duration_ms / 1000)
        examples.append(Example(segment, (labels or {}).get(shape, (shape,))))
    audio = MemoryAudio(samples, RATE)
    return LabelledRecording(
        name=f"{seed}.wav", open=lambda: nullcontext(audio), examples=examples, metadata=metadata
    )


def with_examples(labelled, *examples):
    return replace(labelled, examples=[*labelled.examples, *examples])


def trained(recordings, method, **training):
    return MOUSE.train(recordings, Training(method=method, **training), settings=MOUSE.settings())


def described(labelled, model):
    segments = [example.segment for example in labelled.examples]
    with labelled.open() as audio:
        return MOUSE.describe(audio, segments, model=model, settings=MOUSE.settings())


def analysed(labelled, model):
    with labelled.open() as audio:
        return MOUSE.analyze(audio, model=model, settings=MOUSE.settings()).calls
