"""The default tagger: each band's levels and modulation, into logistic regression."""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Floats
from classifier.audio.stft import Stft, decibels
from classifier.frog.clips import Sound
from classifier.frog.corpus import Corpus
from classifier.frog.methods.base import Learned, Verdict
from classifier.learning.model_file import Model
from classifier.learning.training import Training

OPTIONS = ()

_STFT = Stft(16_000, 128, 64)


def _features(sound: Sound) -> Floats:
    samples = sound.at_rate(_STFT.sample_rate_hz)
    levels = decibels(_STFT.power(np.pad(samples, (0, max(1024 - len(samples), 0)))) + 1e-12)
    features: Floats = np.percentile(levels - np.median(levels), (50, 90, 99), axis=0).ravel()
    return features


@dataclass(frozen=True)
class _Tagger:
    weights: Floats
    bias: Floats
    hearing = staticmethod(_features)
    high_hz = 8000.0

    def judge(self, heard: Floats) -> Verdict:
        scores = 0.5 + 0.5 * np.tanh((self.weights @ heard + self.bias) / 2)
        return Verdict(scores, scores >= 0.5, embedding=heard)


def learn(corpus: Corpus, training: Training) -> Learned:
    from sklearn.linear_model import LogisticRegression

    features = np.array([np.max(h, axis=0) for h in corpus.hear(_features, training.progress)])
    fits = [LogisticRegression(C=0.01, max_iter=500).fit(features, y) for y in corpus.truth.T]
    weights = np.concatenate([fit.coef_ for fit in fits])
    bias = np.concatenate([fit.intercept_ for fit in fits])
    return Learned({}, {"weights": weights, "bias": bias}, {})


def load(model: Model) -> _Tagger:
    return _Tagger(model.arrays["weights"], model.arrays["bias"])
