from functools import cached_property
from pathlib import Path
from typing import Any

from django.db.models import F, QuerySet
from django.http import FileResponse
from django.utils.text import slugify
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.api.training import JobSerializer
from annotator.models import ModelVersion
from annotator.services import comparison, model_files, versions
from annotator.services.access import projects_of, versions_of
from annotator.services.vocabulary import Vocabulary


class VersionSerializer(serializers.ModelSerializer[ModelVersion]):
    """For versions of one project, each with its comparison's `report`."""

    user = serializers.CharField()
    labels = serializers.SerializerMethodField()
    comparison = serializers.SerializerMethodField()

    class Meta:
        model = ModelVersion
        fields = (
            *("id", "project", "number", "title", "method", "origin", "active", "labels"),
            *("groups", "user", "created_at", "comparison"),
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.context["project_id"])

    def get_labels(self, version: ModelVersion) -> list[str]:
        return list(versions.label_names(version, self.vocabulary))

    def get_comparison(self, version: Any) -> Any:
        report = version.report
        if report and report["model"]:
            report["model"]["id"] = version.pk  # A new version is compared before it has one.
        return report


class ModelUpload(serializers.Serializer[None]):
    file = serializers.FileField(allow_empty_file=True)


class OutcomeFilters(serializers.Serializer[None]):
    baseline = serializers.BooleanField(default=False)
    false_alarm = serializers.BooleanField(default=False)
    truth = serializers.CharField(required=False)
    predicted = serializers.CharField(required=False)
    not_truth = serializers.CharField(required=False)
    not_predicted = serializers.CharField(required=False)


class VersionView(ApiView):
    def reported(self) -> QuerySet[ModelVersion]:
        return (
            versions_of(self.user).select_related("user").annotate(report=F("comparison__report"))
        )

    def reply(self, pk: int, *, status: int = 200) -> Response:
        version = self.reported().get(pk=pk)
        shown = VersionSerializer(version, context={"project_id": version.project_id})
        return Response(shown.data, status=status)


class VersionList(VersionView):
    def get(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        page = self.paginate_queryset(self.reported().filter(project=project))
        shown = VersionSerializer(page, many=True, context={"project_id": pk})
        return self.get_paginated_response(shown.data)

    def post(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        source = Path(self.valid(ModelUpload)["file"].temporary_file_path())
        version = model_files.upload_model(project=project, user=self.user, source=source)
        return self.reply(version.pk, status=201)


class VersionDetail(VersionView):
    def get(self, request: Request, pk: int) -> Response:
        return self.reply(pk)


class VersionActivation(VersionView):
    def post(self, request: Request, pk: int) -> Response:
        versions.activate(version=versions_of(self.user).get(pk=pk))
        return self.reply(pk)

    def delete(self, request: Request, pk: int) -> Response:
        versions.deactivate(version=versions_of(self.user).get(pk=pk))
        return Response(status=204)


class VersionComparison(ApiView):
    serializer_class = JobSerializer

    def post(self, request: Request, pk: int) -> Response:
        version = versions_of(self.user).get(pk=pk)
        return self.one(comparison.request_comparison(version=version, user=self.user), status=202)


class VersionOutcomes(ApiView):
    def get(self, request: Request, pk: int) -> Response:
        version = versions_of(self.user).get(pk=pk)
        outcomes = comparison.outcomes_of(version, **self.query(OutcomeFilters))
        return self.get_paginated_response(self.paginate_queryset(outcomes))


class VersionFile(ApiView):
    def get(self, request: Request, pk: int) -> FileResponse:
        version = versions_of(self.user).get(pk=pk)
        name = slugify(f"{version.project} model {version.number}", allow_unicode=True)
        file = model_files.open_model_file(version)
        return FileResponse(file, as_attachment=True, filename=f"{name}.zip")
