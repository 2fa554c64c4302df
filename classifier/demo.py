"""A demo recording of a kind of animal for which no model ships."""

from dataclasses import dataclass

from classifier.calls import Clip
from classifier.profile import DemoRecording

TAGS_SOURCE = "The simulator's truth, with made-up scores"


@dataclass(frozen=True)
class TaggedDemo(DemoRecording):
    """It comes with its result, which is stored under `TAGS_SOURCE` in place of an analysis."""

    clips: list[Clip]
