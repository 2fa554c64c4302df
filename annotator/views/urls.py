from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotator.views import accounts, projects, recordings

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("demo/", projects.create_demo, name="demo"),
    path("projects/<int:pk>/", projects.project, name="project"),
    path("projects/<int:pk>/totals/", projects.totals, name="project-totals"),
    path("recordings/<int:pk>/", recordings.recording, name="recording"),
    path("login/", LoginView.as_view(template_name="login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("setup/<str:key>/", accounts.first_account, name="first-account"),
]
