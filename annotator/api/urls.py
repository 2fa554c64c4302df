from django.urls import include, path, re_path

from annotator.api import annotations, exports, projects, recordings
from annotator.api.base import UnknownAddress

urlpatterns = [
    path("projects/", projects.ProjectList.as_view()),
    path("projects/<int:pk>/", projects.ProjectDetail.as_view()),
    path("projects/<int:pk>/recordings/", recordings.RecordingList.as_view()),
    path("projects/<int:pk>/export.csv", exports.ProjectExport.as_view(), name="project-export"),
    path("projects/<int:pk>/recordings.csv", exports.RecordingsTable.as_view()),
    path("recordings/<int:pk>/", recordings.RecordingDetail.as_view()),
    path("recordings/<int:pk>/analyze/", recordings.RecordingAnalysis.as_view()),
    path("recordings/<int:pk>/annotations/", annotations.AnnotationList.as_view()),
    path(
        "recordings/<int:pk>/export.csv", exports.RecordingExport.as_view(), name="recording-export"
    ),
    path("annotations/<int:pk>/", annotations.AnnotationDetail.as_view()),
    path("", include("annotator.api.media")),
    re_path("", UnknownAddress.as_view()),
]
