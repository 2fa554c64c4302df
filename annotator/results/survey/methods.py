"""A survey's methods paragraph, which says only what was really done."""

from collections.abc import Iterator, Sequence

from annotator.models import Provenance
from annotator.results.metadata import some
from annotator.results.survey.survey import Survey
from annotator.results.wording import count, opening, sources


def paragraph(survey: Survey, provenances: Sequence[Provenance]) -> str:
    counts, coverage = survey.counts, survey.coverage
    sentences = [
        opening(survey.project, len(coverage), counts.seconds.sum(), len(coverage.left_out)),
        f"They came from {count(len(survey.sites), 'site')} and were cut into "
        f"{count(int(counts.clips.sum()), 'clip')} of up to {survey.project.analyzer.clip_s:g} s, "
        f"of which people reviewed {int(counts.reviewed.sum()):,}.",
        *_judging(survey, provenances),
        *_timing(survey),
    ]
    return " ".join(sentences)


def _timing(survey: Survey) -> Iterator[str]:
    if not survey.nights:
        return
    unzoned = survey.places.unzoned
    clocks = f"; at {some(unzoned)}, that was read from the recorders' clocks" if unzoned else ""
    yield f"A night ran from noon to noon in local time{clocks}."
    yield "Nights with no judged clip were treated as missing, and not as absence."
    if survey.places.untimed:
        untimed = count(survey.places.untimed, "recording")
        yield f"Results by night or hour left out {untimed} whose local time was unknown."


def _judging(survey: Survey, provenances: Sequence[Provenance]) -> Iterator[str]:
    if not provenances:
        yield "Only people's reviews and boxes were used."
        return
    yield f"Species were tagged by {sources(provenances)}, but a person's verdict came first."
    if survey.thresholds:
        cuts = ", ".join(
            f"{label.name} {survey.thresholds[label.pk]:.3g}"
            for label in survey.labels
            if label.pk in survey.thresholds
        )
        others = len(survey.thresholds) < len(survey.labels)
        yield (
            f"Score thresholds ({cuts}) were picked for a precision of "
            f"{survey.options.precision:g} on {count(survey.scores.used_clips, 'reviewed clip')}"
            + ("; other species kept the tagger's own decisions." if others else ".")
        )
