"""The job that finds and labels a recording's calls."""

from annotator.models import Annotation, Recording
from annotator.services import media, storage
from annotator.services.jobs import Attempt
from annotator.services.proposals import replace_proposals
from annotator.services.provenance import provenance_of
from annotator.services.recordings import open_recording
from classifier.calls import Segment


def analyze_recording(attempt: Attempt) -> None:
    recording = Recording.objects.select_related("project").get(job=attempt.job)
    project = recording.project
    profile, model, settings = project.analyzer, project.model, project.analysis_settings
    unmeasured = list(recording.annotations.filter(measurements={}))
    with open_recording(recording) as audio:
        analysis = profile.analyze(audio, model=model, settings=settings, progress=attempt.report)
        segments = [Segment(*annotation.box, annotation.channel) for annotation in unmeasured]
        measured = profile.describe(audio, segments, model=model, settings=settings)
    with attempt.saving():
        recording.audio_notes = [*audio.notes, *analysis.notes]
        recording.save(update_fields=["audio_notes"])
        provenance = provenance_of(project)
        replace_proposals(recording=recording, calls=analysis.calls, provenance=provenance)
        for annotation, call in zip(unmeasured, measured, strict=True):
            unchanged = Annotation.objects.filter(pk=annotation.pk, version=annotation.version)
            unchanged.update(measurements=call.measurements)
    try:
        media.prepare(recording)
    finally:
        if not Recording.objects.filter(pk=recording.pk).exists():
            storage.remove(recording)
