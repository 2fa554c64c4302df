"""Analysing files and folders into one CSV of calls."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from annotator.formats.calls_csv import call_columns, csv_lines
from classifier.errors import CallboxError
from classifier.learning.model_file import load_model
from classifier.profiles import get_profile
from webapp.batch.analyzer import Analyzer, Outcome
from webapp.batch.find import find_recordings
from webapp.batch.output import replacing
from webapp.batch.parallel import in_parallel
from webapp.batch.report import Report, counted
from webapp.batch.segments import segments_by_recording


def analyze_to_csv(
    paths: Sequence[Path],
    *,
    out: Path,
    profile_name: str,
    model_file: Path | None,
    segments_file: Path | None,
    time_expansion: float | None,
    chosen_settings: Mapping[str, str],
) -> bool:
    """Write the calls of every recording that can be read, and say whether all went well."""
    profile = get_profile(profile_name)
    settings = profile.settings(chosen_settings)
    model = load_model(model_file, profile=profile.name) if model_file else profile.starter_model()
    found = find_recordings(paths)
    files = found.recordings
    inputs = filter(None, [model_file, segments_file, *(file.path for file in files)])
    with Report(len(files)) as report, replacing(out, inputs=inputs) as partial:
        report.skipped(found.skipped)
        for problem in found.problems:
            report.problem(problem)
        if not files:
            raise CallboxError("There is nothing to analyse.")
        analyzer = Analyzer(
            profile=profile,
            model=model,
            settings=settings,
            time_expansion=time_expansion,
            segments=segments_by_recording(segments_file, files, report) if segments_file else None,
        )
        if model:
            report.result(f"Model: {model.manifest.title}")
        with (
            partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as table,
            in_parallel(analyzer.run, files, advance=report.advance) as outcomes,
        ):
            rows = _reported_rows(outcomes, len(files), report)
            table.writelines(csv_lines(call_columns(profile.measurement_names), rows))
    return not report.had_problems


def _reported_rows(
    outcomes: Iterable[Outcome], total: int, report: Report
) -> Iterator[Mapping[str, object]]:
    calls = failures = 0
    for number, outcome in enumerate(outcomes, start=1):
        yield from outcome.rows
        calls += len(outcome.rows)
        failures += outcome.failed
        result = "failed" if outcome.failed else counted(len(outcome.rows), "call")
        report.result(f"[{number}/{total}] {outcome.name}: {result}")
        for note in outcome.notes:
            report.note(f"{outcome.name}: {note}")
        for problem in outcome.problems:
            report.problem(f"{outcome.name}: {problem}")
    summary = f"{counted(calls, 'call')} in {counted(total - failures, 'recording')}"
    report.result(f"{summary}; {failures:,} failed." if failures else f"{summary}.")
