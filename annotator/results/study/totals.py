"""One recording's calls as sums, which can be added across an animal's recordings."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

_ROUNDING_S = 1e-9


class Call(NamedTuple):
    start_s: float
    end_s: float
    label: int
    confirmed: bool
    source: str
    provenance: int | None
    """Of the model that found or labelled it, unless a person did both."""
    peak_hz: float | None
    peak_db: float | None


class Totals(Struct, frozen=True):
    labels: dict[int, int] = {}
    transitions: list[tuple[int, int, int]] = []
    """From which label to which, and how often."""
    sources: dict[str, int] = {}
    provenances: set[int] = set()
    confirmed: int = 0
    bouts: int = 0
    duration_s: float = 0
    measured: int = 0
    """The calls that have a peak, which a box around nothing lacks."""
    peak_hz: float = 0
    peak_db: float = 0


def add_up(calls: Iterable[Call], *, bout_gap_s: float) -> Totals:
    """A silence longer than `bout_gap_s` ends a bout, and no transition crosses it."""
    ordered = sorted(calls, key=lambda call: call[:3])
    transitions: Counter[tuple[int, int]] = Counter()
    quiet_from_s, before = float("-inf"), 0
    for call in ordered:
        if call.start_s - quiet_from_s <= bout_gap_s + _ROUNDING_S:
            transitions[before, call.label] += 1
        quiet_from_s, before = max(quiet_from_s, call.end_s), call.label
    peaks = [
        (call.peak_hz, call.peak_db)
        for call in ordered
        if call.peak_hz is not None and call.peak_db is not None
    ]
    return Totals(
        labels=dict(Counter(call.label for call in ordered)),
        transitions=[(*pair, times) for pair, times in transitions.items()],
        sources=dict(Counter(call.source for call in ordered)),
        provenances={call.provenance for call in ordered if call.provenance},
        confirmed=sum(call.confirmed for call in ordered),
        bouts=len(ordered) - transitions.total(),
        duration_s=sum(call.end_s - call.start_s for call in ordered),
        measured=len(peaks),
        peak_hz=sum(hz for hz, _ in peaks),
        peak_db=sum(db for _, db in peaks),
    )
