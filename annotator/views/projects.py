"""The list of projects, and one project's recordings and settings."""

import msgspec
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotator.services import access, demo
from classifier.profiles import PROFILE_MODULES, get_profile


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    profiles = {name: get_profile(name) for name in PROFILE_MODULES}
    projects = access.projects_of(request.user).annotate(recording_count=Count("recordings"))
    context = {
        "projects": [(each, profiles[each.profile].title) for each in projects.order_by("-pk")],
        "profiles": {name: profile.title for name, profile in profiles.items()},
    }
    return render(request, "projects.html", context)


@require_POST
def create_demo(request: HttpRequest) -> HttpResponse:
    profile = request.POST.get("profile", "")
    if profile not in PROFILE_MODULES:
        raise Http404
    return redirect("project", demo.create_demo(user=request.user, profile=profile).pk)


@require_safe
def project(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(access.projects_of(request.user), pk=pk)
    profile = get_profile(shown.profile)
    context = {
        "project": shown,
        "profile_title": profile.title,
        "page": {"id": pk, "settingsSchema": msgspec.json.schema(profile.settings_type)},
    }
    return render(request, "project.html", context)


@require_safe
def totals(request: HttpRequest, pk: int) -> HttpResponse:
    """How many recordings have each status, for the line above a table that shows only a page."""
    shown = get_object_or_404(access.projects_of(request.user), pk=pk)
    counts = shown.recordings.order_by().values_list("status").annotate(count=Count("pk"))
    return JsonResponse(dict(counts))
