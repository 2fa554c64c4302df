"""What any profile is given to learn from, and what an evaluation gives back."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from classifier.audio.reader import Audio
from classifier.calls import Segment
from classifier.labels import LabelSpec
from classifier.progress import Progress, ignore_progress


@dataclass(frozen=True, slots=True)
class Example:
    """A person's verdict on a call or a clip. No labels means that it holds no call."""

    segment: Segment | None
    """None for the whole recording."""
    labels: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class LabelledRecording:
    name: str
    open: Callable[[], AbstractContextManager[Audio]]
    examples: Sequence[Example]
    metadata: Mapping[str, str] = field(default_factory=dict)

    @property
    def group(self) -> str:
        """Recordings of one group are never on both sides of a split."""
        animal = self.metadata.get("animal")
        return f"animal {animal}" if animal else f"recording {self.name}"


@dataclass(frozen=True, kw_only=True)
class Training:
    """How to train, and who is watching."""

    method: str
    options: Mapping[str, str] = field(default_factory=dict)
    """The method's own, such as `epochs`."""
    labels: Sequence[LabelSpec] = ()
    """A project's own; with none, the profile's."""
    seed: int = 0
    progress: Progress = ignore_progress
    on_epoch: Callable[[dict[str, float]], None] = lambda point: None
    """Told each point of the learning curve, by methods that have one."""


@dataclass(frozen=True)
class Spread:
    """A measure's mean and standard deviation over folds."""

    mean: float
    sd: float


@dataclass(frozen=True)
class Table:
    """One table of an evaluation's results."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | float | Spread | None]]
