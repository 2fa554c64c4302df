from dataclasses import fields

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView, Change
from annotator.models import Annotation
from annotator.services import annotations, rows
from annotator.services.access import annotations_of, recordings_of
from annotator.services.vocabulary import Vocabulary
from classifier.calls import Contour


class NewAnnotation(serializers.Serializer[None]):
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()
    low_hz = serializers.FloatField(required=False, allow_null=True)
    high_hz = serializers.FloatField(required=False, allow_null=True)
    channel = serializers.IntegerField(required=False, allow_null=True)
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_null=True, allow_blank=True, max_length=200
    )


class AnnotationChange(Change):
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()
    low_hz = serializers.FloatField()
    high_hz = serializers.FloatField()
    channel = serializers.IntegerField()
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    status = serializers.ChoiceField(Annotation.Status.values)
    version = serializers.IntegerField()


class AnnotationList(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        recording = recordings_of(self.user).get(pk=pk)
        calls = self.in_window(annotations.calls_of(recording))
        page = self.paginate_queryset(rows.select(calls)) or []
        return self.get_paginated_response(list(rows.named(page, Vocabulary(recording.project_id))))

    def post(self, request: Request, pk: int) -> Response:
        recording = recordings_of(self.user).get(pk=pk)
        box = self.valid(NewAnnotation)
        drawn = annotations.create_annotation(recording=recording, user=self.user, **box)
        return _reply(drawn, status=201)


class AnnotationDetail(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        return _reply(annotations_of(self.user).get(pk=pk))

    def patch(self, request: Request, pk: int) -> Response:
        annotation = annotations_of(self.user).get(pk=pk)
        changes = self.valid(AnnotationChange, partial=True)
        edited = annotations.update_annotation(annotation=annotation, user=self.user, **changes)
        return _reply(edited)

    def delete(self, request: Request, pk: int) -> Response:
        annotation = annotations_of(self.user).get(pk=pk)
        annotations.reject_annotation(annotation=annotation, user=self.user)
        return Response(status=204)


class AnnotationContour(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        contour = annotations.contour_of(annotations_of(self.user).get(pk=pk))
        names = (field.name for field in fields(Contour))
        return Response(
            {name: getattr(contour, name).tolist() if contour else [] for name in names}
        )


def _reply(annotation: Annotation, *, status: int = 200) -> Response:
    selected = rows.select(Annotation.objects.all()).get(pk=annotation.pk)
    [row] = rows.named([selected], Vocabulary(annotation.recording.project_id))
    return Response(row, status=status)
