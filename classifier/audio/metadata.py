"""What a recorder wrote into a file beside the audio. What is malformed counts as absent."""

import logging
import re
import struct
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from guano import GuanoFile

from classifier.audio import riff
from classifier.audio.recorded import Recorded, combined, iso_time

logging.getLogger("guano").setLevel(logging.ERROR)  # It warns of fields that Callbox never reads.

_MAX_TIME_EXPANSION = 100

_WAMD_FIELD = struct.Struct("<HI")  # Its kind, and the length of the value that follows.
_WAMD_TIME = 5
_WAMD_PLACE = 6
_WAMD_POSITION = re.compile(r"[^,]*,(-?\d+\.?\d*)(?:,([NS]))?,(-?\d+\.?\d*)(?:,([EW]))?")

_AUDIOMOTH_TIME = re.compile(
    r"Recorded at (?P<time>[\d:.]+) (?P<day>\d\d)/(?P<month>\d\d)/(?P<year>\d{4}) "
    r"\(UTC(?:(?P<sign>[-+])(?P<hours>\d\d?)(?::(?P<minutes>\d\d))?)?\)"
)
_OPENSOUNDSCAPE_TIME = re.compile(r'"recording_start_time": "([^"]*)"')


@dataclass(frozen=True)
class Metadata:
    recorded: Recorded
    time_expansion: float = 1.0
    """How many times the audio is slowed down."""


def read_metadata(path: Path, *, comment: str, header_rate_hz: int) -> Metadata:
    guano = _read_guano(path)
    recorded = combined(
        _from_guano(guano), _from_wamd(riff.read_chunk(path, b"wamd")), _from_comment(comment)
    )
    return Metadata(recorded, _time_expansion(guano, header_rate_hz))


def _read_guano(path: Path) -> GuanoFile:
    try:
        return GuanoFile.from_string(riff.read_chunk(path, b"guan"))
    except (ValueError, OverflowError):
        return GuanoFile()


def _time_expansion(guano: GuanoFile, header_rate_hz: int) -> float:
    factor = guano.get("TE")
    # Some programs restore the true rate to the header, and leave the factor standing.
    restored = guano.get("Samplerate") == header_rate_hz
    slowed = isinstance(factor, int) and 1 < factor <= _MAX_TIME_EXPANSION and not restored
    return float(factor) if slowed else 1.0


def _from_guano(guano: GuanoFile) -> Recorded:
    start = _guano_time(guano.get("Timestamp"))
    match guano.get("Loc Position"):
        case (float(north), float(east)):
            return Recorded(start, "GUANO", north, east)
    return Recorded(start, "GUANO")


def _guano_time(stamp: datetime | str | None) -> datetime | None:
    """The time with a standard zone in place of guano's own, which may be out of range."""
    try:
        return iso_time(str(stamp))
    except ValueError:
        return None


def _from_wamd(chunk: bytes) -> Recorded:
    """Wildlife Acoustics' chunk. A place is `WGS84,42.5,N,71.4,W`, or signed with no letters."""
    fields = {}
    at = 0
    while at + _WAMD_FIELD.size <= len(chunk):
        kind, length = _WAMD_FIELD.unpack_from(chunk, at)
        at += _WAMD_FIELD.size + length
        fields[kind] = chunk[at - length : at].decode("latin-1").strip("\0")
    start = iso_time(fields.get(_WAMD_TIME, ""))
    source = "Wildlife Acoustics metadata"
    if place := _WAMD_POSITION.match(fields.get(_WAMD_PLACE, "").replace(" ", "")):
        north = -abs(float(place[1])) if place[2] == "S" else float(place[1])
        east = -abs(float(place[3])) if place[4] == "W" else float(place[3])
        return Recorded(start, source, north, east)
    return Recorded(start, source)


def _from_comment(comment: str) -> Recorded:
    start = None
    if match := _AUDIOMOTH_TIME.search(comment):
        zone = f"{match['sign'] or '+'}{int(match['hours'] or 0):02}:{match['minutes'] or '00'}"
        start = iso_time(f"{match['year']}-{match['month']}-{match['day']}T{match['time']}{zone}")
    # OpenSoundscape keeps the recorder's comment in a clip that it cuts, and adds the clip's time.
    if (match := _OPENSOUNDSCAPE_TIME.search(comment)) and iso_time(match[1]) not in (None, start):
        return Recorded(iso_time(match[1]), "OpenSoundscape comment")
    return Recorded(start, "AudioMoth comment")
