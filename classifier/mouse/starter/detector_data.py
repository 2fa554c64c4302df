"""Simulated spectrograms, with what the detector should say of them."""

import numpy as np
from numpy.typing import NDArray

from classifier.mouse.settings import MouseSettings
from classifier.mouse.simulator.chance import happens
from classifier.mouse.simulator.rig import Rig
from classifier.mouse.simulator.shapes import STEP_MS
from classifier.mouse.starter.scenes import SCENE_FRAMES, training_scene
from classifier.mouse.stretch import Stretch
from classifier.mouse.whistles import CELL

BINS = 192
STEPS_PER_DB = 4

Example = tuple[NDArray[np.uint8], NDArray[np.bool_], NDArray[np.bool_]]


def detector_example(seed: tuple[int, ...]) -> Example:
    """One scene's levels, whether each frame is in a call, and the cells that whistles cross."""
    rng = np.random.default_rng(seed)
    scene = training_scene(rng, Rig.random(rng))
    low_hz = rng.uniform(18_000, 30_000) if happens(rng, 0.15) else 30_000
    stretch = Stretch(scene.audio, MouseSettings(low_hz=low_hz), 0, SCENE_FRAMES)
    level_db = stretch.level_db[stretch.rows(0, SCENE_FRAMES), :BINS]

    frame_s = stretch.stft.frame_s
    in_call = np.zeros(SCENE_FRAMES, bool)
    crossed = np.zeros((SCENE_FRAMES // CELL, BINS // CELL), bool)
    for call in scene.calls:
        in_call[round(call.start_s / frame_s) : round(call.end_s / frame_s)] = True
        for part in call.parts:
            time_s = (part.start_ms + STEP_MS * np.arange(len(part.khz))) / 1000
            shows = (time_s >= call.start_s) & (time_s < call.end_s)
            rows = (time_s[shows] / frame_s / CELL).astype(int)
            bins = (1000 * part.khz[shows] - stretch.bin_hz[0]) / stretch.stft.bin_hz + 0.5
            for skirt in (-1, 1):
                crossed[rows, ((bins + skirt) // CELL).clip(0, BINS // CELL - 1).astype(int)] = True
    return np.rint(level_db * STEPS_PER_DB).astype(np.uint8), in_call, crossed
