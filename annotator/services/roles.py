"""Who may do what in a project. Every page and API route passes through `authorize`.

An address starts with the collection and id of the object that it belongs to, such as
`recordings/<int:pk>/`, and that object's project decides. Reading is for viewers and any other
method for annotators, unless the view lists the method in `owner_methods` or `viewer_methods`.
"""

import re
from functools import cache
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.db.models import Model
from django.http import Http404, HttpRequest

from annotator.models import Membership, Project

Role = Membership.Role

# A collection is its model's name in the plural, but for these.
MODEL_NAMES = {"members": "Membership", "models": "ModelVersion"}

_RANKS = (Role.VIEWER, Role.ANNOTATOR, Role.OWNER)
_READING = {"GET", "HEAD", "OPTIONS"}
_REFUSALS = {
    Role.ANNOTATOR: "You are a viewer in this project: you can look and export, but not change it.",
    Role.OWNER: "Only an owner of this project can do that.",
}


def authorize(request: HttpRequest, view: Any) -> str | None:
    """The caller's role, or None at an address with no id. An outsider gets a 404."""
    match = request.resolver_match
    if not match or "<" not in match.route or getattr(view, "outside_projects", False):
        return None
    model, project = _collection(match.route)
    found = model._default_manager.filter(pk=match.kwargs["pk"]).values(project)
    membership = Membership.objects.filter(project__in=found, user__in=[request.user.pk])
    role: str | None = membership.values_list("role", flat=True).first()
    if role is None:
        raise Http404
    needed = _needed(str(request.method), view)
    if not includes(role, needed):
        raise PermissionDenied(_REFUSALS[needed])
    return role


def includes(role: str, other: str) -> bool:
    """Whether `role` may do all that `other` may."""
    return _RANKS.index(Role(role)) >= _RANKS.index(Role(other))


def _needed(method: str, view: Any) -> Membership.Role:
    if ("GET" if method == "HEAD" else method) in getattr(view, "owner_methods", ()):
        return Role.OWNER
    if method in _READING or method in getattr(view, "viewer_methods", ()):
        return Role.VIEWER
    return Role.ANNOTATOR


@cache
def _collection(route: str) -> tuple[type[Model], str]:
    """The model that a route's id belongs to, and the way from it to its project's id."""
    start = re.match(r"(?:api/v1/)?([\w-]+)/<\w+:pk>", route)
    name = start[1] if start else ""
    try:
        model = apps.get_model("annotator", MODEL_NAMES.get(name, name.removesuffix("s")))
    except LookupError as error:
        raise ImproperlyConfigured(
            f"{route} must start with a collection and <int:pk>. If the collection isn't named "
            "after its model, add it to annotator.services.roles.MODEL_NAMES."
        ) from error
    if model is Project:
        return model, "pk"
    return model, "project" if hasattr(model, "project_id") else "recording__project"
