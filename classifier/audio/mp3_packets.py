"""Walking through the packets of an MP3. (The standard calls them frames.)"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO, NamedTuple

_KILOBITS_MPEG1 = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_KILOBITS_MPEG2 = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MPEG1_RATES_HZ = (44_100, 48_000, 32_000)
_RATE_DIVISORS = {3: 1, 2: 2, 0: 4}  # By the header's code for MPEG 1, 2 and 2.5.
_DESCRIPTION_BYTES = (9, 17, 32)  # After the header; more for stereo, and more for MPEG 1.
_NO_CHECKSUM = 0x01
_LOWEST_BIT_RATE = 0x10

_HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]..", re.S)
_HEADER_OR_TAG = re.compile(_HEADER.pattern + rb"|ID3[\2-\4]\0.[\0-\x7f]{4}", re.S)
_SEARCHED_BYTES = 1 << 14


class Kind(NamedTuple):
    """What all the packets of one recording have in common."""

    rate_hz: int
    channels: int

    @property
    def packet_frames(self) -> int:
        return 1152 if self.rate_hz in _MPEG1_RATES_HZ else 576


class Packets:
    def __init__(self, file: BinaryIO, kind: Kind) -> None:
        self._file = file
        self._kind = kind
        self.tag_bytes = 0
        """How much has been passed over as ID3 tags."""

    def starting_at(self, offset: int) -> Iterator[tuple[int, bytes]]:
        """Each whole packet and its offset, passing over whatever lies between them."""
        found = offset if offset else self._search(0)
        while found is not None:
            offset = self._file.seek(found)
            while size := _size(header := self._file.read(4), self._kind):
                packet = header + self._file.read(size - 4)
                if len(packet) < size:
                    return
                yield offset, packet
                offset += size
            found = self._search(offset)

    def _search(self, offset: int) -> int | None:
        """The next packet that another follows: a lone header may be chance."""
        while len(window := self._read(offset, _SEARCHED_BYTES)) > 10:
            skip = len(window) - 10
            for match in _HEADER_OR_TAG.finditer(window):
                at = offset + match.start()
                if match[0].startswith(b"ID3"):
                    size = 10 + sum(byte << 7 * n for n, byte in enumerate(match[0][:-5:-1]))
                    self.tag_bytes += size
                    skip = match.start() + size
                    break
                size = _size(match[0], self._kind)
                if size and _size(self._read(at + size, 4), self._kind):
                    return at
            offset += skip
        return None

    def _read(self, offset: int, count: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(count)


def smallest_silent_packet(like: bytes, kind: Kind) -> bytes:
    header = bytes([0xFF, like[1] | _NO_CHECKSUM, like[2] & 0x0C | _LOWEST_BIT_RATE, like[3]])
    return header.ljust(_size(header, kind), b"\0")


def muted(packet: bytes, kind: Kind) -> bytes:
    """The packet with no sound of its own. It still hands on the bytes that later ones borrow."""
    start = 4 if packet[1] & _NO_CHECKSUM else 6
    mpeg1 = kind.rate_hz in _MPEG1_RATES_HZ
    borrowing = start + (2 if mpeg1 else 1)
    stop = start + _DESCRIPTION_BYTES[mpeg1 + kind.channels - 1]
    return packet[:borrowing].ljust(stop, b"\0") + packet[stop:]


@lru_cache(maxsize=1024)
def _size(header: bytes, kind: Kind) -> int:
    """The packet's length in bytes; 0 if this is no header of that kind."""
    if not _HEADER.fullmatch(header):
        return 0
    divisor = _RATE_DIVISORS[header[1] >> 3 & 3]
    kilobits = (_KILOBITS_MPEG1 if divisor == 1 else _KILOBITS_MPEG2)[header[2] >> 4]
    rate_code, padding, mono = header[2] >> 2 & 3, header[2] >> 1 & 1, header[3] >> 6 == 3
    same_rate = rate_code < 3 and _MPEG1_RATES_HZ[rate_code] == kind.rate_hz * divisor
    if not (kilobits and same_rate and mono == (kind.channels == 1)):
        return 0
    return kind.packet_frames * 125 * kilobits // kind.rate_hz + padding
