"""Compressed audio that is decoded a piece at a time, so that none is ever unpacked whole."""

from abc import ABC, abstractmethod

from classifier.arrays import Floats


class Pieces(ABC):
    """Every piece but the last has `piece_frames` frames."""

    rate_hz: int
    frames: int
    channels: int
    piece_frames: int
    notes: tuple[str, ...] = ()

    @abstractmethod
    def decode(self, piece: int) -> Floats:
        """The samples as (frames, channels), the same in whichever order pieces are asked for."""
