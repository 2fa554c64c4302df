"""What a recorder wrote into a file beside the audio."""

import logging
from pathlib import Path

from guano import GuanoFile

from classifier.audio import riff

logging.getLogger("guano").setLevel(logging.ERROR)  # It warns of fields that Callbox never reads.


def read_guano(path: Path) -> GuanoFile:
    """The file's GUANO fields; none where its chunk is absent or malformed."""
    try:
        return GuanoFile.from_string(riff.read_chunk(path, b"guan"))
    except ValueError:
        return GuanoFile()


def stated_time_expansion(path: Path, header_rate_hz: int) -> float:
    """How many times GUANO says that the audio is slowed down."""
    fields = read_guano(path)
    factor = fields.get("TE")
    # Some programs restore the true rate to the header, and leave the factor standing.
    restored = fields.get("Samplerate") == header_rate_hz
    return float(factor) if isinstance(factor, int) and 1 < factor <= 100 and not restored else 1.0
