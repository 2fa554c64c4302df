from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView, Change
from annotator.api.fields import IdField, NumberField
from annotator.models import Label
from annotator.services import labels
from annotator.services.access import labels_of, projects_of


class LabelSerializer(serializers.ModelSerializer[Label]):
    class Meta:
        model = Label
        fields = ("id", "name", "color", "description", "dominant_hz")


class LabelFields(Change):
    name = serializers.CharField()
    color = serializers.RegexField(
        r"^#[0-9a-fA-F]{6}$", required=False, error_messages={"invalid": "Give it as #rrggbb."}
    )
    description = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    dominant_hz = NumberField(required=False, allow_null=True, min_value=1, max_value=1_000_000)


class Merge(serializers.Serializer[None]):
    into = IdField()


class LabelList(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        page = self.paginate_queryset(projects_of(self.user).get(pk=pk).labels.all()) or []
        return self.get_paginated_response(_with_uses(list(page)))

    def post(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        return _reply(labels.add_label(project=project, **self.valid(LabelFields)), status=201)


class LabelDetail(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        return _reply(labels_of(self.user).get(pk=pk))

    def patch(self, request: Request, pk: int) -> Response:
        label = labels_of(self.user).get(pk=pk)
        return _reply(labels.update_label(label=label, **self.valid(LabelFields, partial=True)))

    def delete(self, request: Request, pk: int) -> Response:
        labels.delete_label(label=labels_of(self.user).get(pk=pk))
        return Response(status=204)


class LabelMerge(ApiView):
    def post(self, request: Request, pk: int) -> Response:
        label = labels_of(self.user).get(pk=pk)
        return _reply(labels.merge_label(label=label, **self.valid(Merge)))


def _with_uses(listed: list[Label]) -> list[dict[str, Any]]:
    uses = labels.uses(listed)
    return [{**LabelSerializer(label).data, "uses": uses[label.pk]} for label in listed]


def _reply(label: Label, *, status: int = 200) -> Response:
    return Response(_with_uses([label])[0], status=status)
