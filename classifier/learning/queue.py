"""Which examples a model would learn most from. benchmarks/review_queue.py weighs the choice."""

from collections.abc import Iterable, Iterator

import numpy as np

from classifier.arrays import Floats

POOL = 600
"""How many of the least confident examples a queue is chosen from."""


def doubt_of(probabilities: Iterable[float]) -> float:
    """1 where the two likeliest labels tie, and 0 where one is certain."""
    best, second, *_ = [*sorted(probabilities, reverse=True), 0.0, 0.0]
    return 1 - (best - second)


def most_instructive(doubts: Floats, embeddings: Floats) -> Iterator[int]:
    """Positions, each next the one that is like the most doubt that none before it is like.

    Doubt alone would fill a page with one kind of mistake, or with oddities. A row of zeros is an
    example with no embedding, which speaks for itself alone.
    """
    described = embeddings.any(axis=1)
    directions = np.zeros(embeddings.shape, np.float32)
    if described.any():
        known = _unit(embeddings[described])
        directions[described] = _unit(known - known.mean(axis=0))
    likeness = (directions @ directions.T).clip(min=0)
    np.fill_diagonal(likeness, 1)
    weights = doubts.astype(np.float32)
    taken: list[int] = []
    for _ in weights:
        gains = likeness @ weights
        gains[taken] = -1
        taken.append(best := int(gains.argmax()))
        yield best
        likeness -= likeness[best].copy()  # What is left is likeness beyond what has been taken.
        likeness.clip(min=0, out=likeness)


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9)
    return unit
