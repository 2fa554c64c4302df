"""Storing a model's calls without undoing anything that a person has done."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from annotator.models import Annotation, Provenance, Recording
from annotator.models.annotations import Box
from annotator.services import recordings
from classifier.calls import Call

SAME_CALL_OVERLAP = 0.5
"""Boxes at the same pitch are one call if they share this much of the shorter one's time."""


def replace_proposals(
    *, recording: Recording, calls: Sequence[Call], provenance: Provenance
) -> None:
    """Swap the untouched proposals for `calls`. Call it within a transaction.

    Verdicts are read here, under the lock, so those given while the model ran count too. A call
    that is found again keeps its id, so that a page which is open can still edit it.
    """
    recordings.lock(recording)
    untouched = Annotation.objects.filter(recording=recording, status=Annotation.Status.PROPOSED)
    earlier = {
        ((old.start_s, old.end_s, old.low_hz, old.high_hz), old.channel): old
        for old in untouched.values_list(
            "pk",
            "start_s",
            "end_s",
            "low_hz",
            "high_hz",
            "channel",
            "label_id",
            "version",
            named=True,
        )
    }
    label_ids = dict(recording.project.labels.values_list("name", "pk"))
    proposals = []
    for call in sorted(calls, key=lambda call: call.start_s):
        proposal = _proposal(call, recording, label_ids[call.label], provenance)
        if old := earlier.pop((proposal.box, proposal.channel), None):
            proposal.pk = old.pk
            proposal.version = old.version + (old.label_id != proposal.label_id)
        proposals.append(proposal)
    settled = set(_settled(proposals, recording))
    untouched.only("pk").delete()
    Annotation.objects.bulk_create(new for at, new in enumerate(proposals) if at not in settled)
    recordings.recount(recording)


def _proposal(
    call: Call, recording: Recording, label_id: int, provenance: Provenance
) -> Annotation:
    return Annotation(
        recording_id=recording.pk,
        start_s=call.start_s,
        end_s=call.end_s,
        low_hz=call.low_hz,
        high_hz=call.high_hz,
        channel=call.channel,
        label_id=label_id,
        status=Annotation.Status.PROPOSED,
        source=Annotation.Source.MODEL,
        measurements=call.measurements,
        provenance_id=provenance.pk,
        proposed_label_id=label_id,
        proposed_confidence=call.confidence,
        scores=call.scores,
    )


def _settled(proposals: Sequence[Annotation], recording: Recording) -> Iterator[int]:
    """Positions of the proposals, in order of time, that a person has already ruled on.

    Channels don't count: microphones hear the same call, and a re-run may pick another of them.
    """
    starts = [proposal.start_s for proposal in proposals]
    longest_s = max((proposal.end_s - proposal.start_s for proposal in proposals), default=0)
    verdicts = recording.annotations.exclude(status=Annotation.Status.PROPOSED)
    for verdict in verdicts.defer("scores", "measurements"):
        first_box = Box(*verdict.proposed_box or verdict.box)
        for box in {verdict.box, first_box}:
            by_hand = verdict.source != Annotation.Source.MODEL or box != first_box
            withdrawn = by_hand and verdict.status == Annotation.Status.REJECTED
            first = bisect_left(starts, box.start_s - longest_s)
            for at in range(first, bisect_left(starts, box.end_s)):
                # A proposal that stood beside another, or under a deleted box, is a separate call.
                separate = proposals[at].pk is not None and (withdrawn or not by_hand)
                if not separate and _same_call(box, proposals[at].box, same_size=withdrawn):
                    yield at


def _same_call(one: Box, other: Box, *, same_size: bool) -> bool:
    """`same_size` stops a wide box, drawn by mistake and deleted, from hiding the calls in it."""
    shared_s = min(one.end_s, other.end_s) - max(one.start_s, other.start_s)
    length_s = (max if same_size else min)(box.end_s - box.start_s for box in (one, other))
    same_pitch = one.low_hz < other.high_hz and other.low_hz < one.high_hz
    return same_pitch and shared_s >= SAME_CALL_OVERLAP * length_s
