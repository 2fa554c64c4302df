"""From sightings to labelled, measured calls.

A model's `classifier` graph gives a probability for each label, then one for "not a call" if its
settings say `rejects`. A second output, if there is one, is an embedding.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from classifier.arrays import Floats
from classifier.calls import Call
from classifier.errors import ModelError
from classifier.learning.model_file import Model
from classifier.mouse.inputs import INPUTS
from classifier.mouse.measurements import measure
from classifier.mouse.sighting import Sighting

REJECT_ABOVE = 0.5
"""A detection is dropped only if "not a call" is likelier than all the labels together."""

_TOP_SCORES = 3
_BOX_MARGIN_HZ = 750


def label_calls(
    sightings: Iterable[Sighting], model: Model, *, drop_rejected: bool = False
) -> Iterator[Call]:
    """A call for each sighting, or only for those that the model takes for calls."""
    name = model.manifest.settings.get("input")
    if not isinstance(name, str) or name not in INPUTS:
        raise ModelError("This model doesn't sort calls in a way that this Callbox knows.")
    labels, shown = model.manifest.labels, INPUTS[name]
    seen = ((_box(sighting), shown.of(sighting)) for sighting in sightings)
    while batch := list(islice(seen, shown.batch)):
        boxes, inputs = zip(*batch, strict=True)
        probabilities, embeddings = _opinions(model, np.array(inputs, np.float32))
        for at, row in enumerate(probabilities.tolist()):
            if drop_rejected and sum(row[len(labels) :]) > REJECT_ABOVE:
                continue
            best = sorted(zip(labels, row, strict=False), key=lambda pair: -pair[1])[:_TOP_SCORES]
            yield Call(
                **boxes[at],
                label=best[0][0],
                confidence=best[0][1],
                scores=dict(best),
                embedding=None if embeddings is None else embeddings[at],
            )


def _opinions(model: Model, inputs: Floats) -> tuple[Floats, Floats | None]:
    """The probabilities and embeddings, once they are seen to be what the manifest promises."""
    outputs = [np.asarray(output) for output in model.graph("classifier").run(inputs)[:2]]
    columns = len(model.manifest.labels) + bool(model.manifest.settings.get("rejects"))
    if not (
        all(out.ndim == 2 and len(out) == len(inputs) and out.dtype.kind == "f" for out in outputs)
        and outputs[0].shape[1] == columns
        and ((outputs[0] >= 0) & (outputs[0] < 1.001)).all()
    ):
        raise ModelError("The model is damaged: it doesn't give a probability for each label.")
    return np.minimum(outputs[0], 1), outputs[1] if len(outputs) > 1 else None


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
