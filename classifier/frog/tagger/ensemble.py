"""The trained tagger: its scorers, their blend, and how a model file holds them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeVar

import msgspec
import numpy as np
from scipy.special import expit

from classifier.arrays import Floats
from classifier.errors import ModelError
from classifier.frog.methods.base import Learned, Verdict
from classifier.frog.tagger.band import RATES_HZ
from classifier.frog.tagger.embeddings import Source, find_embedder
from classifier.frog.tagger.hearing import Heard, Hearing
from classifier.frog.tagger.likeness import Likeness
from classifier.frog.tagger.network import Network
from classifier.learning.model_file import Model

PartT = TypeVar("PartT", Network, Likeness)

_CELLS_VERSION = 1  # Raised if cells are ever described otherwise, which older models can't follow.
_STEP_MARGIN = 1.5  # A step with a call outscores its whole clip by about this much.


class _Settings(msgspec.Struct):
    cells_version: int
    rate_hz: int
    embeddings: Source | None
    networks: int
    weights: dict[str, float]
    bias: float
    thresholds: list[float]


@dataclass(frozen=True, eq=False, kw_only=True)
class Ensemble:
    hearing: Hearing
    networks: list[Network]
    likenesses: dict[str, Likeness]
    weights: dict[str, float]
    """Of the networks' mean, as `network`, and of each likeness."""
    bias: float
    thresholds: Floats

    @property
    def high_hz(self) -> float:
        return self.hearing.rate_hz / 2

    def judge(self, heard: Heard) -> Verdict:
        runs = [network.run(heard.cells) for network in self.networks]
        by_clip, by_step, units = zip(*runs, strict=True)
        logits = self.bias + self.weights["network"] * np.mean(by_clip, axis=0)
        for name, description in heard.descriptions.items():
            logits += self.weights[name] * self.likenesses[name].score(description)
        scores = expit(logits.astype(float))
        where = expit(np.mean(by_step, axis=0)[list(heard.cells.slices)].T - _STEP_MARGIN)
        evidence = where / where.max(axis=1, keepdims=True).clip(1e-30) * scores[:, None]
        return Verdict(scores, scores >= self.thresholds, evidence, np.concatenate(units))

    def stored(self, metrics: dict[str, Any]) -> Learned:
        embedder = self.hearing.embedder
        settings = _Settings(
            cells_version=_CELLS_VERSION,
            rate_hz=self.hearing.rate_hz,
            embeddings=embedder.source if embedder else None,
            networks=len(self.networks),
            weights=self.weights,
            bias=self.bias,
            thresholds=self.thresholds.round(2).tolist(),
        )
        parts = {
            f"network{n}": network for n, network in enumerate(self.networks)
        } | self.likenesses
        arrays = {
            f"{name}.{key}": array
            for name, part in parts.items()
            for key, array in vars(part).items()
        }
        return Learned(msgspec.to_builtins(settings), arrays, metrics)

    @classmethod
    def of(cls, model: Model) -> "Ensemble":
        settings = msgspec.convert(model.manifest.settings, _Settings)
        if settings.cells_version != _CELLS_VERSION or settings.rate_hz not in RATES_HZ:
            raise ModelError("This model was made by a newer Callbox. Upgrade to use it.")
        source, arrays = settings.embeddings, model.arrays
        return cls(
            hearing=Hearing(settings.rate_hz, find_embedder(source) if source else None),
            networks=[_part(Network, f"network{n}", arrays) for n in range(settings.networks)],
            likenesses={
                name: _part(Likeness, name, arrays)
                for name in settings.weights
                if name != "network"
            },
            weights=settings.weights,
            bias=settings.bias,
            thresholds=np.array(settings.thresholds),
        )


def _part(kind: type[PartT], name: str, arrays: Mapping[str, Floats]) -> PartT:
    return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))
