"""Storing one table's boxes beside those that a recording has. Hold the recording's lock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from annotator.formats.reading import Status
from annotator.models import Annotation, Edit, Provenance, Recording, User
from annotator.models.annotations import Box
from annotator.services import bulk, history
from annotator.services.imports.placing import PlannedBox
from annotator.services.imports.stored import Stored, StoredBoxes
from annotator.services.proposals import confidence_of, same_call
from annotator.services.vocabulary import Vocabulary
from classifier.calls import Call
from classifier.errors import TableError

Row = dict[str, Any]

_DELETED_AT_ONCE = 5000


@dataclass(frozen=True, slots=True)
class MeasuredBox:
    planned: PlannedBox
    box: Box
    call: Call | None
    """None for a person's whole box whose audio can't be measured."""


def outcome_if_known(planned: PlannedBox, stored: StoredBoxes, *, overlaps: bool) -> str:
    """Where the recording has this very box, "unchanged" or "kept", and else nothing.

    Where calls overlap, as in a chorus, another species may have a box at the same time.
    """
    same = [each for each in stored.during(planned.segment) if each.was_at(planned.segment)]
    if any(_agree(planned, each) for each in same):
        return "unchanged"
    ruled = (each for each in same if not each.replaceable)
    return "kept" if any(each.edited or not overlaps for each in ruled) else ""


def _agree(planned: PlannedBox, stored: Stored) -> bool:
    if planned.status == Status.CONFIRMED:
        return (stored.status, stored.label) == (planned.status, planned.label)
    return planned.status in (Status.PROPOSED, stored.status)


class BoxWriter:
    def __init__(
        self, vocabulary: Vocabulary, provenance: Provenance, user: User, *, overlaps: bool
    ) -> None:
        self._vocabulary = vocabulary
        self._provenance = provenance
        self._user = user
        self._overlaps = overlaps

    def store(self, recording: Recording, boxes: Sequence[MeasuredBox]) -> Counter[str]:
        """Count what became of them. A table's rows never stand in each other's way."""
        stored = StoredBoxes(recording)
        counts: Counter[str] = Counter()
        new: list[Row] = []
        replacing: dict[int, Row] = {}
        gone: set[int] = set()
        for each in boxes:
            planned = each.planned
            same = [one for one in stored.during(planned.segment) if self._same_call(each, one)]
            outcome = outcome_if_known(planned, stored, overlaps=self._overlaps)
            outcome = outcome or _outcome_if_settled(planned, same)
            if not outcome:
                free = [one for one in same if one.pk not in replacing]
                gone.update(one.pk for one in free)
                if free:
                    best = max(free, key=lambda one: _shared_s(one.boxes[0], each.box))
                    replacing[best.pk] = self._row(recording, each)
                else:
                    new.append(self._row(recording, each))
                outcome = "replaced" if free else "added"
            counts[outcome] += 1
        spare = list(gone - replacing.keys())  # The other pieces of a call that the model split.
        for at in range(0, len(spare), _DELETED_AT_ONCE):
            Annotation.objects.filter(pk__in=spare[at : at + _DELETED_AT_ONCE]).only("pk").delete()
        self._replace(replacing)
        self._add(recording, new)
        return counts

    def _same_call(self, measured: MeasuredBox, stored: Stored) -> bool:
        """A wide stretch of noise says nothing of the calls in it, nor a species of another."""
        planned = measured.planned
        both_confirmed = planned.status == stored.status == Status.CONFIRMED
        if self._overlaps and both_confirmed and planned.label != stored.label:
            return False
        same_size = self._overlaps or Status.REJECTED in (planned.status, stored.status)
        return any(same_call(measured.box, box, same_size=same_size) for box in stored.boxes)

    def _row(self, recording: Recording, measured: MeasuredBox) -> Row:
        planned, call, vocabulary = measured.planned, measured.call, self._vocabulary
        guess = vocabulary.by_id(call.label) if call else None
        label = vocabulary.by_name(planned.label)
        proposed = planned.status == Status.PROPOSED
        if not label or (proposed and call and call.confidence is not None):
            label = guess
        if label is None:
            raise TableError(f"{planned.place}: no label suggests itself. Give it one.")
        return {
            "recording_id": recording.pk,
            **measured.box._asdict(),
            "channel": int(call.channel) if call else planned.segment.channel or 1,
            "label_id": label.pk,
            "status": planned.status.value,
            "source": Annotation.Source.IMPORT.value,
            "measurements": bulk.as_json(call.measurements if call else {}),
            "version": 1,
            "provenance_id": self._provenance.pk if call else None,
            "proposed_label_id": label.pk if proposed else None,
            "proposed_confidence": call and confidence_of(call, label, vocabulary)
            if proposed
            else None,
            "scores": bulk.as_json(call.scores if call else {}),
        }

    def _add(self, recording: Recording, rows: list[Row]) -> None:
        last = recording.annotations.aggregate(last=Max("pk", default=0))["last"]
        bulk.insert(Annotation, rows)
        pks = recording.annotations.filter(pk__gt=last).order_by("pk").values_list("pk", flat=True)
        self._record([(pk, None, row) for pk, row in zip(pks, rows, strict=True)])

    def _replace(self, rows: dict[int, Row]) -> None:
        """A proposal keeps its id, and a verdict keeps what the model had said beside it."""
        olds = Annotation.objects.select_related("label").in_bulk(rows)
        updates = []
        for pk, row in rows.items():
            old = olds[pk]
            first = dict.fromkeys(("proposed_box", "proposed_channel", "proposed_measurements"))
            if row["status"] != Status.PROPOSED:
                first = {
                    "proposed_box": bulk.as_json(list(old.first_box)),
                    "proposed_channel": old.first_channel,
                    "proposed_measurements": bulk.as_json(old.measurements),
                    "provenance_id": old.provenance_id,
                    "proposed_label_id": old.proposed_label_id,
                    "proposed_confidence": old.proposed_confidence,
                    "scores": bulk.as_json(old.scores),
                }
            updates.append(row | {"id": pk, "version": old.version + 1} | first)
        bulk.insert(Annotation, updates, unique=["id"])
        self._record([(pk, history.snapshot(olds[pk]), row) for pk, row in rows.items()])

    def _record(self, changes: list[tuple[int, history.Snapshot | None, Row]]) -> None:
        """Enter the verdicts in the history, as the work of whoever imported them."""
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        bulk.insert(
            Edit,
            [
                {
                    "annotation_id": pk,
                    "user_id": self._user.pk,
                    "before": before and bulk.as_json(before),
                    "after": bulk.as_json(self._snapshot(row)),
                    "made_at": now,
                }
                for pk, before, row in changes
                if row["status"] != Status.PROPOSED
            ],
        )

    def _snapshot(self, row: Row) -> history.Snapshot:
        edges = {name: row[name] for name in (*Box._fields, "channel")}
        return edges | {
            "label": str(self._vocabulary.by_id(row["label_id"])),
            "status": row["status"],
        }


def _outcome_if_settled(planned: PlannedBox, same: Sequence[Stored]) -> str:
    """A verdict stays, and one imported proposal doesn't drive out another."""
    settled = [
        each
        for each in same
        if not each.replaceable
        or (planned.status == Status.PROPOSED and each.source == Annotation.Source.IMPORT)
    ]
    if not settled:
        return ""
    return "unchanged" if any(_agree(planned, each) for each in settled) else "kept"


def _shared_s(one: Box, other: Box) -> float:
    return min(one.end_s, other.end_s) - max(one.start_s, other.start_s)
