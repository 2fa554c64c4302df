"""Bags of instances, and the Hausdorff distances between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from classifier.arrays import Floats, Ints

_BLOCK_INSTANCES = 8192
_PIECE_INSTANCES = 64  # The distances from this many to a block stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class _Block:
    """Neighbouring bags, which another bag is compared with in one matrix product."""

    bags: slice
    starts: Ints
    columns: Floats

    def nearest(self, bag: Floats, combine: np.ufunc) -> Floats:
        """For each bag here, the sum or maximum of both bags' distances to the other's nearest."""
        there, back = np.float32(0), np.float32(np.inf)
        for at in range(0, len(bag), _PIECE_INSTANCES):
            squares = bag[at : at + _PIECE_INSTANCES] @ self.columns
            # The bits of positive floats sort as integers do, whose minima are twice as quick.
            least = np.minimum.reduceat(squares.view(np.int32), self.starts, axis=1)
            there = combine(there, combine.reduce(_root(least.view(np.float32))))
            back = np.minimum(back, squares.min(axis=0))
        both: Floats = combine(there, combine.reduceat(_root(np.asarray(back)), self.starts))
        return both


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
        memory holds only the distances from a piece of one bag to one block.
        """
        result = np.zeros((len(self), len(others)), np.float32)
        combine = np.maximum if maximal else np.add
        for block in others._blocks:
            # Among the same bags, one triangle is enough.
            count = block.bags.stop if others is self else len(self)
            for row, bag in zip(result[:count], self._rows(), strict=False):
                row[block.bags] = block.nearest(bag, combine)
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
