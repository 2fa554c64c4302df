"""From sightings to labelled, measured calls."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classifier.calls import Call
from classifier.errors import ModelError
from classifier.learning.model_file import Model
from classifier.mouse.call_image import call_image
from classifier.mouse.measurements import measure
from classifier.mouse.sighting import Sighting

INPUTS: dict[str, Callable[[Sighting], NDArray[Any]]] = {
    "image": lambda sighting: call_image(sighting.stretch, sighting.first, sighting.stop),
}
"""What a model may ask to be shown, by the name in its manifest's settings."""

_BATCH = 16
_TOP_SCORES = 3
_BOX_MARGIN_HZ = 750


def label_calls(sightings: Iterable[Sighting], model: Model) -> Iterator[Call]:
    """One call for each sighting."""
    name = model.manifest.settings.get("input")
    if name not in INPUTS:
        raise ModelError("This model doesn't sort calls in a way that this Callbox knows.")
    labels = model.manifest.labels
    seen = ((_box(sighting), INPUTS[name](sighting)) for sighting in sightings)
    while batch := list(islice(seen, _BATCH)):
        inputs = np.array([shown for _, shown in batch], np.float32)
        probabilities = model.graph("classifier").run(inputs)[0]
        for (box, _), row in zip(batch, probabilities.tolist(), strict=True):
            best = sorted(zip(labels, row, strict=True), key=lambda pair: -pair[1])[:_TOP_SCORES]
            yield Call(**box, label=best[0][0], confidence=best[0][1], scores=dict(best))


def _box(sighting: Sighting) -> dict[str, Any]:
    """A call's fields but for the model's opinion. The box takes in all of its components."""
    segment, stretch, trace = sighting.segment, sighting.stretch, sighting.trace
    own_hz = trace.bin_hz[trace.ridges.any(axis=0)] if trace else stretch.bin_hz
    low_hz = max(own_hz[0] - _BOX_MARGIN_HZ, stretch.bin_hz[0])
    high_hz = min(own_hz[-1] + _BOX_MARGIN_HZ, stretch.bin_hz[-1])
    return {
        "start_s": segment.start_s,
        "end_s": segment.end_s,
        "low_hz": float(low_hz) if segment.low_hz is None else segment.low_hz,
        "high_hz": float(high_hz) if segment.high_hz is None else segment.high_hz,
        "channel": stretch.channel,
        "measurements": measure(sighting),
        "contour": trace.contour if trace else None,
    }
