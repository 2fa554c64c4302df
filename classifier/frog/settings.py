"""The settings of a frog analysis, fixed and free."""

from typing import Annotated

from msgspec import Meta, Struct

from classifier.audio.reader import MAX_CHANNELS

MEASUREMENT_NAMES = ("duration_ms", "dominant_hz", "bandwidth_hz")
WINDOW_S = 0.032


class FrogSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    channel: Annotated[
        int,
        Meta(
            ge=0,
            le=MAX_CHANNELS,
            title="Channel",
            description="The one to listen to, counted from 1. With 0, all are mixed.",
        ),
    ] = 0
