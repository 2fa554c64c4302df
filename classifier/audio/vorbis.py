"""Ogg Vorbis, read from the middle as exactly as from the start."""

import soundfile

from classifier.arrays import Floats
from classifier.audio.pieces import Pieces

# libsndfile 1.2 lands in the wrong place if it seeks less than 2 s ahead, or into the last page.
_SHORTEST_SEEK_S = 3
_LONGEST_PAGE_FRAMES = 1 << 19


class Vorbis(Pieces):
    piece_frames = 1 << 17

    def __init__(self, file: soundfile.SoundFile) -> None:
        self._file = file
        self.rate_hz, self.frames, self.channels = file.samplerate, file.frames, file.channels

    def decode(self, piece: int) -> Floats:
        start = piece * self.piece_frames
        if self._file.tell() != start:
            self._go_to(start)
        samples: Floats = self._file.read(self.piece_frames, "float32", always_2d=True)
        return samples

    def _go_to(self, frame: int) -> None:
        at = self._file.seek(0)
        landing = min(frame, self.frames - _LONGEST_PAGE_FRAMES)
        if landing > _SHORTEST_SEEK_S * self.rate_hz:
            at = self._file.seek(landing)
        for start in range(at, frame, self.piece_frames):
            self._file.read(min(self.piece_frames, frame - start), "float32")
