from django.urls import include, path, re_path

from annotator.api import (
    annotations,
    clips,
    exports,
    history,
    labels,
    projects,
    recordings,
    training,
    versions,
)
from annotator.api.base import UnknownAddress

urlpatterns = [
    path("projects/", projects.ProjectList.as_view()),
    path("projects/<int:pk>/", projects.ProjectDetail.as_view()),
    path("projects/<int:pk>/labels/", labels.LabelList.as_view()),
    path("projects/<int:pk>/recordings/", recordings.RecordingList.as_view()),
    path("projects/<int:pk>/analyze/", recordings.ProjectAnalysis.as_view()),
    path("projects/<int:pk>/training/", training.ProjectTraining.as_view()),
    path("projects/<int:pk>/jobs/", training.JobList.as_view()),
    path("projects/<int:pk>/models/", versions.VersionList.as_view()),
    path("projects/<int:pk>/export.csv", exports.ProjectExport.as_view(), name="project-export"),
    path("projects/<int:pk>/calls.csv", exports.CallsTable.as_view()),
    path("projects/<int:pk>/recordings.csv", exports.RecordingsTable.as_view()),
    path("labels/<int:pk>/", labels.LabelDetail.as_view()),
    path("labels/<int:pk>/merge/", labels.LabelMerge.as_view()),
    path("recordings/<int:pk>/", recordings.RecordingDetail.as_view()),
    path("recordings/<int:pk>/analyze/", recordings.RecordingAnalysis.as_view()),
    path("recordings/<int:pk>/annotations/", annotations.AnnotationList.as_view()),
    path("recordings/<int:pk>/clips/", clips.ClipList.as_view()),
    path(
        "recordings/<int:pk>/export.csv", exports.RecordingExport.as_view(), name="recording-export"
    ),
    path("annotations/<int:pk>/", annotations.AnnotationDetail.as_view()),
    path("annotations/<int:pk>/contour/", annotations.AnnotationContour.as_view()),
    path("annotations/<int:pk>/history/", history.AnnotationHistory.as_view()),
    path("clips/<int:pk>/", clips.ClipDetail.as_view()),
    path("clips/<int:pk>/history/", history.ClipHistory.as_view()),
    path("jobs/<int:pk>/", training.JobDetail.as_view()),
    path("jobs/<int:pk>/cancel/", training.JobCancel.as_view()),
    path("models/<int:pk>/", versions.VersionDetail.as_view()),
    path("models/<int:pk>/activate/", versions.VersionActivation.as_view()),
    path("models/<int:pk>/compare/", versions.VersionComparison.as_view()),
    path("models/<int:pk>/outcomes/", versions.VersionOutcomes.as_view()),
    path("models/<int:pk>/model.zip", versions.VersionFile.as_view()),
    path("", include("annotator.api.media")),
    re_path("", UnknownAddress.as_view()),
]
