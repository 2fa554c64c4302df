from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotator.views import accounts, projects, recordings

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("demo/", projects.create_demo, name="demo"),
    path("projects/<int:pk>/", projects.project, name="project"),
    path("projects/<int:pk>/labels/", projects.project_tab, {"template": "labels.html"}, "labels"),
    path("projects/<int:pk>/models/", projects.project_tab, {"template": "models.html"}, "models"),
    path("projects/<int:pk>/review/", projects.project_tab, {"template": "review.html"}, "review"),
    path(
        "projects/<int:pk>/results/", projects.project_tab, {"template": "results.html"}, "results"
    ),
    path("projects/<int:pk>/import/", projects.project_tab, {"template": "import.html"}, "import"),
    path("projects/<int:pk>/export/", projects.project_tab, {"template": "export.html"}, "export"),
    path("projects/<int:pk>/team/", projects.project_tab, {"template": "team.html"}, "team"),
    path("recordings/<int:pk>/", recordings.recording, name="recording"),
    path("login/", LoginView.as_view(template_name="login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", accounts.first_account, name="first-account"),
]
