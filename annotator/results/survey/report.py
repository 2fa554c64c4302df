"""A survey's whole report."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from annotator.models import Project, Provenance
from annotator.results.report import Report
from annotator.results.survey import figures, methods
from annotator.results.survey.history import detection_history
from annotator.results.survey.options import SurveyOptions
from annotator.results.survey.survey import Survey
from annotator.results.survey.thresholds import threshold_results
from annotator.results.wording import count

MAX_SITE_NIGHTS = 200_000


def survey_report(project: Project, options: SurveyOptions) -> Report:
    survey = Survey(project, options)
    names = [label.name for label in survey.labels]
    used = Provenance.objects.filter(pk__in=survey.counts.provenances).exclude(model_title="")
    provenances = list(used.order_by("pk"))
    report = Report(
        options=asdict(replace(options, species=names[survey.chosen] if names else None)),
        choices={"species": names, "columns": survey.coverage.metadata.names},
        recordings=len(survey.coverage),
        left_out=survey.coverage.left_out,
        notes=list(_notes(survey, len(provenances))),
        sites=survey.places.sites,
    )
    if not names or not 0 < _site_nights(survey) <= MAX_SITE_NIGHTS:
        return report
    results = [
        figures.by_night(survey),
        figures.effort(survey),
        figures.richness(survey),
        figures.by_site(survey),
        figures.by_hour(survey),
        *threshold_results(survey),
        detection_history(survey),
    ]
    return replace(report, results=results, methods=methods.paragraph(survey, provenances))


def _site_nights(survey: Survey) -> int:
    return len(survey.sites) * len(survey.nights)


def _notes(survey: Survey, analyses: int) -> Iterator[str]:
    if _site_nights(survey) > MAX_SITE_NIGHTS:
        yield f"Results hold up to {MAX_SITE_NIGHTS:,} sites times nights. Split the project."
    yield from survey.coverage.metadata.merged.values()
    yield from survey.places.notes
    counts = survey.counts
    if unjudged := int((counts.clips - counts.judged.max(axis=1, initial=0)).sum()):
        judges = "No person has" if survey.options.confirmed_only else "No model and no person has"
        yield f"{judges} judged {count(unjudged, 'clip')}: they show neither presence nor absence."
    if analyses > 1:
        yield (
            f"These tags come from {analyses} different models or settings, whose scores differ. "
            "Analyse all recordings again under Models."
        )
    if survey.options.apply_thresholds and not (survey.thresholds or survey.options.confirmed_only):
        yield "No species has a threshold yet, so the model's own decisions stand."
