"""The ways to learn call types. A new one is a file with a `Learner`, and a line here."""

from typing import NamedTuple


class Method(NamedTuple):
    title: str
    learner: str
    """`module:Class` in this package. It is named, as analysis mustn't wait for TensorFlow."""


METHODS = {
    "cnn": Method("Fine-tuned compact CNN", "cnn:FineTunedCnn"),
}
"""The first is the default."""
