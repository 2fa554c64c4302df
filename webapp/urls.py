from django.urls import include, path

handler500 = "annotator.api.errors.server_error"

urlpatterns = [
    path("api/v1/", include("annotator.api.urls")),
    path("", include("annotator.views.urls")),
]
