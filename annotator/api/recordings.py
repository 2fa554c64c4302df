from pathlib import Path

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.errors import InputError
from annotator.models import Recording
from annotator.services import recordings
from annotator.services.access import projects_of, recordings_of


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    class Meta:
        model = Recording
        fields = (
            *("id", "project", "name", "status", "reason", "notes", "progress", "duration_s"),
            *("sample_rate_hz", "channels", "time_expansion", "call_count", "metadata"),
            "simulated",
        )


class AnalysisRequest(serializers.Serializer[None]):
    time_expansion = serializers.FloatField(required=False, allow_null=True)


class Upload(AnalysisRequest):
    file = serializers.FileField(allow_empty_file=True)
    name = serializers.CharField(required=False, allow_blank=True, max_length=900)


class RecordingList(ApiView):
    serializer_class = RecordingSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.page(projects_of(self.user).get(pk=pk).recordings.select_related("job"))

    def post(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        upload = self.valid(Upload)
        if len(request.FILES.getlist("file")) > 1:
            raise InputError("file", "Send one file in each request.")
        recording, created = recordings.add_recording(
            project=project,
            user=self.user,
            source=Path(upload["file"].temporary_file_path()),
            name=upload.get("name") or upload["file"].name,
            time_expansion=upload.get("time_expansion"),
        )
        return self.one(recording, status=201 if created else 200)


class RecordingDetail(ApiView):
    serializer_class = RecordingSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.one(recordings_of(self.user).get(pk=pk))

    def delete(self, request: Request, pk: int) -> Response:
        recordings.delete_recording(recording=recordings_of(self.user).get(pk=pk))
        return Response(status=204)


class RecordingAnalysis(ApiView):
    serializer_class = RecordingSerializer

    def post(self, request: Request, pk: int) -> Response:
        recording = recordings_of(self.user).get(pk=pk)
        options = self.valid(AnalysisRequest)
        queued = recordings.reanalyze(recording=recording, user=self.user, **options)
        return self.one(queued, status=202)
