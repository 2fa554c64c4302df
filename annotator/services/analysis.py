"""The job that finds a recording's calls and tags its clips."""

from annotator.models import Recording
from annotator.services import media, recordings, storage
from annotator.services.analyst import Analyst
from annotator.services.annotations import measure_missing
from annotator.services.embeddings import replace_embeddings
from annotator.services.jobs import Attempt
from annotator.services.proposals import replace_proposals
from annotator.services.tags import replace_predictions


def analyze_recording(attempt: Attempt) -> None:
    recording = Recording.objects.select_related("project").get(job=attempt.job)
    analyst = Analyst(recording.project, recording.project.model)
    with recordings.open_recording(recording) as audio:
        analysis = analyst.analyze(audio, progress=attempt.report)
    measure_missing(recording)
    provenance = analyst.provenance()
    with attempt.saving():
        locked = recordings.lock(recording)
        locked.audio_notes = [*audio.notes, *analysis.notes]
        locked.save(update_fields=["audio_notes"])
        if not locked.reviewed:
            replace_proposals(recording=locked, calls=analysis.calls, provenance=provenance)
        if analysis.clips:
            replace_predictions(recording=locked, clips=analysis.clips, provenance=provenance)
        replace_embeddings(recording=locked, analysis=analysis, provenance=provenance)
        recordings.recount(locked)
    try:
        media.prepare(recording)
    finally:
        if not Recording.objects.filter(pk=recording.pk).exists():
            storage.remove(recording)  # It was deleted meanwhile, and `prepare` may have written.
