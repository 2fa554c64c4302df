from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.models import Annotation, Label
from annotator.services import annotations
from annotator.services.access import annotations_of, recordings_of


class AnnotationSerializer(serializers.ModelSerializer[Annotation]):
    label = serializers.StringRelatedField[Label]()  # type: ignore[assignment]
    proposed_label = serializers.StringRelatedField[Label]()

    class Meta:
        model = Annotation
        fields = (
            *("id", "recording", "start_s", "end_s", "low_hz", "high_hz", "channel", "label"),
            *("confidence", "status", "source", "proposed_label", "scores", "measurements"),
            "version",
        )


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

    def validate_status(self, status: str) -> str:
        """A script may send back a whole proposal with one field changed. That too confirms it."""
        return Annotation.Status.CONFIRMED if status == Annotation.Status.PROPOSED else status


class AnnotationList(ApiView):
    serializer_class = AnnotationSerializer

    def get(self, request: Request, pk: int) -> Response:
        calls = annotations.calls_of(recordings_of(self.user).get(pk=pk))
        return self.page(calls.select_related("label", "proposed_label"))

    def post(self, request: Request, pk: int) -> Response:
        recording = recordings_of(self.user).get(pk=pk)
        box = self.valid(NewAnnotation)
        drawn = annotations.create_annotation(recording=recording, user=self.user, **box)
        return self.one(drawn, status=201)


class AnnotationDetail(ApiView):
    serializer_class = AnnotationSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.one(annotations_of(self.user).get(pk=pk))

    def patch(self, request: Request, pk: int) -> Response:
        annotation = annotations_of(self.user).get(pk=pk)
        changes = self.valid(AnnotationChange, partial=True)
        return self.one(
            annotations.update_annotation(annotation=annotation, user=self.user, **changes)
        )

    def delete(self, request: Request, pk: int) -> Response:
        annotation = annotations_of(self.user).get(pk=pk)
        annotations.reject_annotation(annotation=annotation, user=self.user)
        return Response(status=204)
