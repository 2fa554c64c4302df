"""Simulated call images with their types, and images of things that aren't calls."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from classifier.mouse.call_image import FREQUENCY_STEPS, TIME_STEPS, call_image
from classifier.mouse.call_types import TYPE_NAMES
from classifier.mouse.settings import MouseSettings
from classifier.mouse.simulator.chance import happens, log_uniform
from classifier.mouse.simulator.rig import Rig
from classifier.mouse.simulator.scene import TrueCall
from classifier.mouse.starter.scenes import SCENE_FRAMES, training_scene
from classifier.mouse.stretch import Stretch

NOISE_CLASS = len(TYPE_NAMES)

Examples = tuple[NDArray[np.uint8], NDArray[np.int64]]

_FAINTEST_DB = 13  # Below it too little of a call shows to say what it was.


def type_examples(seed: tuple[int, ...]) -> Examples:
    """One scene's images and their classes."""
    rng = np.random.default_rng(seed)
    rig = Rig.random(rng)
    rig = replace(rig, call_db=rig.call_db + 4, pause_ms=min(rig.pause_ms, 60))
    scene = training_scene(rng, rig)
    settings = MouseSettings(low_hz=rng.uniform(18_000, 40_000) if happens(rng, 0.2) else 30_000)
    stretch = Stretch(scene.audio, settings, 0, SCENE_FRAMES)
    examples = [
        (_loose_box(rng, call, stretch.stft.frame_s), TYPE_NAMES.index(call.label))
        for call in scene.calls
        if call.level_db > _FAINTEST_DB
    ]
    examples += [(box, NOISE_CLASS) for box in _noise_boxes(rng, stretch, scene.calls)]
    images = np.array([call_image(stretch, *box) for box, _ in examples], np.uint8)
    classes = np.array([index for _, index in examples], np.int64)
    return images.reshape(-1, TIME_STEPS, FREQUENCY_STEPS), classes


def _loose_box(rng: Generator, call: TrueCall, frame_s: float) -> tuple[int, int]:
    """Frames as a detector, another program or a person might have chosen them."""
    first, stop = call.start_s / frame_s, call.end_s / frame_s
    if happens(rng, 0.3):  # Without the echo.
        stop = min(stop, max(part.end_ms for part in call.parts) / 1000 / frame_s)
    slack = min(0.08 * (stop - first), 3) + 0.5
    before, after = rng.normal(0, slack, 2) + (rng.uniform(0, 8, 2) if happens(rng, 0.2) else 0)
    return round(first - before), max(round(stop + after), round(first - before) + 2)


def _noise_boxes(rng: Generator, stretch: Stretch, calls: list[TrueCall]) -> list[tuple[int, int]]:
    """The two loudest of some boxes between the calls."""
    taken = np.zeros(SCENE_FRAMES, bool)
    for call in calls:
        first, stop = (round(at / stretch.stft.frame_s) for at in (call.start_s, call.end_s))
        taken[max(first - 8, 0) : stop + 8] = True
    starts = rng.integers(SCENE_FRAMES - 100, size=60).tolist()
    boxes = [(first, first + int(log_uniform(rng, 3, 100))) for first in starts]
    free = [box for box in boxes if not taken[slice(*box)].any()]
    return sorted(free, key=lambda box: -stretch.level_db[stretch.rows(*box)].mean())[:2]
