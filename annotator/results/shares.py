"""Shares with their uncertainty, and the score above which a wanted share is right."""

from collections.abc import Iterable
from itertools import groupby
from math import sqrt
from typing import NamedTuple

MIN_REVIEWED = 10
"""A threshold needs this many reviewed clips at or above it."""

_Z = 1.959964


class Share(NamedTuple):
    hits: int
    total: int

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        """Wilson's 95% interval, which stays sensible at 0, at 1 and for a handful."""
        if not self.total:
            return None, None
        centre = self.hits + _Z**2 / 2
        margin = _Z * sqrt(self.hits * (1 - self.hits / self.total) + _Z**2 / 4)
        scale = self.total + _Z**2
        return max((centre - margin) / scale, 0), min((centre + margin) / scale, 1)


class Cut(NamedTuple):
    """What calling every clip with this score or more a detection would give."""

    score: float
    precision: Share
    recall: Share


def precision_curve(reviewed: Iterable[tuple[float, bool]]) -> list[Cut]:
    """From each clip's score and whether it holds the species: a cut at each score, from high."""
    ranked = sorted(reviewed, reverse=True)
    present = sum(truth for _, truth in ranked)
    cuts, hits, total = [], 0, 0
    for score, tied in groupby(ranked, key=lambda clip: clip[0]):
        truths = [truth for _, truth in tied]
        hits, total = hits + sum(truths), total + len(truths)
        cuts.append(Cut(score, Share(hits, total), Share(hits, present)))
    return cuts


def threshold(curve: Iterable[Cut], wanted: float) -> Cut | None:
    """The cut that finds the most at the wanted precision; of equals, the most precise."""
    reaching = (
        cut
        for cut in curve
        if cut.precision.total >= MIN_REVIEWED and (cut.precision.value or 0) >= wanted
    )
    return max(reaching, key=lambda cut: (cut.precision.hits, cut.score), default=None)
