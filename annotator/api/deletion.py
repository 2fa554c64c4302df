"""Deleting many recordings, and asking first what would go."""

from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.api.fields import IdsField
from annotator.api.recordings import RecordingCount, Selection
from annotator.services import deletion, recordings
from annotator.services.access import projects_of


class DoomedRecordings(serializers.Serializer[None]):
    recordings = IdsField()


class Loss(serializers.Serializer[None]):
    recordings = serializers.IntegerField()
    audio_bytes = serializers.IntegerField()
    boxes = serializers.IntegerField(help_text="That people have drawn, confirmed or rejected.")
    clips = serializers.IntegerField(help_text="That people have reviewed.")
    opinions = serializers.IntegerField(help_text="Given in independent labelling.")
    models = serializers.IntegerField(help_text="Trained or uploaded. They go only with a project.")


class DeletionPreview(ApiView):
    owner_methods = frozenset({"POST"})

    @extend_schema(request=Selection, responses=Loss)
    def post(self, request: Request, pk: int) -> Response:
        """What would go with these recordings, or else with the project. This deletes nothing."""
        project = projects_of(self.user).get(pk=pk)
        ids = self.valid(Selection).get("recordings")
        chosen = recordings.selection(project, ids)
        return Response(asdict(deletion.loss(chosen, project=project if ids is None else None)))


class RecordingDeletion(ApiView):
    owner_methods = frozenset({"POST"})

    @extend_schema(request=DoomedRecordings, responses=RecordingCount)
    def post(self, request: Request, pk: int) -> Response:
        """Delete these recordings, with their audio and people's verdicts."""
        project = projects_of(self.user).get(pk=pk)
        chosen = recordings.selection(project, self.valid(DoomedRecordings)["recordings"])
        return Response({"count": deletion.delete_recordings(recordings=chosen)})


urlpatterns = [
    path("projects/<int:pk>/deletion-preview/", DeletionPreview.as_view()),
    path("projects/<int:pk>/recordings/delete/", RecordingDeletion.as_view()),
]
