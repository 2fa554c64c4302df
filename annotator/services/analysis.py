"""The job that finds and labels a recording's calls."""

from annotator.models import Recording
from annotator.services import media, storage
from annotator.services.annotations import measure_missing
from annotator.services.jobs import Attempt
from annotator.services.proposals import replace_proposals
from annotator.services.provenance import provenance_of
from annotator.services.recordings import open_recording


def analyze_recording(attempt: Attempt) -> None:
    recording = Recording.objects.select_related("project").get(job=attempt.job)
    project = recording.project
    with open_recording(recording) as audio:
        analysis = project.analyzer.analyze(
            audio, model=project.model, settings=project.analysis_settings, progress=attempt.report
        )
    measure_missing(recording)
    with attempt.saving():
        recording.audio_notes = [*audio.notes, *analysis.notes]
        recording.save(update_fields=["audio_notes"])
        provenance = provenance_of(project)
        replace_proposals(recording=recording, calls=analysis.calls, provenance=provenance)
    try:
        media.prepare(recording)
    finally:
        if not Recording.objects.filter(pk=recording.pk).exists():
            storage.remove(recording)  # It was deleted meanwhile, and `prepare` may have written.
