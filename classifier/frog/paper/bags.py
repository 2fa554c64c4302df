"""Bags of instances, and the Hausdorff distances between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from classifier.arrays import Floats, Ints

_BLOCK_INSTANCES = 4096  # One bag's distances to this many stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class _Block:
    """Neighbouring bags, which another bag is compared with in one matrix product."""

    bags: slice
    starts: Ints
    columns: Floats


@dataclass(frozen=True, eq=False)
class Bags:
    """Bags that aren't empty, packed end to end as (instances, features)."""

    instances: Floats
    sizes: Ints

    @classmethod
    def pack(cls, bags: Sequence[Floats]) -> "Bags":
        return cls(np.concatenate(bags, dtype=np.float32), np.array([len(bag) for bag in bags]))

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, chosen: Ints) -> "Bags":
        bags = np.split(self.instances, self._edges[1:-1])
        return Bags.pack([bags[index] for index in chosen])

    def distances(self, others: "Bags", *, maximal: bool) -> Floats:
        """Hausdorff distances, as (these bags, the others).

        Each instance of two bags has a distance to the nearest in the other bag. The maximal
        distance is the greatest of these, and the average one is their mean. Beyond the result,
        memory holds only one bag's distances to one block.
        """
        result = np.zeros((len(self), len(others)), np.float32)
        combine = np.maximum if maximal else np.add
        for block in others._blocks:
            # Among the same bags, one triangle is enough.
            count = block.bags.stop if others is self else len(self)
            for row, bag in zip(result[:count], self._rows(), strict=False):
                squares = bag @ block.columns
                there = _root(np.minimum.reduceat(squares, block.starts, axis=1))
                back = _root(squares.min(axis=0))
                row[block.bags] = combine(
                    combine.reduce(there), combine.reduceat(back, block.starts)
                )
        if not maximal:
            result /= np.add.outer(self.sizes, others.sizes, dtype=np.float32)
        if others is self:
            result = np.triu(result, 1)
            result += result.T
        return result

    @cached_property
    def _edges(self) -> Ints:
        return np.concatenate([[0], self.sizes.cumsum()])

    @cached_property
    def _extended(self) -> Floats:
        """Rows of (x, x·x, 1). Times a column of (-2y, 1, y·y), that is the squared distance."""
        norms = np.square(self.instances).sum(axis=1)
        return np.column_stack([self.instances, norms, np.ones_like(norms)])

    def _rows(self) -> Iterator[Floats]:
        return (self._extended[start:stop] for start, stop in pairwise(self._edges.tolist()))

    @cached_property
    def _blocks(self) -> list[_Block]:
        _, firsts = np.unique(self._edges[:-1] // _BLOCK_INSTANCES, return_index=True)
        blocks = []
        for first, stop in pairwise([*firsts, len(self)]):
            edges = self._edges[first : stop + 1]
            rows = self._extended[edges[0] : edges[-1]]
            columns = np.vstack([-2 * rows[:, :-2].T, rows[:, -1], rows[:, -2]])
            blocks.append(
                _Block(slice(first, stop), edges[:-1] - edges[0], np.ascontiguousarray(columns))
            )
        return blocks


def _root(squares: Floats) -> Floats:
    """Rounding can leave the square of a tiny distance below zero."""
    return np.sqrt(np.abs(squares, out=squares), out=squares)
