from typing import Any

import msgspec
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView
from annotator.api.labels import LabelSerializer
from annotator.models import Membership, ModelVersion, Project
from annotator.services import projects
from annotator.services.access import projects_of, projects_with_role


class ActiveModel(serializers.ModelSerializer[ModelVersion]):
    class Meta:
        model = ModelVersion
        fields = ("id", "number", "title")


class ProjectSerializer(serializers.ModelSerializer[Project]):
    labels = LabelSerializer(many=True)
    settings = serializers.SerializerMethodField()
    model = ActiveModel()
    clip_s = serializers.FloatField(source="analyzer.clip_s")
    role = serializers.ChoiceField(Membership.Role.values, help_text="The caller's.")

    class Meta:
        model = Project
        fields = (
            *("id", "name", "profile", "role", "clip_s", "simulated", "labels", "settings"),
            "model",
        )

    def get_settings(self, project: Project) -> Any:
        return msgspec.to_builtins(project.analysis_settings)


class ProjectChange(serializers.Serializer[None]):
    name = serializers.CharField(max_length=200)
    settings = serializers.DictField(required=False)


class NewProject(ProjectChange):
    profile = serializers.CharField()


class ProjectList(ApiView):
    serializer_class = ProjectSerializer

    def get(self, request: Request) -> Response:
        return self.page(projects_with_role(self.user).prefetch_related("labels", "model"))

    def post(self, request: Request) -> Response:
        project = projects.create_project(user=self.user, **self.valid(NewProject))
        return self.one(projects_with_role(self.user).get(pk=project.pk), status=201)


class ProjectDetail(ApiView):
    owner_methods = frozenset({"DELETE"})
    serializer_class = ProjectSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.one(projects_with_role(self.user).get(pk=pk))

    def patch(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        projects.update_project(project=project, **self.valid(ProjectChange, partial=True))
        return self.get(request, pk)

    def delete(self, request: Request, pk: int) -> Response:
        projects.delete_project(project=projects_of(self.user).get(pk=pk))
        return Response(status=204)
