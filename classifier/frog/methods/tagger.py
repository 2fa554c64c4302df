"""The default tagger as a method."""

from pathlib import Path

from classifier.frog.corpus import Corpus
from classifier.frog.methods.base import Learned
from classifier.frog.tagger.band import listening_rate
from classifier.frog.tagger.embeddings import open_embedder
from classifier.frog.tagger.ensemble import Ensemble
from classifier.frog.tagger.hearing import Hearing
from classifier.learning.training import Training
from classifier.progress import part_of

OPTIONS = ("embeddings",)

load = Ensemble.of


def learn(corpus: Corpus, training: Training) -> Learned:
    from classifier.frog.tagger.fitting import fit_ensemble

    place = training.options.get("embeddings")
    embedder = open_embedder(Path(place)) if place else None
    hearing = Hearing(listening_rate(corpus, part_of(training.progress, 0, 0.03)), embedder)
    progress = part_of(training.progress, 0.03, 1)
    ensemble, metrics = fit_ensemble(corpus, hearing, seed=training.seed, progress=progress)
    return ensemble.stored(metrics)
