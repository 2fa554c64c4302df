"""Each recording's totals, kept in the database and checked against its calls on every read.

Reading measurements out of JSON and putting calls in order is slow, so it is done once. Nobody
who changes a call has to remember that: the stamp is added up from the calls themselves.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from django.db import transaction
from django.db.models import Case, Count, FloatField, Q, QuerySet, Sum, Value, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, NullIf

from annotator.models import Annotation, Project, Recording
from annotator.models.results import Summary
from annotator.results.study.totals import Call, Totals, add_up

PEAK_HZ = "peak_freq_loudest_hz"
PEAK_DB = "peak_amp_loudest_db"

_FORMAT = 1  # Raise it when `Totals` changes, and stored ones are worked out again.
_RECORDINGS_AT_ONCE = 500
_DECODER = msgspec.msgpack.Decoder(Totals)


class Summarised(NamedTuple):
    totals: Totals
    boxes: int
    """Rejected ones too."""
    proposals: int


def summaries(project: Project, *, confirmed_only: bool, bout_gap_ms: int) -> dict[int, Summarised]:
    """By recording."""
    kind = {"confirmed_only": confirmed_only, "bout_gap_ms": bout_gap_ms}
    states = _states(project.recordings.all())
    stamps = {pk: repr((_FORMAT, *state)) for pk, state in states.items()}
    stored = Summary.objects.filter(recording__project=project, **kind)
    totals = {
        pk: _DECODER.decode(packed)
        for pk, stamp, packed in stored.values_list("recording", "stamp", "totals")
        if stamps.get(pk) == stamp
    }
    stale = sorted(stamps.keys() - totals.keys())
    for at in range(0, len(stale), _RECORDINGS_AT_ONCE):
        batch = stale[at : at + _RECORDINGS_AT_ONCE]
        totals |= dict.fromkeys(batch, Totals())
        totals.update(_work_out(batch, confirmed_only, bout_gap_ms))
        with transaction.atomic():
            Summary.objects.bulk_create(
                (
                    Summary(recording_id=pk, stamp=stamps[pk], totals=_packed(totals[pk]), **kind)
                    for pk in Recording.objects.filter(pk__in=batch).values_list("pk", flat=True)
                ),
                update_conflicts=True,
                unique_fields=["recording", *kind],
                update_fields=["stamp", "totals"],
            )
    return {pk: Summarised(totals[pk], *state[:2]) for pk, state in states.items()}


def _states(recordings: QuerySet[Recording]) -> dict[int, tuple[Any, ...]]:
    """Boxes, proposals, and numbers of which some change with any edit, merge or analysis."""
    calls = (
        Annotation.objects.filter(recording__in=recordings)
        .order_by()
        .values_list("recording")
        .annotate(
            Count("pk"),
            proposals=Count("pk", filter=Q(status=Annotation.Status.PROPOSED)),
            ids=Sum("pk"),
            versions=Sum("version"),
            labels=Sum("label"),
            provenances=Sum("provenance"),
        )
    )
    sums = {row[0]: row[1:] for row in calls}
    jobs = recordings.values_list("pk", "job__attempt", "job__state")
    return {pk: (*sums.get(pk, (0, 0)), *job) for pk, *job in jobs}


def _work_out(
    recordings: Sequence[int], confirmed_only: bool, bout_gap_ms: int
) -> Iterator[tuple[int, Totals]]:
    proposed = Q(status=Annotation.Status.PROPOSED)
    confirmed = Q(status=Annotation.Status.CONFIRMED)
    rows = (
        Annotation.objects.filter(confirmed if confirmed_only else confirmed | proposed)
        .filter(recording__in=recordings)
        .order_by("recording_id")
        .values_list(
            *("recording", "start_s", "end_s", "label"),
            Case(When(confirmed, then=1), default=0),
            "source",
            Case(When(proposed | Q(source=Annotation.Source.MODEL), then="provenance")),
            *(_measurement(name) for name in (PEAK_HZ, PEAK_DB)),
        )
    )
    for pk, own in groupby(rows.iterator(), key=itemgetter(0)):
        yield pk, add_up((Call._make(row[1:]) for row in own), bout_gap_s=bout_gap_ms / 1000)


def _measurement(name: str) -> Cast:
    """SQLite gives JSON's null as a word, which would be cast to zero."""
    return Cast(NullIf(KT(f"measurements__{name}"), Value("null")), FloatField())


def _packed(totals: Totals) -> bytes:
    return msgspec.msgpack.encode(totals)
