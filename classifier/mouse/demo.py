"""The simulated recordings of the demo project."""

from collections.abc import Iterator

import numpy as np

from classifier.mouse.simulator.rig import SAMPLE_RATE_HZ, Rig
from classifier.mouse.simulator.scene import simulate
from classifier.profile import DemoRecording

_DURATION_S = 8
_PUPS = (
    ("WT", Rig(call_db=34, pause_ms=110)),
    ("WT", Rig(call_db=30, pause_ms=130, echo_ms=50, echo_db=-2, steady_tones=1)),
    ("KO", Rig(call_db=32, pause_ms=260, rustles_per_s=2)),
    ("KO", Rig(call_db=26, pause_ms=320, clicks_per_s=3)),
)


def demo_recordings() -> Iterator[DemoRecording]:
    for number, (genotype, rig) in enumerate(_PUPS, start=1):
        scene = simulate(np.random.default_rng(number), duration_s=_DURATION_S, rig=rig)
        metadata = {"animal": f"pup{number}", "genotype": genotype}
        yield DemoRecording(f"simulated_pup{number}.wav", scene.samples, SAMPLE_RATE_HZ, metadata)
