"""Clips and detections, added up in the database for each recording and hour."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count, F, Q, Sum

from annotator.models import Clip, Tag
from annotator.results.survey.nights import Moment, moment
from annotator.results.survey.sites import Placed

_RECORDINGS_AT_ONCE = 20_000
_HOUR_S = 3600


class Stretch(NamedTuple):
    """The clips of one recording that start in one hour, or all if its time is unknown."""

    recording: int
    site: str
    moment: Moment | None


class Counts:
    """Arrays with a row for each of `stretches`, and in some a column for each label.

    A clip is judged for a species if a person reviewed it, boxed the species in it, or a model
    scored it for that species. In any other clip the species is neither present nor absent.
    """

    def __init__(
        self,
        placed: Mapping[int, Placed],
        labels: Sequence[int],
        *,
        thresholds: Mapping[int, float],
        confirmed_only: bool,
    ) -> None:
        """`thresholds`, by label, replace the model's own decisions but never a person's."""
        self._placed = placed
        self._rows: dict[tuple[float, ...], int] = {}
        self._stretches: dict[Stretch, int] = {}
        self.provenances: set[int] = set()
        clips, tags = [], []
        columns = {label: column for column, label in enumerate(labels)}
        for ids, keys in _batches(placed):
            for *key, provenance, count, seconds, reviewed, reviewed_s in _clips(ids, keys):
                clips.append((self._row(*key), count, seconds, reviewed, reviewed_s))
                if reviewed < count and not confirmed_only:
                    self.provenances.add(provenance)
            for row in _tags(ids, keys, thresholds, confirmed_only):
                if (label := row[len(keys)]) in columns:
                    tags.append((self._row(*row[: len(keys)]), columns[label], *row[-4:]))
        self.stretches = list(self._stretches)
        self.clips, self.seconds, self.reviewed, reviewed_s = _added(clips, len(self.stretches))
        judged, judged_s, self.present, self.confirmed = _added(
            tags, len(self.stretches), len(labels)
        )
        self.judged = judged + self.reviewed[:, None]
        self.judged_s = judged_s + reviewed_s[:, None]

    def _row(self, recording: int, start_s: float = 0) -> int:
        if (recording, start_s) not in self._rows:
            site, start, _ = self._placed[recording]
            stretch = Stretch(recording, site, moment(start, start_s) if start else None)
            row = self._stretches.setdefault(stretch, len(self._stretches))
            self._rows[recording, start_s] = row
        return self._rows[recording, start_s]


def _batches(placed: Mapping[int, Placed]) -> Iterator[tuple[list[int], list[str]]]:
    """Recordings, and what to group their clips by: one that crosses an hour needs their starts."""
    one_stretch = {
        pk: start is None
        or (duration_s <= _HOUR_S and moment(start) == moment(start, duration_s - 0.001))
        for pk, (_, start, duration_s) in placed.items()
    }
    for whole, keys in ((True, ["recording"]), (False, ["recording", "start_s"])):
        ids = [pk for pk in placed if one_stretch[pk] == whole]
        for at in range(0, len(ids), _RECORDINGS_AT_ONCE):
            yield ids[at : at + _RECORDINGS_AT_ONCE], keys


def _clips(recordings: Sequence[int], keys: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    length, reviewed = F("end_s") - F("start_s"), Q(reviewed=True)
    return iter(
        Clip.objects.filter(recording__in=recordings)
        .order_by()
        .values_list(*keys, "provenance")
        .annotate(
            clips=Count("pk"),
            seconds=Sum(length),
            reviews=Count("pk", filter=reviewed),
            reviewed_s=Sum(length, filter=reviewed, default=0),
        )
    )


def _tags(
    recordings: Sequence[int],
    keys: Sequence[str],
    thresholds: Mapping[int, float],
    confirmed_only: bool,
) -> Iterator[tuple[Any, ...]]:
    unreviewed = Q(clip__reviewed=False)
    by_model = Q(predicted=True) & ~Q(label__in=list(thresholds))
    for label, score in thresholds.items():
        by_model |= Q(label=label, score__gte=score)
    return iter(
        Tag.objects.filter(Tag.BY_PEOPLE if confirmed_only else Q(), clip__recording__in=recordings)
        .values_list(*(f"clip__{key}" for key in keys), "label")
        .annotate(
            judged=Count("pk", filter=unreviewed),
            judged_s=Sum(F("clip__end_s") - F("clip__start_s"), filter=unreviewed, default=0),
            present=Count("pk", filter=Tag.BY_PEOPLE | (unreviewed & by_model)),
            confirmed=Count("pk", filter=Tag.BY_PEOPLE),
        )
    )


def _added(rows: Sequence[tuple[float, ...]], *shape: int) -> Any:
    """Four arrays of this shape, from rows that each hold a position and four amounts."""
    table = np.array(rows, float).reshape(-1, len(shape) + 4)
    sums = np.zeros((*shape, 4))
    np.add.at(sums, tuple(table[:, : len(shape)].astype(int).T), table[:, len(shape) :])
    return np.moveaxis(sums, -1, 0)
