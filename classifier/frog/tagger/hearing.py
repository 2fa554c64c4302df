"""All that the tagger takes from a clip."""

from dataclasses import dataclass

import numpy as np

from classifier.arrays import Floats
from classifier.frog.clips import Sound
from classifier.frog.tagger.cells import Cells, describe
from classifier.frog.tagger.embeddings import Embedder


@dataclass(frozen=True, eq=False)
class Heard:
    cells: Cells
    embedding: Floats | None

    @property
    def descriptions(self) -> dict[str, Floats]:
        """The whole clip as (parts, features), in each way that clips are compared."""
        descriptions = {
            "bands": self.cells.features.mean(axis=0, dtype=np.float32),
            "background": self.cells.background[None],
        }
        if self.embedding is not None:
            descriptions["embeddings"] = self.embedding[None]
        return descriptions


@dataclass(frozen=True)
class Hearing:
    rate_hz: int
    embedder: Embedder | None

    def __call__(self, sound: Sound) -> Heard:
        embedding = self.embedder.embed(sound) if self.embedder else None
        return Heard(describe(sound, self.rate_hz), embedding)
