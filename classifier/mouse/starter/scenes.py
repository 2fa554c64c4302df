"""The simulated recordings that the shipped models learn from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from classifier.mouse.simulator.chance import happens
from classifier.mouse.simulator.rig import SAMPLE_RATE_HZ, Rig
from classifier.mouse.simulator.scene import Scene, any_type, simulate
from classifier.mouse.simulator.shapes import Part, draw_straight

SCENE_FRAMES = 4096
SCENE_S = SCENE_FRAMES * 256 / SAMPLE_RATE_HZ


def training_scene(rng: Generator, rig: Rig) -> Scene:
    """A recording on this rig. Some are cut down to their calls, as triggered recorders do.

    Some hold calls of perfect regularity, or the models would take those for electrical tones.
    """
    if happens(rng, 0.12):
        echo_ms = rig.echo_ms if happens(rng, 0.25) else 0
        rig = replace(
            rig, steady_voice=True, echo_ms=echo_ms, call_db=rig.call_db + rng.exponential(12)
        )
        scene = simulate(rng, duration_s=SCENE_S, rig=rig, repertoire=_mostly_straight)
    else:
        scene = simulate(rng, duration_s=SCENE_S, rig=rig)
    if not happens(rng, 0.12):
        return scene
    gain = np.full_like(scene.samples, 0 if happens(rng, 0.7) else rng.uniform(0.1, 0.7))
    pad_s = 0 if happens(rng, 0.5) else rng.uniform(0, 0.03)
    spans = [(call.start_s - pad_s, call.end_s + pad_s) for call in scene.calls]
    spans += [(at, at + rng.exponential(0.1)) for at in rng.uniform(0, SCENE_S, 4)]
    for start_s, end_s in spans:
        gain[max(int(start_s * SAMPLE_RATE_HZ), 0) : int(end_s * SAMPLE_RATE_HZ)] = 1
    return replace(scene, samples=scene.samples * gain)


def _mostly_straight(rng: Generator) -> tuple[str, list[Part]]:
    return draw_straight(rng) if happens(rng, 0.6) else any_type(rng)
