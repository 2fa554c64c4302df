"""The ways to learn call types. A new one is a file with a `Learner`, and a line here."""

from typing import NamedTuple


class Method(NamedTuple):
    title: str
    learner: str
    """`module:Class` in this package. It is named, as analysis mustn't wait for TensorFlow."""


METHODS = {
    "cnn": Method("Fine-tuned compact CNN", "cnn:FineTunedCnn"),
    "paper-cnn": Method("The CNN of Premoli et al. (2021)", "paper_cnn:PaperCnn"),
    "svm-ova": Method("SVM, one-vs-all", "svm:OneVsAll"),
    "svm-ovo": Method("SVM, one-vs-one", "svm:OneVsOne"),
    "forest": Method("Random forest", "forest:Forest"),
    "mlp": Method("Multilayer perceptron", "mlp:Mlp"),
    "stacking": Method("Stacked perceptrons", "stacking:Stacking"),
    "auto-context": Method("Auto-context perceptrons", "auto_context:AutoContext"),
}
"""The first is the default."""
