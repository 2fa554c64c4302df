"""Many arrays of one shape, kept compressed."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from classifier.arrays import Ints


@dataclass
class PackedRows:
    """Indexing picks rows, and `np.asarray` unpacks them. Pictures of calls are mostly blank."""

    row_shape: tuple[int, ...]
    dtype: DTypeLike
    _packed: list[bytes] = field(default_factory=list, repr=False)

    def append(self, row: NDArray[Any]) -> None:
        self._packed.append(zlib.compress(np.ascontiguousarray(row, self.dtype).data, 1))

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, rows: Ints) -> "PackedRows":
        return PackedRows(self.row_shape, self.dtype, [self._packed[row] for row in rows.tolist()])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        flat = np.frombuffer(b"".join(map(zlib.decompress, self._packed)), self.dtype)
        return flat.reshape(-1, *self.row_shape).astype(dtype or self.dtype)


Rows = PackedRows | NDArray[Any]
