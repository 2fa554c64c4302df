"""The one interface behind which kinds of animal differ."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

import msgspec

from classifier.arrays import Floats
from classifier.audio.reader import Audio
from classifier.calls import Analysis, Call, Segment
from classifier.errors import SettingsError
from classifier.learning.model_file import Model

Progress = Callable[[float], None]
"""Told the share of the work that is done, from 0 to 1. It may raise to stop the work."""

SettingsT = TypeVar("SettingsT", bound=msgspec.Struct)


def ignore_progress(done: float) -> None:
    """The progress callback of a caller that isn't watching."""


@dataclass(frozen=True)
class LabelSpec:
    """A label that a new project starts with."""

    name: str
    description: str


@dataclass(frozen=True)
class DemoRecording:
    """Simulated mono audio in the range -1 to 1, with made-up metadata."""

    name: str
    samples: Floats
    sample_rate_hz: int
    metadata: dict[str, str]


class Profile(ABC, Generic[SettingsT]):
    """How recordings of one kind of animal are analysed."""

    name: ClassVar[str]
    title: ClassVar[str]
    labels: ClassVar[tuple[LabelSpec, ...]]
    measurement_names: ClassVar[tuple[str, ...]]
    window_s: ClassVar[float]
    """The length of spectrogram window that shows this animal's calls well."""
    settings_type: type[SettingsT]

    def settings(self, chosen: Mapping[str, Any] | None = None) -> SettingsT:
        """The defaults, overridden by `chosen`."""
        try:
            return msgspec.convert(chosen or {}, self.settings_type, strict=False)
        except msgspec.ValidationError as error:
            raise SettingsError(f"The analysis settings are not valid: {error}.") from error

    @abstractmethod
    def starter_model(self) -> Model | None:
        """The model that ships with Callbox, if this profile has one."""

    @abstractmethod
    def analyze(
        self,
        audio: Audio,
        *,
        model: Model | None,
        settings: SettingsT,
        progress: Progress = ignore_progress,
    ) -> Analysis:
        """Find and label the calls, in order of time. With no model, the starter is used."""

    @abstractmethod
    def describe(
        self, audio: Audio, segments: Sequence[Segment], *, model: Model | None, settings: SettingsT
    ) -> list[Call]:
        """Measure and label the given stretches: one call each, in the order given."""

    @abstractmethod
    def demo_recordings(self) -> Iterator[DemoRecording]:
        """A few simulated recordings to try Callbox on."""
