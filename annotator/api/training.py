from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.api.base import ApiView, Strict
from annotator.models import Job
from annotator.services import jobs, training
from annotator.services.access import jobs_of, projects_of


class JobSerializer(serializers.ModelSerializer[Job]):
    user = serializers.CharField()

    class Meta:
        model = Job
        fields = (
            *("id", "project", "kind", "method", "state", "progress", "reason", "curve"),
            *("model", "user", "created_at"),
        )


class TrainingRequest(Strict):
    method = serializers.CharField(required=False, allow_null=True, allow_blank=True)
    epochs = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=1000)
    embeddings = serializers.BooleanField(required=False)


class ProjectTraining(ApiView):
    serializer_class = JobSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(training.overview(projects_of(self.user).get(pk=pk)))

    def post(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        options = self.valid(TrainingRequest)
        job = training.request_training(project=project, user=self.user, **options)
        return self.one(job, status=202)


class JobList(ApiView):
    serializer_class = JobSerializer

    def get(self, request: Request, pk: int) -> Response:
        project = projects_of(self.user).get(pk=pk)
        return self.page(jobs_of(self.user).filter(project=project).order_by("-pk"))


class JobDetail(ApiView):
    serializer_class = JobSerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.one(jobs_of(self.user).get(pk=pk))


class JobCancel(ApiView):
    serializer_class = JobSerializer

    def post(self, request: Request, pk: int) -> Response:
        return self.one(jobs.cancel(jobs_of(self.user).get(pk=pk)))
