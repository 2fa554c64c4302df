"""The list of projects, and one project's recordings and settings."""

from typing import cast

import msgspec
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.models import User
from annotator.services import access, demo
from classifier.profiles import PROFILE_MODULES, get_profile


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    projects = access.projects_of(request.user).annotate(recording_count=Count("recordings"))
    context = {
        "projects": projects.order_by("-pk"),
        "profiles": {name: get_profile(name).title for name in PROFILE_MODULES},
    }
    return render(request, "projects.html", context)


@require_POST
def create_demo(request: HttpRequest) -> HttpResponse:
    profile = request.POST.get("profile", "")
    if profile not in PROFILE_MODULES:
        raise Http404
    user = cast(User, request.user)  # The middleware has turned away anyone else.
    return redirect("project", demo.create_demo(user=user, profile=profile).pk)


@require_safe
def project(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(access.projects_of(request.user), pk=pk)
    schema = msgspec.json.schema(shown.analyzer.settings_type)
    context = {"project": shown, "page": {"id": pk, "settingsSchema": schema}}
    return render(request, "project.html", context)


@require_safe
def totals(request: HttpRequest, pk: int) -> HttpResponse:
    """How many recordings have a job in each state. The table itself shows only one page."""
    shown = get_object_or_404(access.projects_of(request.user), pk=pk)
    counts = shown.recordings.order_by().values_list("job__state").annotate(count=Count("pk"))
    return JsonResponse(dict(counts))
