"""Keras on TensorFlow, without the lines that they print as they start and export."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from classifier.arrays import Floats
from classifier.learning.packed_rows import Rows

__all__ = ["keras", "outputs_of"]

_STDERR = 2


@contextmanager
def _muted() -> Iterator[None]:
    """TensorFlow's C++ prints its first lines before it reads its log level."""
    original = os.dup(_STDERR)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
        yield
    finally:
        os.dup2(original, _STDERR)
        os.close(original)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ["KERAS_BACKEND"] = "tensorflow"
with _muted():
    import keras
for _name in ("tensorflow", "tf2onnx", "absl"):
    logging.getLogger(_name).setLevel(logging.ERROR)


def outputs_of(network: Any, inputs: Rows, *, batch: int) -> Floats:
    """What the network gives for each row. Only one batch is unpacked at a time."""
    batches = np.split(np.arange(len(inputs)), range(batch, len(inputs), batch))
    return np.concatenate(
        [network.predict_on_batch(np.asarray(inputs[rows], np.float32)) for rows in batches]
    )
