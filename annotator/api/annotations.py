from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.models import Annotation
from annotator.services import annotations, rows
from annotator.services.access import annotations_of, recordings_of


class NewAnnotation(serializers.Serializer[None]):
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()
    low_hz = serializers.FloatField(required=False, allow_null=True)
    high_hz = serializers.FloatField(required=False, allow_null=True)
    channel = serializers.IntegerField(required=False, allow_null=True)
    label = serializers.CharField(  # type: ignore[assignment]
        required=False, allow_null=True, allow_blank=True, max_length=200
    )


class AnnotationChange(serializers.Serializer[None]):
    start_s = serializers.FloatField()
    end_s = serializers.FloatField()
    low_hz = serializers.FloatField()
    high_hz = serializers.FloatField()
    channel = serializers.IntegerField()
    label = serializers.CharField(max_length=200)  # type: ignore[assignment]
    status = serializers.ChoiceField(Annotation.Status.values)
    version = serializers.IntegerField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """Otherwise a misspelt field would confirm the box as it stands."""
        if attrs.keys() <= {"version"}:
            editable = ", ".join(name for name in self.get_fields() if name != "version")
            raise ParseError(f"There is nothing to change. Give one or more of: {editable}.")
        return attrs

    def validate_status(self, status: str) -> str:
        """A script may send back a whole proposal with one field changed. That too confirms it."""
        return Annotation.Status.CONFIRMED if status == Annotation.Status.PROPOSED else status


class AnnotationList(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        calls = annotations.calls_of(recordings_of(self.user).get(pk=pk))
        page = self.paginate_queryset(rows.select(calls)) or []
        return self.get_paginated_response(list(rows.named(page)))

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


def _reply(annotation: Annotation, *, status: int = 200) -> Response:
    [row] = rows.named([rows.select(Annotation.objects.all()).get(pk=annotation.pk)])
    return Response(row, status=status)
