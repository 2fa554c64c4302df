from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("annotator.api.urls")),
    path("", include("annotator.views.urls")),
]
