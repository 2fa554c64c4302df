from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from rest_framework.request import Request

from annotator.api.base import ApiView
from annotator.models import Project, Recording
from annotator.services import export
from annotator.services.access import projects_of, recordings_of

BYTE_ORDER_MARK = "\ufeff"  # Without it, Excel reads UTF-8 as the system's code page.
LINES_PER_CHUNK = 500


class ProjectExport(ApiView):
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        project = projects_of(self.user).get(pk=pk)
        return _results(project, project.recordings.all(), project.name)


class CallsTable(ApiView):
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        project = projects_of(self.user).get(pk=pk)
        lines = export.calls_csv(project=project, recordings=project.recordings.all())
        return _download(lines, f"{project.name} calls")


class RecordingsTable(ApiView):
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        project = projects_of(self.user).get(pk=pk)
        return _download(export.recordings_csv(project=project), f"{project.name} recordings")


class RecordingExport(ApiView):
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        recordings = recordings_of(self.user).filter(pk=pk)
        recording = recordings.get()
        return _results(recording.project, recordings, PurePosixPath(recording.name).stem)


def _results(
    project: Project, recordings: QuerySet[Recording], title: str
) -> StreamingHttpResponse:
    table, noun = (export.tags_csv, "tags") if project.tags_clips else (export.calls_csv, "calls")
    return _download(table(project=project, recordings=recordings), f"{title} {noun}")


def _download(lines: Iterator[str], title: str) -> StreamingHttpResponse:
    def chunks() -> Iterator[str]:
        yield BYTE_ORDER_MARK
        while chunk := "".join(islice(lines, LINES_PER_CHUNK)):
            yield chunk

    disposition = content_disposition_header(True, f"{slugify(title, allow_unicode=True)}.csv")
    return StreamingHttpResponse(
        chunks(),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


urlpatterns = [
    path("projects/<int:pk>/export.csv", ProjectExport.as_view(), name="project-export"),
    path("projects/<int:pk>/calls.csv", CallsTable.as_view()),
    path("projects/<int:pk>/recordings.csv", RecordingsTable.as_view()),
    path("recordings/<int:pk>/export.csv", RecordingExport.as_view(), name="recording-export"),
]
